import { unescape as percentDecode } from 'node:querystring';
import { type Context, Hono } from 'hono';
import { explain } from '../base/errors.ts';
import { NoRoom } from '../sessions/admission.ts';
import { appRoutes } from './app-routes.ts';
import { faceRoutes } from './face-routes.ts';
import { refusal } from './guard.ts';
import { builtFiles, pageResponse } from './page.ts';
import { problem, publicProblem } from './problem.ts';
import { sessionRoutes } from './session-routes.ts';
import type { Env, Site } from './site.ts';
import { visitorRoutes } from './visitor-routes.ts';

/** A load balancer must be answered even when it forwards a flood. */
const PROBES = ['/healthz', '/readyz'];

/** The operator's side of a server. Routes that need the operator's token need no other guard. */
export interface Admin {
  first: Hono<Env>;
  guarded: Hono<Env>;
}

export function routes(site: Site, admin?: Admin) {
  const { node, knownNames, rates } = site;
  const { runtime, published, sessions, peers } = node;
  const app = new Hono<Env>();

  /** The other sites whose pages may use a path. What belongs to no agent, such as a dead link, is open to all. */
  const sitesFor = async (c: Context<Env>): Promise<readonly string[]> => {
    const [, area, key = ''] = c.req.path.split('/');
    if (area === 'a') c.set('published', await published.find(percentDecode(key)));
    if (area === 'c') c.set('session', await sessions.byToken(key));
    if (c.var.published) return c.var.published.agent.origins ?? [];
    if (c.var.session) return c.var.session.sites;
    return area === 'a' || area === 'c' || c.req.path.endsWith('.js') ? published.sites() : [];
  };

  app.use(async (c, next) => {
    // The link is the secret, so it must not reach a site that hosts a tool's video.
    c.header('Referrer-Policy', 'no-referrer');
    c.header('X-Content-Type-Options', 'nosniff');
    return c.req.url.includes('%00') ? problem(c, 400, 'The address holds a NUL character.') : next();
  });
  if (admin) app.route('/', admin.first);

  app.use(async (c, next) => {
    const { headers } = c.env.incoming;
    const sites = await sitesFor(c);
    const refused = refusal(headers, knownNames, sites);
    if (refused) return rates.refusal(c, 'wrong') ?? problem(c, 403, refused);
    c.header('Vary', 'Origin');
    if (headers.origin && sites.includes(headers.origin))
      c.header('Access-Control-Allow-Origin', headers.origin);
    if (c.var.session || PROBES.includes(c.req.path)) return next();
    const isWrongLink = /^\/[ac]\//.test(c.req.path) && !c.var.published;
    return rates.refusal(c, isWrongLink ? 'wrong' : 'open') ?? next();
  });

  app.get('/healthz', (c) => c.json({ status: 'ok' }));
  app.get('/readyz', async (c) => {
    if (peers.isRetiring) return problem(c, 503, 'This node is stopping.');
    if (published.isLoading) return problem(c, 503, 'This node is still loading its agents.');
    if (!(await peers.hasDatabase())) return problem(c, 503, 'This node cannot use its database.');
    return c.json({ status: 'ok' });
  });

  app.get('/assets/*', builtFiles('public, max-age=31536000, immutable'));
  app.route('/', visitorRoutes(site));
  app.route('/', sessionRoutes(site));
  app.route('/', appRoutes(site));
  app.route('/', faceRoutes(site));
  if (admin) app.route('/', admin.guarded);

  app.notFound((c) => problem(c, 404, 'Nothing is here. Run `compere interactive start` to get a link.'));
  app.onError((error, c) => {
    const response = publicProblem(c, error);
    // The heartbeat reports an outage, once.
    if (!(error instanceof NoRoom) && response.status !== 503) runtime.warn(explain(error));
    // A person who has followed a link gets the page, which says in their words that it cannot start.
    const isPage = c.req.method === 'GET' && /^\/[ac]\/[^/]+$/.test(c.req.path);
    return isPage ? pageResponse(c, 503, published.sites()) : response;
  });
  return app;
}
