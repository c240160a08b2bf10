import { readFile } from 'node:fs/promises';
import { STATUS_CODES } from 'node:http';
import type { HttpBindings } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { type Context, Hono } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { explain, type Warn } from '../base/errors.ts';
import { packageFile } from '../base/package.ts';
import { BLOB_PATH } from '../protocol/display.ts';
import { blobResponse } from './blobs.ts';
import { refusal } from './guard.ts';
import type { Sessions } from './sessions.ts';

const PAGE_POLICY = [
  "default-src 'self'",
  "img-src 'self' http: https: data: blob:",
  "media-src 'self' http: https: data: blob:",
  "base-uri 'none'",
  "form-action 'none'",
  "object-src 'none'",
  "frame-ancestors 'none'",
].join('; ');

export function routes(sessions: Sessions, knownNames: readonly string[], warn: Warn) {
  const app = new Hono<{ Bindings: HttpBindings }>();

  app.use(async (c, next) => {
    const refused = refusal(c.env.incoming.headers, knownNames);
    if (refused) return problem(c, 403, refused);
    // The link is the secret, so it must not reach a site that hosts a tool's video.
    c.header('Referrer-Policy', 'no-referrer');
    c.header('X-Content-Type-Options', 'nosniff');
    return next();
  });

  app.get('/healthz', (c) => c.json({ status: 'ok' }));
  app.get('/readyz', (c) => c.json({ status: 'ok' }));

  app.get(
    '/assets/*',
    (c, next) => {
      c.header('Cache-Control', 'public, max-age=31536000, immutable');
      return next();
    },
    serveStatic({ root: packageFile('dist/web') }),
  );

  app.get('/c/:token', async (c) => {
    const page = await readFile(packageFile('dist/web/index.html'), 'utf8');
    const headers = { 'Content-Security-Policy': PAGE_POLICY, 'Cache-Control': 'no-store' };
    return c.html(page, sessions.find(c.req.param('token')) ? 200 : 404, headers);
  });

  app.get('/c/:token/status', (c) =>
    c.body(null, sessions.find(c.req.param('token')) ? 204 : 404, { 'Cache-Control': 'no-store' }),
  );

  app.get(`/c/:token/${BLOB_PATH}:id`, async (c) => {
    const blob = await sessions.find(c.req.param('token'))?.blob(c.req.param('id'));
    return blob ? blobResponse(c, blob) : c.notFound();
  });

  app.notFound((c) => problem(c, 404, 'Nothing is here. Run `compere interactive start` to get a link.'));
  app.onError((error, c) => {
    warn(explain(error));
    return problem(c, 500, "The request failed. The server's log says why.");
  });
  return app;
}

function problem(c: Context, status: ContentfulStatusCode, detail: string): Response {
  const headers = { 'Content-Type': 'application/problem+json', 'Cache-Control': 'no-store' };
  return c.body(JSON.stringify({ title: STATUS_CODES[status], status, detail }), status, headers);
}
