import { stat } from 'node:fs/promises';
import { z } from 'zod';
import { within } from '../../base/abort.ts';
import { noSuch, usageError } from '../../base/errors.ts';
import { deleteFace, freeId, listFaces, readDetails } from '../../faces/library.ts';
import { addModel } from '../../faces/model.ts';
import { buildPortrait } from '../../faces/portrait/build.ts';
import { AvatarView } from '../../protocol/api/presenters.ts';
import { CONSENT_FILE, FACE_FILES } from '../../protocol/face-files.ts';
import type { Face } from '../../protocol/faces.ts';
import { usualVoiceOf } from '../../protocol/presenters.ts';
import { MODEL_MEGABYTES, PHOTO_MEGABYTES, VIDEO_MEGABYTES } from '../../protocol/uploads.ts';
import { speakWhole } from '../../speech/recite.ts';
import type { Folders } from '../../store/folders.ts';
import { type Build, dropBuild, listBuilds, startBuild } from '../../video/jobs.ts';
import { filmFolder, renderVideo, voicedSpeech } from '../../video/render.ts';
import { faceResponse } from '../face-routes.ts';
import { Base64, endpoint, Id, iso } from './endpoint.ts';
import { SPEECH_ALONE } from './speech.ts';

/** Mirako's clients ask for this face model by name. Any of our faces will do. */
export const FACE_MODELS = ['metis-2.5'];

/** Characters. Rendering takes about as long as saying them, and the request waits. */
const LONGEST_RENDER = 500;

const Added = z.object({ avatar_id: z.string(), warnings: z.array(z.string()) });

export const avatarEndpoints = [
  endpoint({
    route: 'GET /v1/avatar/list',
    summary: 'List the faces',
    query: z.object({
      include: z
        .literal('builds')
        .optional()
        .describe('Also those being built from video, or whose build failed.'),
    }),
    data: z.array(AvatarView),
    handle: ({ runtime, query }) => viewsOf(runtime.store.folders, query.include === 'builds'),
  }),
  endpoint({
    route: 'GET /v1/avatar/{id}',
    summary: 'Read a face, or follow its build',
    data: AvatarView,
    async handle({ runtime, id }) {
      const view = (await viewsOf(runtime.store.folders, true)).find((face) => face.id === id);
      if (!view) throw missing();
      return view;
    },
  }),
  endpoint({
    route: 'GET /v1/avatar/{id}/photo',
    summary: "Download a portrait's photo, or a filmed presenter's poster",
    gives: 'image/jpeg',
    async handle({ c, runtime, id }) {
      const response = await faceResponse(c, runtime.store.folders, id, FACE_FILES.photo);
      if (!response) throw noSuch('photo', 'Only a face of the kind `photo` or `video` has one.');
      return response;
    },
  }),
  endpoint({
    route: 'GET /v1/avatar/{id}/consent',
    summary: 'Download the recording of a filmed presenter giving their consent',
    gives: 'video/webm',
    async handle({ c, runtime, id }) {
      const response = await faceResponse(c, runtime.store.folders, id, CONSENT_FILE);
      if (!response) throw noSuch('recording', 'Only a face that was built with `consent_seconds` has one.');
      return response;
    },
  }),
  endpoint({
    route: 'POST /v1/avatar/async_build_video',
    summary: 'Start to build a filmed presenter. GET /v1/avatar/{id} follows it',
    body: z.object({
      name: z.string(),
      video: Base64,
      consent: z.string().describe('Who agreed to this use of their likeness.'),
      consent_seconds: z
        .number()
        .positive()
        .max(60)
        .optional()
        .describe('If the video begins with them saying so, how much of it to keep as the record.'),
    }),
    file: { key: 'video', megabytes: VIDEO_MEGABYTES },
    data: z.object({ avatar_id: z.string() }),
    async handle({ runtime, body: { consent_seconds, ...order } }) {
      await checkName(runtime.store.folders, order.name);
      const id = await startBuild(
        runtime.store.folders,
        { ...order, consentSeconds: consent_seconds },
        runtime.assets,
      );
      return { avatar_id: id };
    },
  }),
  endpoint({
    route: 'POST /v1/avatar/{id}/render',
    summary: "Film a presenter saying a text, with the default profile's voice service",
    body: z.object({ text: z.string().max(LONGEST_RENDER), voice_profile_id: Id.optional() }),
    gives: 'video/mp4',
    async handle({ c, runtime, agents, id, body, signal }) {
      if (!(await runtime.store.folders.locate('avatars', id))) throw missing();
      const folder = await filmFolder(runtime.store.folders, id);
      const agent = await agents.compose({
        ...SPEECH_ALONE,
        voice_profile_id: body.voice_profile_id ?? null,
      });
      const chunks = await within(signal, (use) =>
        speakWhole(body.text, () => runtime.providers.voice(agent.voice, use), use, agent),
      );
      const file = await renderVideo(folder, voicedSpeech(chunks), { signal });
      return c.body(new Uint8Array(file), 200, { 'Content-Type': 'video/mp4' });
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
    summary:
      'Delete a face that was added, or stop its build. Stored agents stop naming it, and get the default one',
    async handle({ runtime: { store }, editor, id }) {
      const wasBuilding = await dropBuild(store.folders, id);
      const isKnown =
        (await store.folders.locate('avatars', id)) ??
        (await listFaces(store.folders)).some((face) => face.id === id);
      if (isKnown) await deleteFace(store.folders, id);
      else if (!wasBuilding) throw missing();
      await editor.forgetFace(id);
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

async function viewsOf(folders: Folders, withBuilds: boolean): Promise<AvatarView[]> {
  // A build's record goes only once its face is stored, so in this order it is never missed.
  const builds = withBuilds ? await listBuilds(folders) : [];
  const faces = await Promise.all((await listFaces(folders)).map((face) => faceView(folders, face)));
  const unfinished = builds.filter((build) => !faces.some(({ id }) => id === build.id));
  return [...faces, ...unfinished.map(buildView)];
}

async function faceView(folders: Folders, face: Face): Promise<AvatarView> {
  const folder = await folders.locate('avatars', face.id);
  const { consent, warnings } = face.kind === 'video' ? await readDetails(folders, face.id) : {};
  const createdAt = folder ? (await stat(folder)).mtimeMs : performance.timeOrigin;
  return { ...viewOf(face, createdAt), consent, warnings };
}

function buildView({ id, name, startedAt, progress, error }: Build): AvatarView {
  const view = viewOf({ id, name, kind: 'video' }, startedAt);
  return error ? { ...view, status: 'ERROR', error } : { ...view, status: 'BUILDING', progress };
}

function viewOf({ id, name, kind }: Face, createdAt: number): AvatarView {
  return {
    ...{ id, name, kind, voice: usualVoiceOf(id), themes: [] },
    status: 'READY',
    user_id: 'operator',
    created_at: iso(createdAt),
    supported_interactive_models: FACE_MODELS,
  };
}
