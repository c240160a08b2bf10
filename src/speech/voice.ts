import type { Flow } from '../base/flow.ts';
import type { VisemeCue, WordCue } from '../protocol/audio.ts';

export interface SpeechChunk {
  /** Mono, 16-bit. */
  samples: Int16Array;
  sampleRate: number;
  visemes: VisemeCue[];
  words: WordCue[];
}

/** How one agent wants its text read. A loaded voice serves many agents, so this comes with each phrase. */
export interface SpeakingStyle {
  /** A BCP 47 tag. */
  language?: string;
  /** Respellings, by the word as it is written. */
  pronunciations?: Record<string, string>;
}

export interface Voice {
  /** Voices one phrase as captioned. Saying "$7.25" as a person would is the voice's job. */
  speak(phrase: string, signal: AbortSignal, style?: SpeakingStyle): Flow<SpeechChunk>;
}
