import { framing } from '../../faces/portrait/framing.ts';
import { FACE_FILES } from '../../protocol/face-files.ts';
import type { Film, Head } from '../../protocol/film.ts';
import { PORTRAIT, type Point } from '../../protocol/landmarks.ts';
import type { Shape } from '../../protocol/shapes.ts';
import type { Bitmap, Box } from '../drawing/bitmap.ts';
import { at, mixLists, range } from '../drawing/numbers.ts';
import { AT_REST, Painter, surfaceOf } from '../drawing/painter.ts';
import { bytesOf, toJpeg } from '../ffmpeg.ts';
import { learnArticulation } from './articulation.ts';
import { type PlannedFrame, planClips } from './clips.ts';
import { encodeClips } from './encode.ts';
import { headsOf, modelFace } from './face-model.ts';
import type { Footage } from './footage.ts';
import { storeFrames } from './frame-store.ts';
import { findLoops, JOIN } from './loops.ts';
import { morph } from './morph.ts';
import { chooseMouths } from './mouths.ts';
import { MOUTH_POINTS, SPOTS } from './points.ts';
import { CLOSED, SPEAKING } from './review.ts';
import { cutOut, laySheet } from './sheet.ts';
import { byColumn, median } from './statistics.ts';
import { lipActivity, openingOf, type Take } from './takes.ts';

/** The picture's width in spans of the eyes, which leaves the head room to move. */
const FRAMING_WIDTH = 3.8;
/** Footage gains nothing from being enlarged more. */
const MOST_ZOOM = 2;

/** Makes a presenter's files from the usable takes. `speech` is what was said, timed from the first frame. */
export async function assemble(
  footage: Footage,
  takes: Take[],
  speech: Shape[],
  onProgress: (share: number) => void,
) {
  const { rate } = footage;
  const { box, size, zoom } = frameThePerson(footage, takes);
  const loops = findLoops(takes, inShares(box, footage), rate);
  const clips = planClips(loops, takes.length);
  const planned = clips.flatMap(({ frames }) => frames);
  const shown = planned.flatMap(({ from, to }) => [from, to]);
  const { start, end } = at(at(loops, 0).runs, 0);
  const listening = range(start, end + JOIN);

  const model = modelFace(takes, listening);
  const heads = headsOf(takes, model, [box.left, box.top], zoom);
  const articulation = learnArticulation(takes, model.lips, speech, rate);
  const chosen = chooseMouths(takes, model, articulation, shown);
  const store = await storeFrames(
    footage.frames(size, box),
    [...shown, ...chosen].map((place) => at(takes, place).index),
  );
  const frameOf = (place: number) => store.read(at(takes, place).index);
  try {
    const cutOuts = [];
    for (const place of chosen) {
      const points = MOUTH_POINTS.map((point): Point => {
        const [x = 0, y = 0] = at(at(takes, place).points, point);
        return [zoom * (x - box.left), zoom * (y - box.top)];
      });
      cutOuts.push(cutOut({ bitmap: await frameOf(place), points, lips: at(model.lips, place) }));
    }
    const { sheet, mouths } = laySheet(cutOuts);
    const headAt = ({ from, to, share }: PlannedFrame): Head => {
      const row = (axis: 0 | 1) => mixLists(at(heads, from)[axis], at(heads, to)[axis], share);
      return [row(0), row(1)];
    };
    const film: Film = {
      ...{ ...size, rate, mouths, articulation, mesh: model.mesh },
      clips: clips.map(({ frames, next }) => ({ heads: frames.map(headAt), next })),
    };

    // The clips are stored with the mouth at rest, so a listening presenter is plain video.
    const painter = new Painter(film, sheet);
    const leftAsFilmed = isSilent(takes, listening) ? listening : [];
    const atRest = async (place: number) => {
      const frame = await frameOf(place);
      const stroke = { head: at(heads, place), filmed: at(model.lips, place), lips: AT_REST, opacity: 1 };
      if (!leftAsFilmed.includes(place)) painter.paint(surfaceOf(frame), stroke);
      return frame;
    };
    const pictureOf = async ({ from, to, share }: PlannedFrame): Promise<Bitmap> =>
      from === to ? atRest(from) : morph(await atRest(from), await atRest(to), share);
    async function* pictures() {
      for (const [done, frame] of planned.entries()) {
        yield bytesOf(await pictureOf(frame));
        onProgress(done / planned.length);
      }
    }
    return {
      [FACE_FILES.clips]: await encodeClips(film, pictures()),
      [FACE_FILES.photo]: await toJpeg(await pictureOf(at(planned, 0))),
      [FACE_FILES.mouths]: await toJpeg(sheet),
      [FACE_FILES.film]: JSON.stringify(film, (_, value) =>
        typeof value === 'number' ? +value.toFixed(4) : value,
      ),
    };
  } finally {
    await store.close();
  }
}

function frameThePerson(footage: Footage, takes: Take[]) {
  const usual = (point: number) =>
    byColumn(
      takes.map(({ points }) => at(points, point)),
      median,
    );
  const [x = 0, y = 0] = mixLists(usual(SPOTS.leftEye), usual(SPOTS.rightEye), 0.5);
  const box = framing(footage, [x, y], FRAMING_WIDTH * median(takes.map(({ pose }) => pose.scale)));
  const zoom = Math.min(MOST_ZOOM, PORTRAIT.width / box.width);
  const even = (length: number) => 2 * Math.round((zoom * length) / 2);
  return { box, zoom, size: { width: even(box.width), height: even(box.height) } };
}

function inShares({ left, top, width, height }: Box, whole: Footage): Box {
  return {
    left: left / whole.width,
    top: top / whole.height,
    width: width / whole.width,
    height: height / whole.height,
  };
}

function isSilent(takes: Take[], places: number[]): boolean {
  const activity = lipActivity(takes);
  return places.every((place) => at(activity, place) < SPEAKING && openingOf(at(takes, place)) < CLOSED);
}
