import type { Ms } from '../base/clock.ts';
import type { Pause } from './state.ts';

/** Voice that lasts this long over the presenter stops the playback until its words are known. */
export const SUSTAINED_VOICE: Ms = 400;

/** Fixed lines that may wait to be said. More are dropped. */
export const MOST_ASIDES = 32;

/** How long a silence must last to end a turn, by how many of the two signs say that it has ended. */
const SILENCE: Record<'both' | 'one' | 'neither', Ms> = { both: 480, one: 900, neither: 1600 };

/** When this pause ends the turn. Undefined until its words are known. */
export function endOfTurn({ at, heard, soundsFinished }: Pause): Ms | undefined {
  if (!heard) return undefined;
  const readsFinished = !heard.trailsOff;
  if (readsFinished && soundsFinished) return at + SILENCE.both;
  return at + (readsFinished || soundsFinished ? SILENCE.one : SILENCE.neither);
}
