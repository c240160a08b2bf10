import type { Clock, Ms } from '../base/clock.ts';
import type { FactOf, Timings } from '../history/facts.ts';
import type { Cause } from '../turn/state.ts';

/** A request that is aborted reports no usage, so its tokens are estimated. */
const CHARACTERS_PER_TOKEN = 4;

export interface Waste {
  drafts: number;
  output: number;
}

/** The times and tokens of one reply. */
export class ReplyMeasures {
  readonly #clock: Clock;
  readonly #waste: Waste;
  readonly #startedAt: Ms;
  readonly #stages = new Map<keyof Timings, Ms>();
  readonly #tokens = { input: 0, output: 0 };
  #firstPrompt: number | undefined;

  constructor(clock: Clock, waste: Waste) {
    this.#clock = clock;
    this.#waste = waste;
    this.#startedAt = clock.now();
  }

  /** How long the model took to begin. */
  get modelWait(): Ms {
    return (this.#stages.get('token') ?? this.#startedAt) - this.#startedAt;
  }

  reached(stage: keyof Timings): void {
    if (!this.#stages.has(stage)) this.#stages.set(stage, this.#clock.now());
  }

  count({ inputTokens, outputTokens }: { inputTokens: number; outputTokens: number }): void {
    this.#firstPrompt ??= inputTokens;
    this.#tokens.input += inputTokens;
    this.#tokens.output += outputTokens;
  }

  /** This reply was a draft, and is being thrown away. */
  drop(written: string): void {
    this.#waste.drafts++;
    this.#waste.output += this.#tokens.output || Math.ceil(written.length / CHARACTERS_PER_TOKEN);
  }

  report(cause: Cause): Pick<FactOf<'reply_ended'>, 'timings' | 'tokens' | 'wasted'> {
    if (cause.type === 'speech') this.#stages.set('transcript', cause.transcribedAt);
    const timings = Object.fromEntries(
      [...this.#stages].map(([stage, at]) => [stage, Math.round(at - cause.at)]),
    );
    const { drafts, output } = this.#waste;
    this.#waste.drafts = this.#waste.output = 0;
    // Each dropped draft had nearly the prompt that this reply began with.
    const wasted = drafts > 0 ? { drafts, input: drafts * (this.#firstPrompt ?? 0), output } : undefined;
    return { timings, tokens: this.#tokens, wasted };
  }
}
