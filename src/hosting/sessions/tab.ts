import type { Host } from '../../app/host.ts';
import type { Ms } from '../../base/clock.ts';
import type { Caps } from '../../config/agent.ts';
import { capsInForce } from '../../config/caps.ts';
import { type Account, NOTHING, type Spending, type Totals } from '../../store/usage.ts';

const KINDS = Object.keys(NOTHING) as (keyof Spending)[];
const MINUTE: Ms = 60_000;
const TIME_STEP: Ms = 15_000;

/** Whose cap `totals` would pass with `more` on top, if anyone's. */
export function overCap(caps: Caps | undefined, totals: Totals, more: Spending): keyof Totals | undefined {
  const most = capsInForce(caps);
  return (['agent', 'address'] as const).find((whose) =>
    KINDS.some((kind) => {
      const cap = most[whose][kind];
      return more[kind] > 0 && cap >= 0 && totals[whose][kind] + more[kind] > cap;
    }),
  );
}

/** What one visitor spends. Nothing waits for the database, so each goes by the totals that it last saw. */
export class Tab {
  readonly #host: Pick<Host, 'store' | 'clock'>;
  readonly #account: Account;
  readonly #caps: Caps | undefined;
  readonly #onSpent: () => void;
  #totals: Totals = { agent: NOTHING, address: NOTHING };
  /** What those totals do not yet hold. */
  readonly #owed: Spending = { ...NOTHING };
  #paying: Promise<void> = Promise.resolve();
  #timing: { since: Ms; cancel(): void } | undefined;

  constructor(
    host: Pick<Host, 'store' | 'clock'>,
    account: Account,
    caps: Caps | undefined,
    onSpent: () => void,
  ) {
    this.#host = host;
    this.#account = account;
    this.#caps = caps;
    this.#onSpent = onSpent;
  }

  /** Brings the totals up to date. What cannot be stored now stays owed, and still counts. */
  settle(): Promise<void> {
    const { store, clock } = this.#host;
    const pay = async () => {
      const paid = { ...this.#owed };
      this.#totals = await store.usage.add(this.#account, clock.now(), paid);
      for (const kind of KINDS) this.#owed[kind] -= paid[kind];
    };
    return (this.#paying = this.#paying.then(pay).catch(() => {}));
  }

  /** False, and the session is told to end, if there is no room for this much. */
  affords(kind: keyof Spending, amount: number): boolean {
    const isOver = overCap(this.#caps, this.#totals, { ...NOTHING, [kind]: this.#owed[kind] + amount });
    if (isOver) this.#onSpent();
    return !isOver;
  }

  charge(kind: keyof Spending, amount: number): void {
    this.#owed[kind] += amount;
  }

  /** Minutes run from the visitor's first word, so that a kiosk at rest spends none. */
  startTiming(): void {
    if (this.#timing) return;
    const { clock } = this.#host;
    const cancel = clock.after(TIME_STEP, () => {
      this.stopTiming();
      this.startTiming();
    });
    this.#timing = { since: clock.now(), cancel };
    this.affords('minutes', 1 / MINUTE);
  }

  stopTiming(): void {
    if (!this.#timing) return;
    this.#timing.cancel();
    this.charge('minutes', (this.#host.clock.now() - this.#timing.since) / MINUTE);
    this.#timing = undefined;
    void this.settle();
  }
}
