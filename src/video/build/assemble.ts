import { FACE_FILES } from '../../protocol/face-files.ts';
import type { Film, Head } from '../../protocol/film.ts';
import type { Shape } from '../../protocol/shapes.ts';
import type { Bitmap } from '../drawing/bitmap.ts';
import { at, mixLists } from '../drawing/numbers.ts';
import { AT_REST, Painter, surfaceOf } from '../drawing/painter.ts';
import { sweepAt } from '../drawing/playhead.ts';
import { bytesOf, toJpeg } from '../ffmpeg.ts';
import { learnArticulation } from './articulation.ts';
import { type PlannedFrame, planClips, sourcesOf } from './clips.ts';
import { encodeClips } from './encode.ts';
import { headsOf, modelFace } from './face-model.ts';
import type { Footage } from './footage.ts';
import { storeFrames } from './frame-store.ts';
import { findLoops } from './loops.ts';
import { morph } from './morph.ts';
import { chooseMouths } from './mouths.ts';
import { MOUTH_POINTS } from './points.ts';
import { cutOut, laySheet } from './sheet.ts';
import type { Sighting } from './sightings.ts';
import { chooseView, inView } from './view.ts';

/** Makes a presenter's files. `speech` is what was said, timed from the first frame. */
export async function assemble(
  footage: Footage,
  sightings: Sighting[],
  speech: Shape[],
  onProgress: (share: number) => void,
) {
  const plan = planFilm(footage, sightings, speech);
  const { view, model, heads, frames } = plan;
  const store = await storeFrames(footage, plan.needed, view);
  const filmedAt = (place: number) => store.read(at(sightings, place).index);

  const cutOuts = [];
  for (const place of plan.mouths) {
    const points = MOUTH_POINTS.map((point) => inView(at(at(sightings, place).points, point), view));
    cutOuts.push(cutOut({ bitmap: await filmedAt(place), points, lips: at(model.lips, place) }));
  }
  const { sheet, mouths } = laySheet(cutOuts);
  const film: Film = { ...plan.film, mouths };

  // The clips are stored with the mouth at rest, so that a listening presenter is plain video.
  const painter = new Painter(film, sheet);
  const atRest = async (place: number) => {
    const frame = await filmedAt(place);
    const head = { head: at(heads, place), sweep: sweepAt(heads, place) };
    if (!plan.silent.includes(place))
      painter.paint(surfaceOf(frame), head, { lips: AT_REST, opacity: 1 }, at(model.lips, place));
    return frame;
  };
  const pictureOf = picturesFrom(atRest);
  async function* pictures() {
    for (const [done, frame] of frames.entries()) {
      yield bytesOf(await pictureOf(frame));
      onProgress(done / frames.length);
    }
  }
  const files = {
    [FACE_FILES.clips]: await encodeClips(film, pictures()),
    [FACE_FILES.photo]: await toJpeg(await pictureOf(at(frames, 0))),
    [FACE_FILES.mouths]: await toJpeg(sheet),
    [FACE_FILES.film]: JSON.stringify(film, (_, value) =>
      typeof value === 'number' ? +value.toFixed(4) : value,
    ),
  };
  await store.close();
  return files;
}

/** All that can be decided from the measurements, before any picture is read again. */
function planFilm(footage: Footage, sightings: Sighting[], speech: Shape[]) {
  const { rate } = footage;
  const view = chooseView(footage, sightings);
  const { loops, listening } = findLoops(sightings, view, rate);
  const clips = planClips(loops, sightings.length);
  const frames = clips.flatMap((clip) => clip.frames);
  const shown = frames.flatMap(sourcesOf);

  const model = modelFace(sightings, listening.places);
  const heads = headsOf(sightings, model, view);
  const articulation = learnArticulation(sightings, model.lips, speech, rate);
  const mouths = chooseMouths(sightings, model, articulation, shown);
  const headIn = (frame: PlannedFrame): Head => {
    if (typeof frame === 'number') return at(heads, frame);
    const row = (axis: 0 | 1) => mixLists(headIn(frame.from)[axis], headIn(frame.to)[axis], frame.share);
    return [row(0), row(1)];
  };
  return {
    ...{ view, model, heads, frames, mouths },
    /** The places whose own mouth is at rest already. */
    silent: listening.isSilent ? listening.places : [],
    /** The indexes of the footage's frames that are used. */
    needed: [...shown, ...mouths].map((place) => at(sightings, place).index),
    film: {
      ...{ ...view.size, rate, articulation, mesh: model.mesh },
      clips: clips.map((clip) => ({ heads: clip.frames.map(headIn), next: clip.next })),
    },
  };
}

/** Frames that follow each other share their sources, so this many of the latest pictures are kept. */
const KEPT = 8;

function picturesFrom(sourceAt: (sighting: number) => Promise<Bitmap>) {
  const kept = new Map<PlannedFrame, Bitmap>();
  return async function pictureOf(frame: PlannedFrame): Promise<Bitmap> {
    const picture =
      kept.get(frame) ??
      (typeof frame === 'number'
        ? await sourceAt(frame)
        : morph(await pictureOf(frame.from), await pictureOf(frame.to), frame.share));
    kept.set(frame, picture);
    for (const old of [...kept.keys()].slice(0, -KEPT)) kept.delete(old);
    return picture;
  };
}
