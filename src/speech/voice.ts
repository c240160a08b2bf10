import type { Stage } from '../base/flow.ts';
import type { VisemeCue, WordCue } from '../protocol/audio.ts';

export interface SpeechChunk {
  /** Mono, 16-bit. */
  samples: Int16Array;
  sampleRate: number;
  visemes: VisemeCue[];
  words: WordCue[];
}

export interface Voice {
  /** Voices one phrase as captioned. Saying "$7.25" as a person would is the voice's job. */
  speak: Stage<string, SpeechChunk>;
}
