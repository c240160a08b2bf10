import type { HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import type { Host } from '../app/host.ts';
import { explain } from '../base/errors.ts';
import { BLOB_PATH } from '../protocol/display.ts';
import { appRoutes } from './app-routes.ts';
import { blobResponse } from './blobs.ts';
import { faceRoutes } from './face-routes.ts';
import { refusal } from './guard.ts';
import { builtFiles, pageResponse } from './page.ts';
import { problem } from './problem.ts';
import type { Reception } from './reception.ts';
import type { Sessions } from './sessions.ts';
import { visitorRoutes } from './visitor-routes.ts';

interface Parts {
  host: Host;
  sessions: Sessions;
  reception: Reception;
  knownNames: readonly string[];
  isProxied: boolean;
}

export function routes({ host, sessions, reception, knownNames, isProxied }: Parts) {
  const app = new Hono<{ Bindings: HttpBindings }>();

  /** The other sites whose pages may use a path. What belongs to no agent, such as a dead link, is open to all. */
  const sitesFor = (path: string): readonly string[] => {
    const [, area, key = ''] = path.split('/');
    if (area === 'a') return reception.find(key)?.origins ?? reception.sites();
    if (area === 'c' && sessions.find(key)) return sessions.sitesOf(key);
    return area === 'c' || path.endsWith('.js') ? reception.sites() : [];
  };

  app.use(async (c, next) => {
    const { headers } = c.env.incoming;
    const sites = sitesFor(c.req.path);
    const refused = refusal(headers, knownNames, sites);
    if (refused) return problem(c, 403, refused);
    // The link is the secret, so it must not reach a site that hosts a tool's video.
    c.header('Referrer-Policy', 'no-referrer');
    c.header('X-Content-Type-Options', 'nosniff');
    c.header('Vary', 'Origin');
    if (headers.origin && sites.includes(headers.origin))
      c.header('Access-Control-Allow-Origin', headers.origin);
    return next();
  });

  app.get('/healthz', (c) => c.json({ status: 'ok' }));
  app.get('/readyz', (c) => c.json({ status: 'ok' }));

  app.get('/assets/*', builtFiles('public, max-age=31536000, immutable'));

  app.get('/c/:token', (c) =>
    pageResponse(c, sessions.find(c.req.param('token')) ? 200 : 404, sitesFor(c.req.path)),
  );

  app.get('/c/:token/status', (c) =>
    c.body(null, sessions.find(c.req.param('token')) ? 204 : 404, { 'Cache-Control': 'no-store' }),
  );

  app.get(`/c/:token/${BLOB_PATH}:id`, async (c) => {
    const blob = await sessions.find(c.req.param('token'))?.blob(c.req.param('id'));
    return blob ? blobResponse(c, blob) : c.notFound();
  });

  app.route('/', visitorRoutes(reception, isProxied));
  app.route('/', appRoutes(sessions));
  app.route('/', faceRoutes(sessions, host.home));

  app.notFound((c) => problem(c, 404, 'Nothing is here. Run `compere interactive start` to get a link.'));
  app.onError((error, c) => {
    host.warn(explain(error));
    return problem(c, 500, "The request failed. The server's log says why.");
  });
  return app;
}
