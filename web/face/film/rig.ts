import { FACE_FILES, type FaceFile } from '../../../src/protocol/face-files.ts';
import { Film } from '../../../src/protocol/film.ts';
import { LipMover } from '../../../src/video/drawing/articulation.ts';
import { placeMesh, RINGS, SIDES, vertexAt } from '../../../src/video/drawing/mesh.ts';
import { at, mix } from '../../../src/video/drawing/numbers.ts';
import { AT_REST, Painter } from '../../../src/video/drawing/painter.ts';
import { shapesAround } from '../../../src/video/drawing/timing.ts';
import { showInArch } from '../arch.ts';
import type { Pose, Rig } from '../pose.ts';
import { Quality } from '../quality.ts';
import { ClipPlayer, type Frame } from './clips.ts';
import { decodeImage, Screen } from './screen.ts';

/** `sharpness` is the share of the picture's pixels, each way, that are drawn. At the last, only the mouth moves. */
const LEVELS = [
  { sharpness: 1, plays: true },
  { sharpness: 0.6, plays: true },
  { sharpness: 0.4, plays: true },
  { sharpness: 0.4, plays: false },
];
/** A frame that is due within this many milliseconds is drawn now, and not a whole refresh late. */
const NEARLY_DUE = 5;

interface Options {
  file(name: FaceFile): Promise<Response>;
  signal: AbortSignal;
  giveUp(reason: string): void;
}

/** Shows the poster at once. It speaks when the mouths have arrived, and moves when the clips have. */
export async function loadFilmRig(host: HTMLElement, jpeg: Blob, options: Options): Promise<Rig> {
  const { file, signal, giveUp } = options;
  const poster = await createImageBitmap(jpeg);
  const screen = new Screen(poster);
  screen.show(poster);
  showInArch(host, screen.canvas);

  let rig: FilmRig | undefined;
  const load = async () => {
    const [film, sheet] = await Promise.all([
      file(FACE_FILES.film).then(async (response) => Film.parse(await response.json())),
      file(FACE_FILES.mouths).then(async (response) => decodeImage(await response.blob())),
    ]);
    signal.throwIfAborted();
    const head = at(at(film.clips, 0).heads, 0);
    const chin = at(placeMesh(film.mesh, AT_REST, head), vertexAt(RINGS.jaw, SIDES.bottom));
    showInArch(host, screen.canvas, chin[1] / film.height);
    rig = new FilmRig(
      film,
      new Painter(film, sheet),
      screen,
      { picture: poster, head, sweep: [0, 0] },
      options,
    );
  };
  load().catch((error) => signal.aborted || giveUp(String(error)));
  return { fluid: true, draw: (pose) => rig?.draw(pose), paced: (rate) => rig?.paced(rate) };
}

class FilmRig implements Rig {
  readonly #film: Film;
  readonly #painter: Painter;
  readonly #screen: Screen;
  readonly #options: Options;
  readonly #mover: LipMover;
  readonly #quality = new Quality(LEVELS);
  #player: ClipPlayer | undefined;
  #frame: Frame;
  /** Whether the screen shows just that frame, with no mouth painted on it. */
  #isPlain = true;
  #drawnAt = 0;
  #dueAt = 0;
  /** How many milliseconds a frame with a mouth has lately taken to draw. */
  #drawingTime = 0;

  constructor(film: Film, painter: Painter, screen: Screen, poster: Frame, options: Options) {
    this.#film = film;
    this.#painter = painter;
    this.#screen = screen;
    this.#options = options;
    this.#mover = new LipMover(film.articulation);
    this.#frame = poster;
    this.#loadClips().catch((error) => options.signal.aborted || this.#staysStill(error));
    options.signal.addEventListener('abort', () => {
      this.#player?.close();
      this.#frame.picture.close();
    });
  }

  draw({ shapes, calm }: Pose): void {
    const [now, period] = [performance.now(), 1000 / this.#film.rate];
    if (!calm && now < this.#dueAt - NEARLY_DUE) return;
    // A browser that falls behind plays the clips slower. The lips keep to the sound whatever happens.
    this.#dueAt = Math.min(Math.max(this.#dueAt + period, now), now + 2 * period);
    const whenDrawn = shapesAround(shapes, this.#drawingTime / 1000, Infinity);
    const mouth = this.#mover.advance(Math.max(period, now - this.#drawnAt) / 1000, whenDrawn);
    this.#drawnAt = now;

    const next = this.#quality.level.plays && !calm ? this.#player?.next(shapes.length > 0) : undefined;
    if (next) {
      this.#frame.picture.close();
      this.#frame = next;
    } else if (this.#isPlain && mouth.opacity === 0) return;
    this.#screen.show(this.#frame.picture);
    this.#isPlain = mouth.opacity === 0;
    if (this.#isPlain) return;
    this.#painter.paint(this.#screen, this.#screen.scaled(this.#frame), mouth);
    this.#drawingTime = mix(this.#drawingTime, Math.min(period, performance.now() - now), 0.2);
  }

  paced(framesPerSecond: number): void {
    const verdict = this.#quality.judge(framesPerSecond);
    if (verdict === 'give up') this.#options.giveUp('This device draws it too slowly.');
    // A model on the same machine may take the processor for a while, and that must not blur the face for good.
    const hasRecovered = this.#quality.recover(framesPerSecond);
    if (verdict !== 'lower' && !hasRecovered) return;
    this.#screen.resize(this.#quality.level.sharpness);
    this.#screen.show(this.#frame.picture);
  }

  async #loadClips(): Promise<void> {
    if (typeof VideoDecoder === 'undefined')
      throw new Error('This needs HTTPS, and a browser with WebCodecs.');
    const clips = new Uint8Array(await (await this.#options.file(FACE_FILES.clips)).arrayBuffer());
    const play = () => {
      this.#player?.close();
      // A browser takes its decoders back from a page that has long been hidden.
      const onError = (error: DOMException) =>
        error.name === 'QuotaExceededError' ? play() : this.#staysStill(error);
      this.#player = new ClipPlayer(this.#film, clips, onError);
    };
    play();
  }

  #staysStill(reason: unknown): void {
    console.warn('The presenter’s clips cannot be played, so only the mouth moves.', reason);
  }
}
