import { randomUUID } from 'node:crypto';
import { onAbort } from '../../base/abort.ts';
import type { Clock, Ms } from '../../base/clock.ts';
import type { LiveEvent } from '../../protocol/events.ts';
import type { PageCall, PageResult } from '../../protocol/page.ts';

const MOST_WAITING = 64;

type Outcome = Omit<PageResult, 'id'>;

interface Waiting {
  call: PageCall;
  /** The browser tab that has been sent it. */
  tab?: string;
  settle(outcome: Outcome): void;
}

/**
 * Has the host page do things, each at most once. A tab remembers what it has done from page to page,
 * so a call is sent again to the tab that first got it, and never to any other.
 */
export class PageCalls {
  readonly #clock: Clock;
  readonly #send: (event: LiveEvent) => void;
  readonly #waiting = new Map<string, Waiting>();
  #tab: string | undefined;

  constructor(clock: Clock, send: (event: LiveEvent) => void) {
    this.#clock = clock;
    this.#send = send;
  }

  /** `patience` is how long it waits for a page to be there, as between one page and the next. */
  request(asked: Omit<PageCall, 'id'>, signal: AbortSignal, patience?: Ms): Promise<Outcome> {
    return new Promise((resolve) => {
      const id = randomUUID();
      const stops: (() => void)[] = [];
      const waiting: Waiting = {
        call: { ...asked, id },
        settle: (outcome) => {
          for (const stop of stops) stop();
          this.#waiting.delete(id);
          resolve(outcome);
        },
      };
      const [oldest] = this.#waiting.set(id, waiting).values();
      if (oldest && this.#waiting.size > MOST_WAITING) oldest.settle({ outcome: 'ignored', text: '' });
      if (patience) stops.push(this.#clock.after(patience, () => waiting.tab ?? giveUp(waiting)));
      stops.push(onAbort(signal, () => giveUp(waiting)));
      if (!signal.aborted) this.#offer(waiting);
    });
  }

  /** A page is there to do them, or with no tab, has gone. */
  setTab(tab: string | undefined): void {
    if (tab === this.#tab) return;
    this.#tab = tab;
    for (const waiting of this.#waiting.values()) this.#offer(waiting);
  }

  answer({ id, ...outcome }: PageResult): void {
    this.#waiting.get(id)?.settle(outcome);
  }

  #offer(waiting: Waiting): void {
    if (this.#tab === undefined) return;
    waiting.tab ??= this.#tab;
    if (waiting.tab === this.#tab) this.#send({ type: 'page_call', ...waiting.call });
    else giveUp(waiting);
  }
}

function giveUp({ tab, settle }: Waiting): void {
  settle({ outcome: tab === undefined ? 'unhandled' : 'unknown', text: '' });
}
