import { Hono } from 'hono';
import { BLOB_PATH } from '../protocol/display.ts';
import { blobResponse } from './blobs.ts';
import { pageResponse } from './page.ts';
import type { Env, Site } from './site.ts';

/** What a session's link opens. Any node can answer these. */
export function sessionRoutes({ node: { runtime, published, sessions }, downloads }: Site) {
  const app = new Hono<Env>();

  app.get('/c/:token', (c) => {
    const { session } = c.var;
    if (!session) return pageResponse(c, 404, published.sites());
    return pageResponse(c, 200, session.startedBy === 'api' ? ["'self'", ...session.sites] : session.sites);
  });

  app.get('/c/:token/status', (c) =>
    c.body(null, c.var.session ? 204 : 404, { 'Cache-Control': 'no-store' }),
  );

  // A page that has no socket open, as when its bubble is closed, must still be able to end the conversation.
  app.post('/c/:token/end', async (c) => {
    if (c.var.session) await sessions.end(c.var.session.id, 'left');
    return c.body(null, c.var.session ? 204 : 404);
  });

  app.get(`/c/:token/${BLOB_PATH}:id`, async (c) => {
    const { session } = c.var;
    const blob = session && (await runtime.store.conversations.openBlob(session.id, c.req.param('id')));
    return blob ? downloads.inTurn(c, session.id, async () => blobResponse(c, blob)) : c.notFound();
  });
  return app;
}
