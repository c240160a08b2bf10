import type { Film } from '../../../src/protocol/film.ts';
import { readIvf } from '../../../src/video/drawing/ivf.ts';
import { at } from '../../../src/video/drawing/numbers.ts';
import type { Placement } from '../../../src/video/drawing/painter.ts';
import { Playhead } from '../../../src/video/drawing/playhead.ts';

/** How many frames are decoded before they are needed. */
const AHEAD = 4;
/** VP9's profile 0, at level 3.1, with 8 bits. */
const CODEC = 'vp09.00.31.08';

/** A picture and where the head is in it. Whoever has it closes the picture. */
export interface Frame extends Placement {
  picture: VideoFrame | ImageBitmap;
}

/**
 * Decodes a presenter's clips a frame at a time. A video element would not say exactly which frame it
 * shows, nor pass from one clip to another without a pause.
 */
export class ClipPlayer {
  readonly #film: Film;
  readonly #encoded: Uint8Array[];
  readonly #decoder: VideoDecoder;
  readonly #playhead: Playhead;
  /** The heads of the frames that the decoder still has, and the frames that it has given. */
  readonly #decoding: Placement[] = [];
  readonly #decoded: Frame[] = [];
  #count = 0;

  constructor(film: Film, file: Uint8Array, onError: (error: DOMException) => void) {
    this.#film = film;
    this.#encoded = readIvf(file);
    this.#playhead = new Playhead(film.clips);
    this.#decoder = new VideoDecoder({
      output: (picture) => this.#decoded.push({ picture, ...at(this.#decoding.splice(0, 1), 0) }),
      error: onError,
    });
    this.#decoder.configure({
      codec: CODEC,
      codedWidth: film.width,
      codedHeight: film.height,
      optimizeForLatency: true,
    });
  }

  /** The next frame, unless the decoder is behind. */
  next(isSpeaking: boolean): Frame | undefined {
    const frame = this.#decoded.shift();
    while (this.#decoder.state === 'configured' && this.#decoding.length + this.#decoded.length < AHEAD) {
      const { index, isKey, ...placement } = this.#playhead.next(isSpeaking);
      const timestamp = Math.round((1e6 * this.#count++) / this.#film.rate);
      this.#decoding.push(placement);
      this.#decoder.decode(
        new EncodedVideoChunk({ type: isKey ? 'key' : 'delta', timestamp, data: at(this.#encoded, index) }),
      );
    }
    return frame;
  }

  close(): void {
    if (this.#decoder.state !== 'closed') this.#decoder.close();
    for (const { picture } of this.#decoded.splice(0)) picture.close();
  }
}
