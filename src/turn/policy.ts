import type { Ms } from '../base/clock.ts';
import type { Pause } from './state.ts';

/** Voice that lasts this long over the presenter stops the playback until its words are known. */
export const SUSTAINED_VOICE: Ms = 400;

/** Fixed lines that may wait to be said. More are dropped. */
export const MOST_ASIDES = 32;

/** How long a silence must last to end a turn, by how much doubt its words and its sound leave. */
const SILENCE: Ms[] = [400, 800, 1200, 1800];

/** When this pause ends the turn. Undefined until its words are known. */
export function endOfTurn({ at, heard, soundsFinished, isFinal }: Pause): Ms | undefined {
  if (!heard) return undefined;
  return isFinal ? at : at + (SILENCE[heard.doubt + (soundsFinished ? 0 : 1)] ?? 0);
}
