import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { Hono } from 'hono';
import { facePath } from '../faces/library.ts';
import { FACE_FILES } from '../protocol/face-files.ts';
import type { Sessions } from './sessions.ts';

const MEDIA_TYPES = [
  [FACE_FILES.model, 'model/gltf-binary'],
  [FACE_FILES.photo, 'image/jpeg'],
  [FACE_FILES.landmarks, 'application/json'],
] as const;

/** Serves `/c/:token/face/FILE`. A link opens the files of its own conversation's face, and of no other. */
export function faceRoutes(sessions: Pick<Sessions, 'find'>, home: string): Hono {
  const app = new Hono();
  for (const [file, mediaType] of MEDIA_TYPES) {
    app.get(`/c/:token/face/${file}`, async (c) => {
      const face = sessions.find(c.req.param('token'))?.face;
      const path = face && facePath(home, face.id, file);
      const found = path && (await stat(path).catch(() => undefined));
      if (!path || !found) return c.notFound();

      const headers = { ETag: `"${found.size}-${found.mtimeMs}"`, 'Cache-Control': 'private, no-cache' };
      if (c.req.header('if-none-match') === headers.ETag) return c.body(null, 304, headers);
      const body = c.req.method === 'HEAD' ? null : Readable.toWeb(createReadStream(path));
      return c.newResponse(body as ReadableStream | null, 200, {
        ...headers,
        'Content-Type': mediaType,
        'Content-Length': String(found.size),
      });
    });
  }
  return app;
}
