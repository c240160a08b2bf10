import type { Clip, Head } from '../../protocol/film.ts';
import { at, sum } from './numbers.ts';

export interface FilmFrame {
  /** Its place among all the clips' frames, as they are stored. */
  index: number;
  isKey: boolean;
  head: Head;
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
    return { index: first + frame, isKey: frame === 0, head: at(at(this.#clips, this.#clip).heads, frame) };
  }
}
