import { parse } from 'node:path';
import { homeFolder } from '../../config/home.ts';
import { deleteFace, listFaces } from '../../faces/library.ts';
import { addModel } from '../../faces/model.ts';
import { isUrl } from '../../faces/source.ts';
import type { Face } from '../../protocol/faces.ts';
import { DEFAULT_PRESENTER, PRESENTER_IDS, PRESENTERS } from '../../protocol/presenters.ts';
import { cliAssets } from '../context.ts';
import { type OutputOptions, print, printWarning, table } from '../output.ts';

export async function listAvatars(options: OutputOptions): Promise<void> {
  const data = (await listFaces(homeFolder(process.env), printWarning)).map(describe);
  const rows = data.map(({ id, name, kind, voice }) => [id, name, kind, voice]);
  print(options, { data }, table([['ID', 'NAME', 'KIND', 'VOICE'], ...rows]));
}

export async function addAvatar(source: string, options: OutputOptions & { name?: string }): Promise<void> {
  const name = options.name ?? parse(isUrl(source) ? source.replace(/[?#].*/s, '') : source).name;
  printNew(options, await addModel(homeFolder(process.env), { source, name }, cliAssets()));
}

export async function buildAvatar(options: OutputOptions & { name: string; image: string }): Promise<void> {
  const { buildPortrait } = await import('../../faces/portrait/build.ts');
  printNew(options, await buildPortrait(homeFolder(process.env), options, cliAssets()));
}

export async function deleteAvatar(idOrName: string, options: OutputOptions): Promise<void> {
  const id = await deleteFace(homeFolder(process.env), idOrName);
  print(options, { data: { id } }, `Deleted ${id}.`);
}

function printNew(options: OutputOptions, face: Face): void {
  const text = `Added ${face.name}. Try it: compere interactive start --avatar ${face.id}`;
  print(options, { data: describe(face) }, text);
}

/** As Mirako describes an avatar, with the voice that it has unless another is chosen. */
function describe(face: Face) {
  const { voice } = PRESENTERS[PRESENTER_IDS.find((id) => id === face.id) ?? DEFAULT_PRESENTER];
  return { ...face, voice, status: 'READY' };
}
