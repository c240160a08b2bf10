import type { Ms } from '../base/clock.ts';
import type { Pause } from './state.ts';
import type { Doubt } from './transcripts.ts';

/** Voice that lasts this long over the presenter stops the playback until its words are known. */
export const SUSTAINED_VOICE: Ms = 400;

/** Fixed lines that may wait to be said. More are dropped. */
export const MOST_ASIDES = 32;

/** How long a silence must last to end a turn, by how much doubt its words leave. */
const SILENCE: Record<Doubt, Ms> = { 0: 512, 1: 800, 2: 1216, 3: 2496 };

/** Only silence that the microphone has delivered counts, so a late or lost sound cannot end a turn. */
export function endsTurn({ silence, heard, isFinal }: Pause): boolean {
  return heard !== undefined && (isFinal === true || silence >= SILENCE[heard.doubt]);
}
