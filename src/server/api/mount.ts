import { type Context, Hono } from 'hono';
import { isDiskFull } from '../../assets/disk.ts';
import { CompereError, type ErrorCode, explain } from '../../base/errors.ts';
import { NoRoom } from '../../sessions/admission.ts';
import { problem } from '../problem.ts';
import type { Env, Site } from '../site.ts';
import { readBody, TooLarge } from './body.ts';
import { checked, checkQueryNames, type Endpoint } from './endpoint.ts';
import { isOperator } from './token.ts';

/** Mirako's routes for these. Its CLI shows the cause of a 501, and not of a 404. */
const GENERATION = /^\/v1\/(image|video|voice\/clone|avatar\/async_generate)\b/;
const STATUSES = {
  usage: 422,
  missing: 404,
  conflict: 409,
  // These are a provider's word to us, which a client must not take for ours to it.
  unreachable: 502,
  unauthorized: 502,
  refused: 502,
  timeout: 504,
  failed: 500,
} as const satisfies Record<ErrorCode, number>;

/** Serves the endpoints to the operator alone. */
export function mount(endpoints: readonly Endpoint[], site: Site, givenToken: string | undefined): Hono<Env> {
  const app = new Hono<Env>();
  for (const area of ['/v1/*', '/head/*', '/metrics']) {
    app.use(area, async (c, next) => {
      c.header('Cache-Control', 'no-store');
      const token = /^Bearer +(.+)$/i.exec(c.req.header('authorization') ?? '')?.[1];
      if (token && (await isOperator(site.node.runtime.store.settings, givenToken, token))) return next();
      const tooMany = site.rates.refusal(c, 'wrong');
      if (tooMany) return tooMany;
      c.header('WWW-Authenticate', 'Bearer');
      return problem(
        c,
        401,
        "Send the operator's token as `Authorization: Bearer`. `compere token` makes a new one.",
      );
    });
  }
  for (const endpoint of endpoints) {
    const [method = '', path = ''] = endpoint.route.split(' ');
    app.on(method, path.replace(/\{(\w+)\}/g, ':$1'), (c) =>
      answer(endpoint, site, c).catch((error) => {
        if (error instanceof TooLarge) return problem(c, 413, error.message);
        if (isDiskFull(error)) return problem(c, 507, "The server's disk is full. Free some space there.");
        // A client that hangs up is no fault of the server's.
        if (c.req.raw.signal.aborted) return problem(c, 400, 'The client went away.');
        throw error;
      }),
    );
  }
  for (const area of ['/v1/*', '/head/*']) {
    app.all(area, (c) =>
      GENERATION.test(c.req.path)
        ? problem(
            c,
            501,
            'Compere generates no images or voices. It builds an avatar from a photo or a video.',
          )
        : problem(c, 404, 'Compere has no such route. /openapi.json lists them.'),
    );
  }
  return app;
}

async function answer(endpoint: Endpoint, { node, url }: Site, c: Context<Env>): Promise<Response> {
  const body = endpoint.body && (await readBody(c.env.incoming, endpoint.file));
  if (endpoint.body && body === undefined) return problem(c, 400, 'The body is not JSON.');
  const { id = '', item = '' } = c.req.param();
  const warnings: string[] = [];
  try {
    checkQueryNames(endpoint, c.req.queries());
    const result = await endpoint.handle({
      ...node,
      ...{ c, url, id, item, warnings, signal: c.req.raw.signal },
      query: endpoint.query && checked(endpoint.query, c.req.query(), 'The query'),
      body: endpoint.body && checked(endpoint.body, body, 'The body'),
      warn: (message) => void warnings.push(message),
    });
    if (result instanceof Response) return result;
    if (endpoint.data) return c.json({ data: result });
    return endpoint.answer ? c.json(result) : c.body(null, 204);
  } catch (error) {
    if (!(error instanceof CompereError) || error instanceof NoRoom) throw error;
    return problem(c, error.retryable ? 503 : STATUSES[error.code], explain(error));
  }
}
