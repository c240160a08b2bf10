import type { Program } from '../base/program.ts';
import type { Scenario } from '../providers/timing.ts';

/** What a conversation runs on. Only Compere has embedded parts. */
export interface Setup {
  scenario: Scenario;
  hearing: 'streaming' | 'batch' | 'embedded';
  voice: 'sentences' | 'tokens' | 'embedded';
  model?: 'embedded';
  greeting?: string;
}

export interface Session {
  /** Its socket, at `LINK/socket`, speaks Compere's protocol whichever side serves it. */
  link: string;
  /** Without this, the visitor ends it over the socket. */
  end?(): Promise<void>;
}

/** One contestant on one set of settings. */
export interface Side extends Pick<Program, 'usage'> {
  name: string;
  open(setup: Setup): Promise<Session>;
}

/** Where the scripted providers serve a scenario. */
export function endpoints(providers: string, scenario: Scenario) {
  return { openai: `${providers}/${scenario}/v1`, mcp: `${providers}/${scenario}/mcp` };
}
