import type { Clip, Head } from '../../protocol/film.ts';
import { at, sum, weighted } from './numbers.ts';
import type { Placement } from './painter.ts';

export interface FilmFrame extends Placement {
  /** Its place among all the clips' frames, as they are stored. */
  index: number;
  isKey: boolean;
}

/** How far the head moves in a frame's time: to the nearer of its neighbours, since the other may lie past a cut. */
export function sweepAt(heads: Head[], index: number): number[] {
  const origin = (head: Head) => head.map((row) => at(row, 3));
  const steps = [heads[index - 1], heads[index + 1]]
    .flatMap((other) => (other ? [weighted([origin(other), origin(at(heads, index))], [1, -1])] : []))
    .sort((a, b) => Math.hypot(...a) - Math.hypot(...b));
  return steps[0] ?? [0, 0];
}

/** Walks a presenter's clips without end, making for the livelier ones while they speak. */
export class Playhead {
  readonly #clips: Clip[];
  #clip = 0;
  #frame = 0;

  constructor(clips: Clip[]) {
    this.#clips = clips;
  }

  next(isSpeaking: boolean): FilmFrame {
    const { heads, next } = at(this.#clips, this.#clip);
    if (this.#frame === heads.length) {
      this.#clip = isSpeaking ? next.speaking : next.listening;
      this.#frame = 0;
    }
    const frame = this.#frame++;
    const first = sum(this.#clips.slice(0, this.#clip).map((clip) => clip.heads.length));
    const own = at(this.#clips, this.#clip).heads;
    return { index: first + frame, isKey: frame === 0, head: at(own, frame), sweep: sweepAt(own, frame) };
  }
}
