import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { type Context, Hono } from 'hono';
import { packageFile } from '../base/package.ts';
import { facePath, type StoredFile } from '../faces/library.ts';
import { CONSENT_FILE, FACE_FILES } from '../protocol/face-files.ts';
import { PRESENTER_IDS } from '../protocol/presenters.ts';
import type { Folders } from '../store/folders.ts';
import { clientAddress } from './client-address.ts';
import { streamOf } from './downloads.ts';
import type { Env, Site } from './site.ts';

const MEDIA_TYPES: Record<StoredFile, string> = {
  [FACE_FILES.model]: 'model/gltf-binary',
  [FACE_FILES.photo]: 'image/jpeg',
  [FACE_FILES.landmarks]: 'application/json',
  [FACE_FILES.film]: 'application/json',
  [FACE_FILES.mouths]: 'image/jpeg',
  [FACE_FILES.clips]: 'application/octet-stream',
  [CONSENT_FILE]: 'video/webm',
};

/** A link opens the files of its own conversation's or agent's face, and of no other. */
export function faceRoutes({ node, downloads, trust }: Site) {
  const { folders } = node.runtime.store;
  const app = new Hono<Env>();
  const serve = (path: string, respond: (c: Context, face: string) => Promise<Response | undefined>) =>
    app.on('GET', [`/c/:token/${path}`, `/a/:agent/${path}`], async (c) => {
      const { session, published } = c.var;
      const face = session?.info.avatar.id ?? published?.agent.avatar;
      if (!face) return c.notFound();
      const who = session?.id ?? clientAddress(c.env.incoming, trust);
      return downloads.inTurn(c, who, async () => (await respond(c, face)) ?? c.notFound());
    });
  for (const file of Object.values(FACE_FILES))
    serve(`face/${file}`, (c, face) => faceResponse(c, folders, face, file));
  // A still for the widget's bubble. A 3D face has none.
  serve('picture', (c, face) =>
    isBuiltIn(face) ? drawingResponse(c, face) : faceResponse(c, folders, face, FACE_FILES.photo),
  );
  return app;
}

function isBuiltIn(face: string): boolean {
  return PRESENTER_IDS.some((id) => id === face);
}

/** The build puts a hash in each drawing's name. */
async function drawingResponse(c: Context, face: string): Promise<Response | undefined> {
  const files = await readdir(packageFile('dist/web/assets'));
  const drawing = files.find((name) => name.startsWith(`${face}-`) && name.endsWith('.svg'));
  return drawing ? c.redirect(`/assets/${drawing}`) : undefined;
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
