import { join } from 'node:path';
import type { ErrorCode } from '../../base/errors.ts';
import type { Agent } from '../../config/agent.ts';
import type { SessionInfo } from '../../protocol/api/sessions.ts';
import type { StartedSession } from '../server.ts';

/**
 * What the CLI may ask of a running server. An agent holds commands and keys, so this never touches
 * the public port: it is one line of JSON each way, on a socket that only the same OS user can open.
 */
export interface Control {
  start(agent: Agent): Promise<StartedSession>;
  list(nothing: null): Promise<SessionInfo[]>;
  stop(ids: string[]): Promise<string[]>;
}

export interface ControlRequest {
  version: string;
  method: keyof Control;
  argument: unknown;
}

export type ControlResponse = { result: unknown } | { error: { code: ErrorCode; message: string } };

/** Each running server leaves a file here, named for its process id and holding its socket's path. */
export function serversFolder(home: string): string {
  return join(home, 'servers');
}
