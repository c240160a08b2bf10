import { stat } from 'node:fs/promises';
import { z } from 'zod';
import { noSuch, usageError } from '../../base/errors.ts';
import { deleteFace, freeId, listFaces } from '../../faces/library.ts';
import { addModel } from '../../faces/model.ts';
import { buildPortrait } from '../../faces/portrait/build.ts';
import { AvatarView } from '../../protocol/api/presenters.ts';
import { FACE_FILES } from '../../protocol/face-files.ts';
import type { Face } from '../../protocol/faces.ts';
import { usualVoiceOf } from '../../protocol/presenters.ts';
import { MODEL_MEGABYTES, PHOTO_MEGABYTES } from '../../protocol/uploads.ts';
import type { Folders } from '../../store/folders.ts';
import { faceResponse } from '../face-routes.ts';
import { Base64, type Call, endpoint, iso } from './endpoint.ts';

/** Mirako's clients ask for this face model by name. Any of our faces will do. */
export const FACE_MODELS = ['metis-2.5'];

const Added = z.object({ avatar_id: z.string(), warnings: z.array(z.string()) });

export const avatarEndpoints = [
  endpoint({
    route: 'GET /v1/avatar/list',
    summary: 'List the faces',
    data: z.array(AvatarView),
    handle: async (call) =>
      Promise.all((await listFaces(call.runtime.store.folders)).map((face) => viewOf(face, call))),
  }),
  endpoint({
    route: 'GET /v1/avatar/{id}',
    summary: 'Read a face',
    data: AvatarView,
    async handle(call) {
      const face = (await listFaces(call.runtime.store.folders)).find(({ id }) => id === call.id);
      if (!face) throw missing();
      return viewOf(face, call);
    },
  }),
  endpoint({
    route: 'GET /v1/avatar/{id}/photo',
    summary: "Download a portrait's photo",
    gives: 'image/jpeg',
    async handle({ c, runtime, id }) {
      const response = await faceResponse(c, runtime.store.folders, id, FACE_FILES.photo);
      if (!response) throw noSuch('photo', 'Only a face of the kind `photo` has one.');
      return response;
    },
  }),
  endpoint({
    route: 'POST /v1/avatar/async_build',
    summary: 'Make a talking portrait from one photo. It is ready when this answers',
    body: z.object({ name: z.string(), image: Base64 }),
    file: { key: 'image', megabytes: PHOTO_MEGABYTES },
    data: Added,
    async handle({ runtime, body, warn, warnings }) {
      await checkName(runtime.store.folders, body.name);
      const { id } = await buildPortrait(runtime.store.folders, body, { ...runtime.assets, warn });
      return { avatar_id: id, warnings };
    },
  }),
  endpoint({
    route: 'POST /v1/avatar/add_model',
    summary: 'Add a 3D model, as GLB or VRM',
    body: z.object({ name: z.string(), model: Base64 }),
    file: { key: 'model', megabytes: MODEL_MEGABYTES },
    data: Added,
    async handle({ runtime, body: { name, model }, warn, warnings }) {
      await checkName(runtime.store.folders, name);
      const { id } = await addModel(
        runtime.store.folders,
        { name, source: model },
        { ...runtime.assets, warn },
      );
      return { avatar_id: id, warnings };
    },
  }),
  endpoint({
    route: 'DELETE /v1/avatar/{id}',
    summary: 'Delete a face that was added. Agents that name it get the default one',
    async handle({ runtime: { store }, id }) {
      const isKnown =
        (await store.folders.locate('avatars', id)) ??
        (await listFaces(store.folders)).some((face) => face.id === id);
      if (!isKnown) throw missing();
      await deleteFace(store.folders, id);
    },
  }),
];

const missing = () => noSuch('avatar', 'GET /v1/avatar/list lists them.');

/** The library's own remedies are for the command line. */
async function checkName(folders: Folders, name: string): Promise<void> {
  await freeId(folders, name).catch((error) => {
    throw error.code === 'usage' ? usageError(error.message, 'Give another `name`.') : error;
  });
}

async function viewOf({ id, name, kind }: Face, { runtime }: Call): Promise<AvatarView> {
  const folder = await runtime.store.folders.locate('avatars', id);
  return {
    ...{ id, name, kind, voice: usualVoiceOf(id), themes: [] },
    status: 'READY',
    user_id: 'operator',
    created_at: iso(folder ? (await stat(folder)).mtimeMs : performance.timeOrigin),
    supported_interactive_models: FACE_MODELS,
  };
}
