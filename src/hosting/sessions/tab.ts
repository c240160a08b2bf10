import type { Host } from '../../app/host.ts';
import type { Ms } from '../../base/clock.ts';
import type { Caps } from '../../config/agent.ts';
import { capsInForce } from '../../config/caps.ts';
import { type Account, KINDS, NOTHING, type Spending, type Totals } from '../../store/usage.ts';

const MINUTE: Ms = 60_000;
const TIME_STEP: Ms = 15_000;
/** A clip is recognised again at each pause, so a made-up stutter could have a minute heard 200 times over. */
const SOUND_IN_A_MINUTE: Ms = 10 * MINUTE;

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

interface Visitor {
  account: Account;
  caps: Caps | undefined;
  isPresent(): boolean;
  soundHandled(): Ms;
  /** A cap has been reached. */
  onSpent(): void;
}

/** What one visitor spends. Nothing waits for the database, so each goes by the totals that it last saw. */
export class Tab {
  readonly #host: Pick<Host, 'store' | 'clock'>;
  readonly #visitor: Visitor;
  #totals: Totals = { agent: NOTHING, address: NOTHING };
  /** What those totals do not yet hold. */
  readonly #owed: Spending = { ...NOTHING };
  #paying: Promise<void> = Promise.resolve();
  #isPaymentQueued = false;
  #soundPaidFor: Ms = 0;
  #timing: { since: Ms; cancel(): void } | undefined;

  constructor(host: Pick<Host, 'store' | 'clock'>, visitor: Visitor) {
    this.#host = host;
    this.#visitor = visitor;
  }

  /** Brings the totals up to date. What cannot be stored now stays owed, and still counts. */
  settle(): Promise<void> {
    const { store, clock } = this.#host;
    const pay = async () => {
      this.#isPaymentQueued = false;
      const paid = { ...this.#owed };
      this.#totals = await store.usage.add(this.#visitor.account, clock.now(), paid);
      for (const kind of KINDS) this.#owed[kind] -= paid[kind];
    };
    if (!this.#isPaymentQueued) this.#paying = this.#paying.then(pay).catch(() => {});
    this.#isPaymentQueued = true;
    return this.#paying;
  }

  /** False, and the session is told to end, if there is no room for this much. */
  affords(kind: keyof Spending, amount: number): boolean {
    const { caps, onSpent } = this.#visitor;
    const isOver = overCap(caps, this.#totals, { ...NOTHING, [kind]: this.#owed[kind] + amount });
    if (isOver) onSpent();
    return !isOver;
  }

  charge(kind: keyof Spending, amount: number): void {
    this.#owed[kind] += amount;
    void this.settle();
  }

  /** False if there is no turn left. */
  takeTurn(): boolean {
    if (!this.affords('turns', 1)) return false;
    this.charge('turns', 1);
    this.startTiming();
    return true;
  }

  /** Minutes run from the first thing that the visitor does, so that a kiosk at rest spends none. */
  startTiming(): void {
    if (this.#timing) return;
    const { clock } = this.#host;
    const cancel = clock.after(TIME_STEP, () => {
      this.stopTiming();
      if (this.#visitor.isPresent()) this.startTiming();
    });
    this.#timing = { since: clock.now(), cancel };
    this.affords('minutes', 1 / MINUTE);
  }

  stopTiming(): void {
    if (!this.#timing) return;
    this.#timing.cancel();
    // A step that took far longer is one in which the machine slept.
    const time = Math.min(this.#host.clock.now() - this.#timing.since, 2 * TIME_STEP);
    const sound = this.#visitor.soundHandled() - this.#soundPaidFor;
    this.#soundPaidFor += sound;
    this.charge('minutes', Math.max(time / MINUTE, sound / SOUND_IN_A_MINUTE));
    this.#timing = undefined;
  }
}
