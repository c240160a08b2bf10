import { usageError } from '../base/errors.ts';
import type { Face } from '../protocol/faces.ts';
import { PRESENTERS } from '../protocol/presenters.ts';

export async function listFaces(_home: string): Promise<Face[]> {
  return Object.entries(PRESENTERS).map(([id, { name }]) => ({ id, name, kind: 'illustrated' }));
}

export async function findFace(home: string, id: string): Promise<Face> {
  const face = (await listFaces(home)).find((known) => known.id === id);
  if (!face) throw usageError(`There is no avatar "${id}".`, 'See `compere avatar list`.');
  return face;
}
