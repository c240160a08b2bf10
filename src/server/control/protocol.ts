import { stat } from 'node:fs/promises';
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

/** Each running server leaves a file here, named for its process id. It holds its socket's path, and then its home's identity. */
export function serversFolder(home: string): string {
  return join(home, 'servers');
}

/** It stays the same when a home is renamed or reached by a link, and differs in a copy. */
export async function identityOf(home: string): Promise<string> {
  const { dev, ino } = await stat(serversFolder(home), { bigint: true });
  return `${dev}:${ino}`;
}
