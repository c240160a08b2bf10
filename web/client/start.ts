import * as z from 'zod/mini';
import { CompereClient } from './client.ts';
import { tabMemory } from './tab-memory.ts';

const PATIENCE_MS = 20_000;

const Answer = z.union([
  z.object({ link: z.string(), kiosk: z.optional(z.boolean()) }),
  z.object({ detail: z.string() }),
]);

export interface StartOptions {
  /** The Compere server's address. */
  server: string;
  /** The name of a published agent. */
  agent: string;
  /** By default this tab's last conversation with the agent goes on. Give a link to choose one, or false for none. */
  resume?: boolean | string;
  /** Refuses to start unless the agent is a kiosk's. A kiosk's conversation is never remembered here. */
  kiosk?: boolean;
}

/** Joins this tab's conversation with an agent, or starts one. It rejects in words meant for the visitor. */
export async function start({
  server,
  agent,
  resume = true,
  kiosk = false,
}: StartOptions): Promise<CompereClient> {
  const page = new URL(`/a/${encodeURIComponent(agent)}`, server);
  const memory = tabMemory(page.href);
  const earlier = !kiosk && (resume === true ? memory.get() : resume);
  if (earlier && (await request(`${earlier}/status`, 'GET')).status !== 404)
    return new CompereClient(earlier);

  const response = await request(`${page}/sessions${kiosk ? '?kiosk' : ''}`, 'POST');
  const answer = Answer.safeParse(await response.json().catch(() => {})).data;
  if (!answer || response.status >= 500)
    throw new Error('The conversation could not be started. Please try again.');
  if ('detail' in answer) throw new Error(answer.detail);
  const link = new URL(answer.link, page).href;
  if (!answer.kiosk) memory.set(link);
  return new CompereClient(link, { isKiosk: answer.kiosk });
}

function request(url: string, method: string): Promise<Response> {
  return fetch(url, { method, cache: 'no-store', signal: AbortSignal.timeout(PATIENCE_MS) }).catch(
    (cause) => {
      // A browser does not say which of the two it was.
      throw new Error('The server cannot be reached, or does not list this site.', { cause });
    },
  );
}
