import * as z from 'zod/mini';
import type { CompereClient } from '../client/client.ts';
import { HANDSHAKE, type Report, type Request, SHARED_EVENTS } from './messages.ts';

const MAX_WAITING = 32;

const CheckedRequest: z.ZodMiniType<Request> = z.union([
  z.object({ method: z.enum(['send', 'say']), text: z.string() }),
  z.object({ method: z.literal('mute'), muted: z.boolean() }),
  z.object({ method: z.literal('away'), away: z.boolean() }),
  z.object({ method: z.enum(['interrupt', 'startOver']) }),
]);

/**
 * The frame's end of `<compere-avatar>`. It listens to its parent alone, which the browser has
 * checked against the agent's origins, since they are this page's `frame-ancestors`.
 */
export class Bridge {
  readonly #startOver: () => void;
  readonly #requests: Request[] = [];
  readonly #reports: Report[] = [];
  #port: MessagePort | undefined;
  #client: CompereClient | undefined;
  /** A closed bubble stays closed through a new conversation. */
  #away = false;

  constructor(startOver: () => void) {
    this.#startOver = startOver;
    addEventListener('message', ({ source, data, ports: [port] }) => {
      if (source !== parent || parent === self || data !== HANDSHAKE || !port) return;
      this.#port = port;
      port.onmessage = (message) => {
        const request = CheckedRequest.safeParse(message.data).data;
        if (request) this.#obey(request);
      };
      for (const report of [{ type: 'connected' }, ...this.#reports.splice(0)]) port.postMessage(report);
    });
  }

  /** Between two conversations there is no client, and requests wait for the next. */
  serve(client: CompereClient | undefined): void {
    this.#client = client;
    if (!client) return;
    client.setAway(this.#away);
    if (!client.isKiosk)
      this.#report({ type: 'session', token: client.link.slice(client.link.lastIndexOf('/') + 1) });
    client.on('refused', ({ message }) => this.fail(message));
    for (const type of SHARED_EVENTS) client.on(type, (event) => this.#report(event));
    const stop = client.on('hello', () => {
      stop();
      this.#report({ type: 'ready' });
    });
    for (const request of this.#requests.splice(0)) this.#obey(request);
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
    if (!client) {
      if (this.#requests.length < MAX_WAITING) this.#requests.push(request);
      return;
    }
    switch (request.method) {
      case 'send':
        return void client.send(request.text);
      case 'say':
        return void client.say(request.text);
      case 'mute':
        return client.setMuted(request.muted);
      case 'interrupt':
        return client.interrupt();
      case 'startOver':
        return this.#startOver();
      case 'away':
        return client.setAway((this.#away = request.away));
    }
  }
}
