import * as z from 'zod/mini';
import { PageContext, PageResult } from '../../src/protocol/page.ts';
import type { ClientOptions, CompereClient } from '../client/client.ts';
import { pageMemory } from '../client/tab-memory.ts';
import { HANDSHAKE, type Report, type Request, SHARED_EVENTS } from './messages.ts';

const MAX_WAITING = 32;

const CheckedRequest: z.ZodMiniType<Request> = z.union([
  z.object({ method: z.enum(['send', 'say']), text: z.string() }),
  z.object({ method: z.literal('mute'), muted: z.boolean() }),
  z.object({ method: z.literal('away'), away: z.boolean() }),
  z.object({ method: z.enum(['interrupt', 'startOver']) }),
  z.object({ method: z.literal('page'), tab: z.string(), texts: PageContext }),
  z.object({ method: z.literal('page_result'), result: PageResult }),
]);

/** How the frame gets a new conversation. */
interface Starter {
  /** Ends the present one first. */
  startOver(): void;
  /** The present one has ended, or could not be started. A frame that was given its session cannot. */
  goOn?(): void;
}

/**
 * The frame's end of `<compere-avatar>`. It listens to its parent alone, which the browser has
 * checked against the agent's origins, since they are this page's `frame-ancestors`.
 */
export class Bridge {
  /** In a widget, the link of this tab's conversation, or false if it has none. */
  readonly earlierLink: string | false | undefined;
  readonly clientOptions: Pick<ClientOptions, 'memory' | 'isFramed'> = {};
  /** Closes the bubble, if this frame is in one. */
  readonly close: (() => void) | undefined;
  readonly #requests: Request[] = [];
  readonly #reports: Report[] = [];
  #port: MessagePort | undefined;
  #client: CompereClient | undefined;
  #starter: Starter | undefined;
  /** These hold through a new conversation. */
  readonly #standing = new Map<'away' | 'page', Request>();

  constructor(query: URLSearchParams) {
    // Only a page that may frame this one can say what was kept, or a link could put words in a visitor's mouth.
    const widget = parent !== self && query.get('widget');
    if (!widget) return;
    const remembered = new URLSearchParams(location.hash.slice(1));
    const token = remembered.get('resume');
    const kept = pageMemory<unknown>(JSON.parse(remembered.get('kept') ?? 'null'));
    const keep = (value: unknown) => {
      kept.set(value);
      this.#report({ type: 'keep', kept: value });
    };
    this.earlierLink = token ? `${location.origin}/c/${encodeURIComponent(token)}` : false;
    this.clientOptions = { isFramed: true, memory: { get: kept.get, set: keep } };
    if (widget === 'bubble') this.close = () => this.#report({ type: 'close' });
    addEventListener('message', ({ source, data, ports: [port] }) => {
      if (source !== parent || data !== HANDSHAKE || !port) return;
      this.#port = port;
      port.onmessage = (message) => {
        const request = CheckedRequest.safeParse(message.data).data;
        if (request) this.#obey(request);
      };
      for (const report of [{ type: 'connected' }, ...this.#reports.splice(0)]) port.postMessage(report);
    });
  }

  /** Between two conversations there is no client, and requests wait for the next. */
  serve(client: CompereClient | undefined, starter: Starter): void {
    this.#client = client;
    this.#starter = starter;
    if (!client) return;
    for (const type of [...SHARED_EVENTS, 'page_call'] as const)
      client.on(type, (event) => this.#report(event));
    client.on('refused', ({ message }) => this.fail(message));
    let reported: { link: string; isReady: boolean } | undefined;
    const report = () => {
      const { link, isKiosk, view } = client;
      const token = isKiosk ? undefined : /\/c\/([^/]+)$/.exec(link)?.[1];
      if (link !== reported?.link) this.#report({ type: 'session', token });
      if (view.session && !reported?.isReady) this.#report({ type: 'ready' });
      reported = { link, isReady: view.session !== undefined };
    };
    report();
    client.subscribe(report);
    for (const request of [...this.#standing.values(), ...this.#requests.splice(0)]) this.#obey(request);
  }

  fail(message: string): void {
    this.#report({ type: 'error', message });
  }

  #report(report: Report): void {
    if (this.#port) this.#port.postMessage(report);
    else if (this.#reports.length < MAX_WAITING) this.#reports.push(report);
  }

  #obey(request: Request): void {
    const client = this.#client;
    const hasWords = request.method === 'send' || request.method === 'say';
    if (request.method === 'away' || request.method === 'page') this.#standing.set(request.method, request);
    else if (!client || (hasWords && client.view.connection === 'ended'))
      return this.#postpone(request, hasWords);
    if (hasWords && client?.view.connection === 'replaced') client.reconnect();
    switch (request.method) {
      case 'send':
        return void client?.send(request.text);
      case 'say':
        return void client?.say(request.text);
      case 'mute':
        return client?.setMuted(request.muted);
      case 'interrupt':
        return client?.interrupt();
      case 'startOver':
        return this.#starter?.startOver();
      case 'away':
        return client?.setAway(request.away);
      case 'page':
        client?.page.setTexts(request.texts);
        return client?.page.setTab(request.tab);
      case 'page_result':
        return client?.page.answer(request.result);
    }
  }

  #postpone(request: Request, wantsConversation: boolean): void {
    if (this.#starter && !this.#starter.goOn)
      return this.fail('The session has ended. Give the element a new one.');
    if (this.#requests.length < MAX_WAITING) this.#requests.push(request);
    if (wantsConversation) this.#starter?.goOn?.();
  }
}
