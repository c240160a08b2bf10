import { parse } from 'node:path';
import { usageError } from '../../base/errors.ts';
import { deleteFace, listFaces } from '../../faces/library.ts';
import { addModel } from '../../faces/model.ts';
import { isUrl } from '../../faces/source.ts';
import type { Face } from '../../protocol/faces.ts';
import { usualVoiceOf } from '../../protocol/presenters.ts';
import { withFolders } from '../../runtime/folders.ts';
import type { Folders } from '../../store/folders.ts';
import { cliAssets } from '../context.ts';
import { type OutputOptions, print, printWarning, table } from '../output.ts';
import { withProgress } from '../progress.ts';

export async function listAvatars(options: OutputOptions): Promise<void> {
  const data = (await withFolders(process.env, (folders) => listFaces(folders, printWarning))).map(describe);
  const rows = data.map(({ id, name, kind, voice }) => [id, name, kind, voice]);
  print(options, { data }, table([['ID', 'NAME', 'KIND', 'VOICE'], ...rows]));
}

export async function addAvatar(source: string, options: OutputOptions & { name?: string }): Promise<void> {
  const name = options.name ?? parse(isUrl(source) ? source.replace(/[?#].*/s, '') : source).name;
  printNew(
    options,
    await withFolders(process.env, (folders) => addModel(folders, { source, name }, cliAssets())),
  );
}

interface BuildOptions extends OutputOptions {
  name: string;
  image?: string;
  video?: string;
  consent?: string;
}

export async function buildAvatar(options: BuildOptions): Promise<void> {
  printNew(options, await withFolders(process.env, (folders) => build(folders, options)));
}

async function build(folders: Folders, { name, image, video, consent }: BuildOptions): Promise<Face> {
  if (image && !video) {
    const { buildPortrait } = await import('../../faces/portrait/build.ts');
    return buildPortrait(folders, { name, image }, cliAssets());
  }
  if (image || !video)
    throw usageError('A face is built from a photo or from a video.', 'Give either --image or --video.');
  if (!consent?.trim()) {
    throw usageError(
      'A filmed presenter needs the consent of the person in the video.',
      'Record it with --consent "NAME agreed on DATE to be an AI presenter for US".',
    );
  }
  const { buildVideoFace } = await import('../../video/build.ts');
  return withProgress(`Building ${name}`, (onProgress) =>
    buildVideoFace(folders, { name, video, consent }, { ...cliAssets(), onProgress }),
  );
}

export async function deleteAvatar(idOrName: string, options: OutputOptions): Promise<void> {
  const id = await withFolders(process.env, (folders) => deleteFace(folders, idOrName));
  print(options, { data: { id } }, `Deleted ${id}.`);
}

function printNew(options: OutputOptions, face: Face): void {
  const text = `Added ${face.name}. Try it: compere interactive start --avatar ${face.id}`;
  print(options, { data: describe(face) }, text);
}

/** As Mirako describes an avatar, with the voice that it has unless another is chosen. */
function describe(face: Face) {
  return { ...face, voice: usualVoiceOf(face.id), status: 'READY' };
}
