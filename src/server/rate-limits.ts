import type { IncomingMessage } from 'node:http';
import type { Context } from 'hono';
import { Allowance } from '../base/allowance.ts';
import type { Clock, Ms } from '../base/clock.ts';
import { clientAddress, type Trust } from './client-address.ts';
import { problem } from './problem.ts';
import type { Env } from './site.ts';

/** A whole school may share one address, and each of its pages asks for a few dozen files. */
const RATES = {
  /** A wrong token or link, or a request from a site that is not allowed. */
  wrong: { burst: 500, interval: 200 },
  /** What anyone may ask for, such as the page's code. */
  open: { burst: 5000, interval: 10 },
};
const MOST_ADDRESSES = 10_000;

type Kind = keyof typeof RATES;

/**
 * Limits each address's requests outside a session. The operator's token and a live session's link are
 * never counted or refused, so that nobody can shut out others who share their address.
 */
export class RateLimits {
  readonly #clock: Clock;
  readonly #trust: Trust;
  /** The least recently used first. */
  readonly #allowances = new Map<string, Allowance>();

  constructor(clock: Clock, trust: Trust) {
    this.#clock = clock;
    this.#trust = trust;
  }

  /** Counts a request. Returns how long its address must wait, which is 0 if it is within the limit. */
  count(request: IncomingMessage, kind: Kind): Ms {
    const key = `${kind} ${clientAddress(request, this.#trust)}`;
    const allowance = this.#allowances.get(key) ?? new Allowance(this.#clock, RATES[kind]);
    this.#allowances.delete(key);
    this.#allowances.set(key, allowance);
    const [oldest = ''] = this.#allowances.keys();
    if (this.#allowances.size > MOST_ADDRESSES) this.#allowances.delete(oldest);
    return allowance.take() ? 0 : Math.max(allowance.wait, 1);
  }

  /** Counts a request, and returns the answer to it if it is past the limit. */
  refusal(c: Context<Env>, kind: Kind): Response | undefined {
    const wait = this.count(c.env.incoming, kind);
    if (wait === 0) return undefined;
    c.header('Retry-After', String(Math.ceil(wait / 1000)));
    c.header('Connection', 'close');
    return problem(c, 429, 'Too many requests have come from your network. Please try again in a moment.');
  }
}
