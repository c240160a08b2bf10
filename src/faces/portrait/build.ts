import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { engine } from '../../assets/engines.ts';
import type { AssetContext } from '../../assets/types.ts';
import { usageError, type Warn } from '../../base/errors.ts';
import { packageFile } from '../../base/package.ts';
import { FACE_FILES } from '../../protocol/face-files.ts';
import type { Face } from '../../protocol/faces.ts';
import { isMouthOpen, PORTRAIT, type Point, span, spot } from '../../protocol/landmarks.ts';
import { PHOTO_MEGABYTES } from '../../protocol/uploads.ts';
import type { Folders } from '../../store/folders.ts';
import { freeId, saveFace } from '../library.ts';
import { readSource, type Source } from '../source.ts';
import { tiltOf } from './find.ts';
import { framing } from './framing.ts';
import { type Box, checkIsPhoto, Darkroom, type Picture } from './picture.ts';
import { snapToSeam } from './seam.ts';

/** In degrees. The rig moves lips and lids straight up and down. */
const MAX_TILT = 25;
/** Pixels between the outer corners of the eyes. */
const EYES = { least: 24, sharp: 110 };
/** The portrait's width in those spans. */
const FRAMING_WIDTH = 3.5;

/** Makes a talking portrait of the one face in a photo, and keeps it. */
export async function buildPortrait(
  folders: Folders,
  { name, image }: { name: string; image: Source },
  context: AssetContext,
): Promise<Face> {
  await freeId(folders, name);
  const file = await readSource(image, PHOTO_MEGABYTES, context);
  return saveFace(folders, { name, kind: 'photo' }, await makePortrait(file, context));
}

/** The files of a portrait, by name. */
async function makePortrait(file: Buffer, context: AssetContext) {
  checkIsPhoto(file);
  const installed = await engine('portrait', context);
  const darkroom = new Darkroom(installed);
  const photo = await darkroom.develop(file);
  const found = onlyFace(await findInThread(installed, photo, context.signal));
  checkPose(photo, found, context.warn);

  const box = frameThePerson(photo, found);
  const picture = await darkroom.crop(photo, box, PORTRAIT);
  const moved = found.map(
    ([x, y]): Point => [
      ((x - box.left) * PORTRAIT.width) / box.width,
      ((y - box.top) * PORTRAIT.height) / box.height,
    ],
  );
  const landmarks = isMouthOpen(moved) ? moved : snapToSeam(picture, moved);
  return {
    [FACE_FILES.photo]: await darkroom.toJpeg(picture),
    [FACE_FILES.landmarks]: JSON.stringify(landmarks.map((point) => point.map((value) => +value.toFixed(1)))),
  };
}

async function findInThread(engine: string, picture: Picture, signal: AbortSignal): Promise<Point[][]> {
  // Its output is kept from ours: LiteRT reports on every graphics card that it did not find.
  const options = { workerData: { engine, picture }, stdout: true, stderr: true };
  const worker = new Worker(packageFile('dist/faces/portrait/thread.js'), options);
  try {
    const [faces] = await once(worker, 'message', { signal });
    return faces;
  } finally {
    await worker.terminate();
  }
}

function onlyFace(faces: Point[][]): Point[] {
  const [face] = faces;
  if (!face) throw usageError('No face was found in this photo.', ADVICE);
  if (faces.length > 1) throw usageError(`This photo has ${faces.length} faces.`, 'Crop it to one of them.');
  return face;
}

const ADVICE = 'Use an upright, well-lit photo of the head and shoulders, facing the camera.';

function checkPose({ width, height }: Picture, face: Point[], warn: Warn): void {
  const eyes = span(face, 'leftEyeCorner', 'rightEyeCorner');
  const tilt = Math.abs((tiltOf(face) * 180) / Math.PI);
  if (tilt > MAX_TILT)
    throw usageError(`The head in this photo leans by ${Math.round(tilt)} degrees.`, ADVICE);
  if (eyes < EYES.least) throw usageError('The face in this photo is too small.', ADVICE);
  if (face.some(([x, y]) => x < 0 || y < 0 || x > width || y > height)) {
    throw usageError('Part of the face lies outside this photo.', ADVICE);
  }

  if (eyes < EYES.sharp)
    warn('The face is small in this photo, so it will look blurred. Use a larger or closer one.');
  if (isMouthOpen(face)) warn('The mouth is open in this photo. One with closed lips speaks more naturally.');
  const halves = [span(face, 'leftCheek', 'noseTip'), span(face, 'noseTip', 'rightCheek')];
  if (Math.max(...halves) > 2 * Math.min(...halves)) {
    warn('The head is turned aside in this photo. One that faces the camera speaks more naturally.');
  }
}

function frameThePerson(photo: Picture, face: Point[]): Box {
  const middle = (spot(face, 'leftCheek')[0] + spot(face, 'rightCheek')[0]) / 2;
  const eyeLevel = (spot(face, 'leftEyeCorner')[1] + spot(face, 'rightEyeCorner')[1]) / 2;
  return framing(photo, [middle, eyeLevel], FRAMING_WIDTH * span(face, 'leftEyeCorner', 'rightEyeCorner'));
}
