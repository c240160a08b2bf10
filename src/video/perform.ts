import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { FACE_FILES } from '../protocol/face-files.ts';
import { Film } from '../protocol/film.ts';
import type { Shape } from '../protocol/shapes.ts';
import { LipMover, SHAPES_NEEDED } from './drawing/articulation.ts';
import type { Bitmap } from './drawing/bitmap.ts';
import { readIvf, writeIvf } from './drawing/ivf.ts';
import { at, range } from './drawing/numbers.ts';
import { Painter, surfaceOf } from './drawing/painter.ts';
import { Playhead } from './drawing/playhead.ts';
import { shapesAround } from './drawing/timing.ts';
import { decode, firstOf } from './ffmpeg.ts';

/** A filmed presenter's files, read and decoded. */
export interface Presenter {
  film: Film;
  sheet: Bitmap;
  clips: Uint8Array;
}

export async function readPresenter(folder: string): Promise<Presenter> {
  const read = (name: string) => readFile(join(folder, name));
  return {
    film: Film.parse(JSON.parse(String(await read(FACE_FILES.film)))),
    sheet: await firstOf(decode('jpeg_pipe', [await read(FACE_FILES.mouths)])),
    clips: await read(FACE_FILES.clips),
  };
}

/** The frames of a presenter making these shapes, drawn as the page draws them. */
export async function* perform(
  { film, sheet, clips }: Presenter,
  shapes: Shape[],
  seconds: number,
): AsyncGenerator<Bitmap> {
  const playhead = new Playhead(film.clips);
  const mover = new LipMover(film.articulation);
  const frames = range(0, Math.ceil(seconds * film.rate)).map((count) => {
    const near = shapesAround(shapes, count / film.rate, SHAPES_NEEDED);
    return { ...playhead.next(near.length > 0), mouth: mover.advance(1 / film.rate, near) };
  });
  const encoded = readIvf(clips);
  const painter = new Painter(film, sheet);
  let count = 0;
  for await (const picture of decode(
    'ivf',
    writeIvf(
      clips,
      frames.map(({ index }) => at(encoded, index)),
    ),
  )) {
    const frame = at(frames, count++);
    if (frame.mouth.opacity > 0) painter.paint(surfaceOf(picture), frame, frame.mouth);
    yield picture;
  }
}
