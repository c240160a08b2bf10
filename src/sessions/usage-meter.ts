import { deferred } from '../base/abort.ts';
import type { Ms } from '../base/clock.ts';
import { CompereError } from '../base/errors.ts';
import type { Caps } from '../config/agent.ts';
import { capsInForce } from '../config/caps.ts';
import type { Meter } from '../conversation/meter.ts';
import type { Fact } from '../history/facts.ts';
import type { Model } from '../reasoning/model.ts';
import { tokensIn, tokensOf } from '../reasoning/tokens.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { type Account, dayOf, KINDS, NOTHING, type Spending, type Totals } from '../store/usage.ts';

const MINUTE: Ms = 60_000;
const TIME_STEP: Ms = 15_000;
/** A clip is recognised again at each pause, so a made-up stutter could have a minute heard 200 times over. */
const SOUND_PER_TIME = 10;
const NO_TOTALS: Totals = { agent: NOTHING, address: NOTHING };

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

/** Counts what one session spends. Nothing waits for the database, so it goes by the totals that it last saw. */
export class UsageMeter implements Meter {
  caps: Caps | undefined;
  /** Whether a client is connected. */
  isAttended = false;
  /** Whether a cap has been reached. */
  isSpent = false;
  readonly #runtime: Pick<Runtime, 'store' | 'clock'>;
  readonly #account: Account;
  readonly #spent = deferred();
  #stored = { day: Number.NaN, totals: NO_TOTALS };
  /** What those totals do not yet hold. */
  readonly #unstored: Spending = { ...NOTHING };
  #storing: Promise<void> = Promise.resolve();
  #isStoreQueued = false;
  /** The minutes are the greatest of these measures, so that none of them can be had for less than it costs. */
  readonly #lengths = { connected: 0, sound: 0, speech: 0, charged: 0 };
  #timing: { since: Ms; cancel(): void } | undefined;

  constructor(runtime: Pick<Runtime, 'store' | 'clock'>, account: Account, caps: Caps | undefined) {
    this.#runtime = runtime;
    this.#account = account;
    this.caps = caps;
  }

  /** Resolves when a cap has been reached. */
  get spent(): Promise<void> {
    return this.#spent.promise;
  }

  /** Brings the totals up to date. What cannot be stored now is kept for next time, and still counts. */
  store(): Promise<void> {
    const { store, clock } = this.#runtime;
    const write = async () => {
      this.#isStoreQueued = false;
      const [now, spent] = [clock.now(), { ...this.#unstored }];
      this.#stored = { day: dayOf(now), totals: await store.usage.add(this.#account, now, spent) };
      for (const kind of KINDS) this.#unstored[kind] -= spent[kind];
    };
    if (!this.#isStoreQueued) this.#storing = this.#storing.then(write).catch(() => {});
    this.#isStoreQueued = true;
    return this.#storing;
  }

  takeTurn(): boolean {
    if (!this.#affords('turns', 1)) return false;
    this.#charge('turns', 1);
    this.startTiming();
    return true;
  }

  /** Charges for what comes by no command: a spoken turn, and what an app or the page has had stored. */
  countFact(fact: Fact): void {
    if (fact.type === 'user_said' && fact.via === 'speech') this.takeTurn();
    const text =
      (fact.type === 'noted' && fact.text) ||
      (fact.type === 'page_described' && JSON.stringify(fact.texts)) ||
      (fact.type === 'tool_requested' && fact.app && JSON.stringify(fact.arguments));
    if (!text) return;
    this.#charge('tokens', tokensIn(text));
    this.#affords('tokens', 1);
  }

  countSound(length: Ms): void {
    this.#lengths.sound += length;
    this.startTiming();
  }

  /** A client can say that it has played speech far faster than anyone could listen to it. */
  countSpeech(length: Ms): void {
    this.#lengths.speech += length;
    if (this.#lengths.speech < this.#lengths.charged + TIME_STEP) return;
    this.#chargeMinutes();
    this.#affords('minutes', 1 / MINUTE);
  }

  /** Every request counts: drafts, summaries and those from code too. */
  counting(model: Model): Model {
    const affords = () => this.#affords('tokens', 1);
    const charge = (tokens: number) => this.#charge('tokens', tokens);
    return {
      name: model.name,
      resultBudget: model.resultBudget,
      preload: async (prompt, signal) => model.preload?.(prompt, signal),
      async *generate(prompt, signal) {
        if (!affords()) throw new CompereError('refused', "The day's tokens are spent.");
        // A request that is aborted reports no usage, and nor do some servers.
        let estimate = tokensIn(prompt.system) + tokensOf(prompt.tools) + tokensOf(prompt.messages);
        let reported = 0;
        try {
          for await (const event of model.generate(prompt, signal)) {
            if (event.type === 'usage') reported += event.inputTokens + event.outputTokens;
            else if ('text' in event) estimate += tokensIn(event.text);
            yield event;
          }
        } finally {
          charge(reported || estimate);
        }
      },
    };
  }

  /** Minutes run from the first thing that the visitor does, so that a kiosk at rest spends none. */
  startTiming(): void {
    if (this.#timing) return;
    const { clock } = this.#runtime;
    const cancel = clock.after(TIME_STEP, () => {
      this.stopTiming();
      if (this.isAttended) this.startTiming();
    });
    this.#timing = { since: clock.now(), cancel };
    this.#affords('minutes', 1 / MINUTE);
  }

  stopTiming(): void {
    if (this.#timing) {
      this.#timing.cancel();
      // A step that took far longer is one in which the machine slept.
      this.#lengths.connected += Math.min(
        Math.max(this.#runtime.clock.now() - this.#timing.since, 0),
        2 * TIME_STEP,
      );
      this.#timing = undefined;
    }
    this.#chargeMinutes();
  }

  #chargeMinutes(): void {
    const { connected, sound, speech, charged } = this.#lengths;
    const due = Math.max(connected, sound / SOUND_PER_TIME, speech);
    this.#lengths.charged = due;
    if (due > charged) this.#charge('minutes', (due - charged) / MINUTE);
  }

  /** If there is no room for this much, the session is told to end. */
  #affords(kind: keyof Spending, amount: number): boolean {
    const { day, totals } = this.#stored;
    const today = day === dayOf(this.#runtime.clock.now()) ? totals : NO_TOTALS;
    const isOver = overCap(this.caps, today, { ...NOTHING, [kind]: this.#unstored[kind] + amount });
    if (!isOver) return true;
    this.isSpent = true;
    this.#spent.resolve();
    return false;
  }

  #charge(kind: keyof Spending, amount: number): void {
    this.#unstored[kind] += amount;
    void this.store();
  }
}
