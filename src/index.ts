// `compere`: the server, for a program that makes its own agents and sessions.

import { explain, usageError } from './base/errors.ts';
import { isPublished } from './config/served.ts';
import { openLibraryRuntime, readAgents, readSessionOptions } from './runtime/library.ts';
import { startServer } from './server/server.ts';

export { CompereError } from './base/errors.ts';

/** A profile as in `config.yml`. These are the usual keys, and all its others work too. */
export interface AgentProfile {
  instruction?: string;
  greeting?: string;
  suggestions?: string[];
  /** Words and names to listen for. */
  vocabulary?: string[];
  /** Respellings for the voice alone, such as `{ Okonjo: 'oh-KON-joh' }`. */
  pronunciations?: Record<string, string>;
  avatar_id?: string;
  llm_model?: string;
  /** The sites that may embed it. Naming any publishes it at `/a/NAME`. */
  origins?: string[];
  /** With false, `origins` may frame the sessions that you start, and publishes nothing. */
  public?: boolean;
  /** The names that `{{placeholders}}` may use, each with its default. */
  variables?: Record<string, string | number | boolean | null>;
  /** MCP servers. */
  tools?: { allowed_tools: string[]; [key: string]: unknown }[];
  [key: string]: unknown;
}

export interface ServerOptions {
  agents: Record<string, AgentProfile>;
  /** Loopback by default. */
  host?: string;
  /** 0 picks one. */
  port?: number;
  /** Where people reach the server, if a proxy or tunnel stands before it. */
  publicUrl?: string;
  maxSessions?: number;
  maxVisitors?: number;
  maxVisitorsPerAddress?: number;
  /** Where keys, `COMPERE_HOME` and `COMPERE_DATABASE_URL` are read. `process.env` by default. */
  env?: Record<string, string | undefined>;
  onWarning?(message: string): void;
}

/** Who a session is for. These fill the agent's `{{placeholders}}`. */
export interface SessionOptions {
  visitor?: { id?: string | number; name?: string };
  variables?: Record<string, string | number | boolean | null>;
  /** For `{{secrets.NAME}}` in a tool's headers. They never reach the model, the page or the log. */
  secrets?: Record<string, string>;
  /** A BCP 47 tag. */
  language?: string;
  /** An IANA name, such as Europe/Madrid. */
  time_zone?: string;
}

export interface Session {
  id: string;
  /** Whoever has this link has the conversation. */
  url: string;
  ended: Promise<'stopped' | 'left' | 'idle' | 'failed'>;
  /** Has the presenter say these words. The model is not told of them. */
  say(text: string): void;
  end(): Promise<void>;
}

export interface Server {
  url: string;
  /** Starts a visitor's session with an agent, published or not. */
  startSession(agent: string, options?: SessionOptions): Promise<Session>;
  /** Ends every session and every process that the server started. */
  close(): Promise<void>;
}

/** Resolves once the server is listening and the published agents are ready for visitors. */
export async function createServer(options: ServerOptions): Promise<Server> {
  const { agents: profiles, env = process.env, onWarning: warn = console.warn, ...address } = options;
  const publicUrl = address.publicUrl === undefined ? undefined : URL.parse(address.publicUrl);
  if (publicUrl === null)
    throw usageError('publicUrl is not a URL.', 'Write it like https://talk.example.com.');
  const agents = await readAgents(profiles, env, warn);
  const { runtime, close: closeRuntime } = await openLibraryRuntime(env, warn);
  const server = await startServer(runtime, { ...address, publicUrl, profiles: agents }).catch(
    undoing(closeRuntime),
  );
  let closing: Promise<void> | undefined;
  const close = () => (closing ??= server.close().finally(closeRuntime));

  for (const agent of agents.filter(isPublished)) await server.publish(agent).catch(undoing(close));
  return {
    url: server.url,
    close,
    async startSession(name, aboutVisitor = {}) {
      const agent = agents.find((known) => known.name === name);
      if (!agent)
        throw usageError(
          `There is no agent "${name}".`,
          `Choose one of: ${Object.keys(profiles).join(', ')}.`,
        );
      if (closing) throw usageError('The server has been closed.', 'Create another.');
      const { sessions } = server.node;
      const visitor = readSessionOptions(aboutVisitor, agent, warn);
      const request = { startedBy: 'library', role: 'visitor', source: { agent: name }, visitor } as const;
      const {
        token,
        session: { id },
        warm,
      } = await sessions.start(agent, request);
      // Such a session has no caps, so it never reaches a limit.
      const ended = sessions.ended(id).then((reason) => (reason === 'limit' ? 'failed' : reason));
      await warm;
      return {
        id,
        url: `${server.url}/c/${token}`,
        ended,
        say: (text) => void (closing || sessions.say(id, text).catch((error) => warn(explain(error)))),
        end: async () => void (await (closing ?? sessions.stop([id]))),
      };
    },
  };
}

function undoing(undo: () => Promise<void>) {
  return async (error: unknown): Promise<never> => {
    await undo();
    throw error;
  };
}
