import { type Clock, type Ms, sleep } from '../base/clock.ts';
import type { CompereError } from '../base/errors.ts';

/** Someone is waiting in silence, so retries are few and soon. */
const DELAYS: Ms[] = [250, 750];
const LONGEST_DELAY: Ms = 2000;

/** Statuses of a passing fault: a timeout, a lock, Bedrock's failed model, a rate limit, or the server's own. */
export function isPassing(status: number): boolean {
  return [408, 409, 424, 429].includes(status) || status >= 500;
}

/** What a service answered, as far as it bears on trying again. */
export interface Advice {
  headers?: Record<string, unknown>;
  body?: string;
}

/** The tries that are left for one request. */
export class Retries {
  readonly #delays = [...DELAYS];
  readonly #clock: Clock;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Waits until the next try is due, or throws `failure` if there is to be none. */
  async wait(failure: CompereError, advice: Advice, signal: AbortSignal): Promise<void> {
    const usual = failure.retryable ? this.#delays.shift() : undefined;
    const asked = delayAskedFor(advice, this.#clock.now()) ?? 0;
    if (usual === undefined || asked > LONGEST_DELAY) throw failure;
    await sleep(this.#clock, Math.max(usual, asked), signal);
  }
}

function delayAskedFor({ headers = {}, body = '' }: Advice, now: Ms): Ms | undefined {
  if (headers['x-should-retry'] === 'false') return Number.POSITIVE_INFINITY;
  // Gemini tells it in the body.
  const after = String(headers['retry-after'] ?? /"retryDelay": ?"([\d.]+)s"/.exec(body)?.[1]);
  const delays = [Number(headers['retry-after-ms']), Number(after) * 1000, Date.parse(after) - now];
  return delays.find((delay) => !Number.isNaN(delay));
}
