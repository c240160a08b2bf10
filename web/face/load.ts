import { FACE_FILES, type FaceFile } from '../../src/protocol/face-files.ts';
import type { Face } from '../../src/protocol/faces.ts';
import { DEFAULT_PRESENTER, PRESENTER_IDS } from '../../src/protocol/presenters.ts';
import { fetchFile } from './fetch-file.ts';
import { openGraphics } from './model/graphics.ts';
import type { Pose, Rig } from './pose.ts';
import { loadSvgRig } from './svg-rig.ts';

/**
 * Draws the face into `figure`. An imported face's files are beneath `link`, and an illustrated
 * presenter stands in if it cannot be drawn, at first or later. Aborting frees what the face holds.
 */
export async function loadRig(
  figure: HTMLElement,
  face: Face,
  link: string,
  signal: AbortSignal,
): Promise<Rig> {
  const presenter = PRESENTER_IDS.find((id) => id === face.id) ?? DEFAULT_PRESENTER;
  const illustrated = () => loadSvgRig(figure, presenter, face.colours?.clothes, signal);
  if (face.kind === 'illustrated') return illustrated();

  const imported = new AbortController();
  signal.addEventListener('abort', () => imported.abort());
  let rig: Rig | undefined;
  let shown: Pose | undefined;
  const standIn = async (reason: unknown) => {
    signal.throwIfAborted();
    console.warn(`An illustrated presenter stands in for ${face.name}.`, reason);
    imported.abort();
    rig = undefined;
    rig = await illustrated();
    if (shown) rig.draw(shown);
    return rig;
  };
  const giveUp = (reason: string) => void standIn(reason).catch(console.warn);
  rig = await loadImported(figure, face, link, imported.signal, giveUp).catch(standIn);

  return {
    draw(pose) {
      shown = pose;
      rig?.draw(pose);
    },
    paced: (framesPerSecond) => rig?.paced?.(framesPerSecond),
    get fluid() {
      return rig?.fluid ?? false;
    },
  };
}

async function loadImported(
  figure: HTMLElement,
  { kind, colours }: Face,
  link: string,
  signal: AbortSignal,
  giveUp: (reason: string) => void,
): Promise<Rig> {
  const file = (name: FaceFile) => fetchFile(`${link}/face/${name}`, signal);
  if (kind === 'photo') {
    const [{ loadPhotoRig }, photo, landmarks] = await Promise.all([
      import('./photo/rig.ts'),
      file(FACE_FILES.photo).then((response) => response.blob()),
      file(FACE_FILES.landmarks).then((response) => response.json()),
    ]);
    return loadPhotoRig(figure, photo, landmarks);
  }
  if (kind === 'video') {
    const [{ loadFilmRig }, poster] = await Promise.all([
      import('./film/rig.ts'),
      file(FACE_FILES.photo).then((response) => response.blob()),
    ]);
    return loadFilmRig(figure, poster, { file, signal, giveUp });
  }
  const graphics = openGraphics(signal);
  const [{ loadModelRig }, model] = await Promise.all([
    import('./model/rig.ts'),
    file(FACE_FILES.model).then((response) => response.arrayBuffer()),
  ]);
  return loadModelRig(figure, model, { graphics, clothes: colours?.clothes, signal, giveUp });
}
