import type { Ms } from '../base/clock.ts';
import { collect, type Flow } from '../base/flow.ts';
import { phrasesOf } from './phrases.ts';
import { findRespellings } from './respellings.ts';
import type { SpeakingStyle, SpeechChunk, Voice } from './voice.ts';

const MOST_PHRASES = 256;

/** A voice that has some lines ready, so that it can say them at once and knows how long they take. */
export class Recordings implements Voice {
  readonly #voice: Voice;
  readonly #style: SpeakingStyle;
  readonly #kept: Map<string, SpeechChunk[]>;

  constructor(voice: Voice, style: SpeakingStyle = {}, kept = new Map<string, SpeechChunk[]>()) {
    this.#voice = voice;
    this.#style = style;
    this.#kept = kept;
  }

  /** The same voice for one agent. Agents share the lines that they would say alike. */
  inStyle({ language, pronunciations }: SpeakingStyle): Recordings {
    return new Recordings(this.#voice, { language, pronunciations }, this.#kept);
  }

  async record(lines: readonly string[], signal: AbortSignal): Promise<void> {
    for (const { text } of lines.flatMap(phrasesOf)) {
      const key = this.#keyOf(text);
      if (this.#kept.has(key) || this.#kept.size >= MOST_PHRASES) continue;
      this.#kept.set(key, await collect(this.#voice.speak(text, signal, this.#style)));
    }
  }

  /** Undefined for a phrase that has not been recorded. */
  duration(phrase: string): Ms | undefined {
    return this.#kept
      .get(this.#keyOf(phrase))
      ?.reduce((ms, { samples, sampleRate }) => ms + (1000 * samples.length) / sampleRate, 0);
  }

  async *speak(phrase: string, signal: AbortSignal): Flow<SpeechChunk> {
    yield* this.#kept.get(this.#keyOf(phrase)) ?? this.#voice.speak(phrase, signal, this.#style);
  }

  #keyOf(phrase: string): string {
    return JSON.stringify([phrase, this.#style.language, findRespellings(phrase, this.#style)]);
  }
}
