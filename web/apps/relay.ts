import * as z from 'zod/mini';
import { APPS_PATH, type AppRequest } from '../../src/protocol/apps.ts';

type WithoutCall<Request> = Request extends unknown ? Omit<Request, 'call'> : never;

/** Asks the server for something on an app's behalf. No error that it throws holds the link. */
export type Relay = (request: WithoutCall<AppRequest>, signal?: AbortSignal) => Promise<unknown>;

const Refusal = z.catch(z.object({ detail: z.string() }), { detail: 'The request failed.' });

export function relayFor(link: string, call: string): Relay {
  return async (request, signal) => {
    const response = await fetch(`${link}/${APPS_PATH}`, {
      method: 'POST',
      headers: { 'Content-Type': 'application/json' },
      body: JSON.stringify({ ...request, call }),
      // Under the page's `no-referrer`, some browsers would send `Origin: null`, which is turned away.
      referrerPolicy: 'strict-origin',
      signal,
    }).catch(() => undefined);
    const answer: unknown = await response?.json().catch(() => undefined);
    if (response?.ok && answer) return answer;
    throw new Error(Refusal.parse(answer).detail);
  };
}

/** Sends one value at a time. Of those that come meanwhile, only the last is sent. */
export function latestOnly<T>(send: (value: T) => Promise<unknown>): (value: T) => Promise<unknown> {
  let sending: Promise<unknown> = Promise.resolve();
  let next: { value: T; sent: Promise<unknown> } | undefined;
  return (value) => {
    if (next) {
      next.value = value;
      return next.sent;
    }
    const waiting = {
      value,
      sent: sending.then((): Promise<unknown> => {
        next = undefined;
        return send(waiting.value);
      }),
    };
    next = waiting;
    sending = waiting.sent.catch(() => {});
    return waiting.sent;
  };
}
