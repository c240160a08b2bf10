import { type Deferred, deferred, until } from '../../base/abort.ts';
import type { Clock } from '../../base/clock.ts';
import type { CallContext } from '../source.ts';

/** How long a question is held while the calls that did not ask it finish. */
const HOLD_MS = { oneConversation: 200, several: 10_000 };
/** How long a cancelled call may still be running, and so may still be the one that asks. */
const LINGER_MS = 30_000;

export interface OpenCall {
  readonly id: number;
  readonly tool: string;
  /** Stands for the conversation. */
  readonly owner: object;
  readonly context: CallContext;
  /** Its questions that the person has not yet answered. */
  questions: number;
}

/**
 * The calls under way on one connection. Before 2026, stdio and SSE do not say which call a question
 * belongs to. It is then found by elimination, and never guessed across conversations.
 */
export class OpenCalls {
  readonly #clock: Clock;
  readonly #calls = new Map<unknown, OpenCall>();
  /** When the last cancelled call of each conversation stops counting. */
  readonly #lingering = new Map<object, number>();
  /** Tools that have asked, or may have. Conversations take turns at them. */
  readonly #askers = new Set<string>();
  /** Questions whose call is not yet known, oldest first. */
  readonly #held: symbol[] = [];
  #change: Deferred<void> | undefined;
  #nextId = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get(id: unknown): OpenCall | undefined {
    return this.#calls.get(id);
  }

  async begin(tool: string, owner: object, context: CallContext): Promise<OpenCall> {
    const inTheWay = (call: OpenCall) => call.owner !== owner && this.#askers.has(call.tool);
    while (this.#askers.has(tool) && [...this.#calls.values()].some(inTheWay)) {
      await until(this.#changed(), context.signal);
    }
    const call = { id: this.#nextId++, tool, owner, context, questions: 0 };
    this.#calls.set(call.id, call);
    return call;
  }

  end(call: OpenCall): void {
    this.#calls.delete(call.id);
    if (call.context.signal.aborted) {
      this.#forgetLingering();
      this.#lingering.set(call.owner, this.#clock.now() + LINGER_MS);
    }
    this.#announce();
  }

  async drained(): Promise<void> {
    while (this.#calls.size > 0) await this.#changed();
  }

  /** The call that a question just received belongs to, or undefined if that cannot be told safely. */
  async asker(): Promise<OpenCall | undefined> {
    const atArrival = [...this.#calls.values()];
    const suspects = () => atArrival.filter(({ id }) => this.#calls.has(id));
    const isOneConversation = () => new Set(suspects().map(({ owner }) => owner)).size <= 1;
    let waiting = true;
    const cancel = this.#clock.after(isOneConversation() ? HOLD_MS.oneConversation : HOLD_MS.several, () => {
      waiting = false;
      this.#announce();
    });
    const question = Symbol();
    this.#held.push(question);
    this.#announce();
    // The call that asked cannot end, so the suspects dwindle until each of them has asked.
    while (waiting && suspects().length > this.#held.length) await this.#changed();
    cancel();
    const place = this.#held.indexOf(question);
    const fromLast = this.#held.length - place;
    this.#held.splice(place, 1);

    const left = suspects();
    const free = left.filter(({ questions }) => questions === 0);
    // Within one conversation, the latest questions go to the latest calls, in order.
    const call = free.at(-fromLast) ?? free[0] ?? left.at(-1);
    this.#forgetLingering();
    const certain =
      isOneConversation() && [...this.#lingering.keys()].every((owner) => owner === call?.owner);
    for (const { tool } of certain && call ? [call] : left) this.#askers.add(tool);
    if (!certain || !call) return undefined;
    call.questions++;
    return call;
  }

  #forgetLingering(): void {
    for (const [owner, end] of this.#lingering) if (end <= this.#clock.now()) this.#lingering.delete(owner);
  }

  #changed(): Promise<void> {
    return (this.#change ??= deferred()).promise;
  }

  #announce(): void {
    this.#change?.resolve();
    this.#change = undefined;
  }
}
