import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { type Context, Hono } from 'hono';
import { facePath, type StoredFile } from '../faces/library.ts';
import { CONSENT_FILE, FACE_FILES } from '../protocol/face-files.ts';
import type { Folders } from '../store/folders.ts';
import { type Downloads, streamOf } from './downloads.ts';
import type { Env } from './site.ts';

const MEDIA_TYPES: Record<StoredFile, string> = {
  [FACE_FILES.model]: 'model/gltf-binary',
  [FACE_FILES.photo]: 'image/jpeg',
  [FACE_FILES.landmarks]: 'application/json',
  [FACE_FILES.film]: 'application/json',
  [FACE_FILES.mouths]: 'image/jpeg',
  [FACE_FILES.clips]: 'application/octet-stream',
  [CONSENT_FILE]: 'video/webm',
};

/** Serves `/c/:token/face/FILE`. A link opens the files of its own conversation's face, and of no other. */
export function faceRoutes(folders: Folders, downloads: Downloads) {
  const app = new Hono<Env>();
  for (const file of Object.values(FACE_FILES)) {
    app.get(`/c/:token/face/${file}`, async (c) => {
      const { session } = c.var;
      if (!session) return c.notFound();
      const answer = async () =>
        (await faceResponse(c, folders, session.info.avatar.id, file)) ?? c.notFound();
      return downloads.inTurn(c, session.id, answer);
    });
  }
  return app;
}

export async function faceResponse(c: Context, folders: Folders, face: string, file: StoredFile) {
  const path = await facePath(folders, face, file);
  const found = path && (await stat(path).catch(() => undefined));
  if (!path || !found) return undefined;

  const headers = { ETag: `"${found.size}-${found.mtimeMs}"`, 'Cache-Control': 'private, no-cache' };
  if (c.req.header('if-none-match') === headers.ETag) return c.body(null, 304, headers);
  return c.body(streamOf(contentsOf(path)), 200, {
    ...headers,
    'Content-Type': MEDIA_TYPES[file],
    'Content-Length': String(found.size),
  });
}

/** The file is opened only once it is read, so an answer that is never sent holds nothing. */
async function* contentsOf(path: string): AsyncGenerator<Uint8Array> {
  yield* createReadStream(path);
}
