import * as z from 'zod/mini';
import { Preview } from '../../src/protocol/events.ts';
import { type ClientOptions, CompereClient } from './client.ts';
import { pageMemory, tabMemory } from './tab-memory.ts';

const PATIENCE_MS = 20_000;
const CANNOT_START = 'The conversation could not be started. Please try again.';
const CANNOT_CONNECT = 'Sorry, we cannot connect just now. Please check your connection.';
const WAS_ENDED = 'Your last conversation had ended, so this is a new one.';

const Started = z.object({ link: z.string(), kiosk: z.optional(z.boolean()) });
const Answer = z.union([Started, Preview, z.object({ detail: z.string() })]);

export interface StartOptions extends Pick<ClientOptions, 'memory' | 'isFramed'> {
  /** The Compere server's address. */
  server: string;
  /** The name of a published agent. */
  agent: string;
  /** By default this tab's last conversation with the agent goes on. Give a link to choose one, or false for none. */
  resume?: boolean | string;
  /** Refuses to start unless the agent is a kiosk's. A kiosk's conversation is never remembered here. */
  kiosk?: boolean;
  /** Takes no place on the server, and stores nothing there, until the visitor's first word. */
  lazy?: boolean;
}

/** Joins this tab's conversation with an agent, or starts one. It rejects in words meant for the visitor. */
export async function start({
  server,
  agent,
  resume = true,
  kiosk = false,
  lazy = false,
  ...given
}: StartOptions): Promise<CompereClient> {
  const page = new URL(`/a/${encodeURIComponent(agent)}`, server).href;
  const lastLink = tabMemory<string>(page);
  const options = (isKiosk = false) => ({
    ...given,
    isKiosk,
    memory: isKiosk ? pageMemory<never>() : (given.memory ?? tabMemory(`kept:${page}`)),
  });
  const earlier = !kiosk && (resume === true ? lastLink.get() : resume);
  if (earlier && (await request(`${earlier}/status`, 'GET')).status !== 404)
    return new CompereClient(earlier, options());

  const sessions = `${page}/sessions?${kiosk ? 'kiosk&' : ''}`;
  const linkIn = (answer: z.infer<typeof Started>) => {
    const link = new URL(answer.link, page).href;
    if (!answer.kiosk) lastLink.set(link);
    return link;
  };
  // An agent that has terms answers with its preview too, and starts nothing.
  const answer = await (lazy && !kiosk ? ask(`${page}/preview`, 'GET') : ask(sessions, 'POST'));
  const begin = async () => linkIn(Started.parse(await ask(`${sessions}accepted`, 'POST')));
  const client =
    'link' in answer
      ? new CompereClient(linkIn(answer), options(answer.kiosk))
      : new CompereClient(page, { ...options(answer.kiosk), later: { preview: answer, begin } });
  if (earlier) client.warn(WAS_ENDED);
  return client;
}

async function ask(url: string, method: string) {
  const response = await request(url, method);
  const answer = Answer.safeParse(await response.json().catch(() => {})).data;
  if (!answer || response.status >= 500) throw new Error(CANNOT_START);
  if ('detail' in answer) throw new Error(answer.detail);
  return answer;
}

function request(url: string, method: string): Promise<Response> {
  return fetch(url, { method, cache: 'no-store', signal: AbortSignal.timeout(PATIENCE_MS) }).catch(
    (cause) => {
      // A browser does not say which of the two it was.
      console.error(`Compere: the server is down, or the agent's origins do not list ${location.origin}.`);
      throw new Error(CANNOT_CONNECT, { cause });
    },
  );
}
