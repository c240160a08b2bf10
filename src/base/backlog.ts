import type { Clock, Ms } from './clock.ts';
import type { Flow } from './flow.ts';

/** Watches the work that is asked of something which does one job at a time. */
export class Backlog {
  readonly #clock: Clock;
  /** The oldest first. */
  readonly #jobs = new Set<{ since: Ms }>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** How long its oldest job has taken so far. A job that has it to itself is not held up, however slow. */
  get delay(): Ms {
    const [oldest, next] = this.#jobs;
    return oldest && next ? this.#clock.now() - oldest.since : 0;
  }

  track<T>(work: Promise<T>): Promise<T> {
    const job = { since: this.#clock.now() };
    this.#jobs.add(job);
    return work.finally(() => this.#jobs.delete(job));
  }

  /** Only the waits for an item count, and not the time that the reader takes over it. */
  async *trackEach<T>(flow: Flow<T>): Flow<T> {
    const items = flow[Symbol.asyncIterator]();
    yield* {
      [Symbol.asyncIterator]: () => ({
        next: () => this.track(items.next()),
        return: items.return?.bind(items),
      }),
    };
  }
}
