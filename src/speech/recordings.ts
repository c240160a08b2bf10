import type { Ms } from '../base/clock.ts';
import { collect, type Flow } from '../base/flow.ts';
import { phrasesOf } from './phrases.ts';
import type { SpeechChunk, Voice } from './voice.ts';

const MOST_PHRASES = 256;

/** A voice that has some lines ready, so that it can say them at once and knows how long they take. */
export class Recordings implements Voice {
  readonly #voice: Voice;
  readonly #kept = new Map<string, SpeechChunk[]>();

  constructor(voice: Voice) {
    this.#voice = voice;
  }

  async record(lines: readonly string[], signal: AbortSignal): Promise<void> {
    for (const { text } of lines.flatMap(phrasesOf)) {
      if (this.#kept.has(text) || this.#kept.size >= MOST_PHRASES) continue;
      this.#kept.set(text, await collect(this.#voice.speak(text, signal)));
    }
  }

  /** Undefined for a phrase that has not been recorded. */
  duration(phrase: string): Ms | undefined {
    return this.#kept
      .get(phrase)
      ?.reduce((ms, { samples, sampleRate }) => ms + (1000 * samples.length) / sampleRate, 0);
  }

  async *speak(phrase: string, signal: AbortSignal): Flow<SpeechChunk> {
    yield* this.#kept.get(phrase) ?? this.#voice.speak(phrase, signal);
  }
}
