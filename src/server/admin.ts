import { Hono } from 'hono';
import type { Logger } from 'pino';
import { endpoint } from './api/endpoint.ts';
import { ENDPOINTS } from './api/endpoints.ts';
import { mount } from './api/mount.ts';
import { openApi } from './api/openapi.ts';
import { logActivity } from './monitoring/logs.ts';
import { createMetrics } from './monitoring/metrics.ts';
import { timeRequests } from './monitoring/requests.ts';
import { consoleResponse } from './page.ts';
import type { Admin } from './routes.ts';
import type { Env, Site } from './site.ts';

export interface AdminOptions {
  /** `COMPERE_API_TOKEN`. */
  token?: string;
  logger?: Logger;
}

/** The API, the console that is built on it, and the logs and metrics. */
export function admin(site: Site, { token, logger }: AdminOptions): Admin {
  const metrics = createMetrics(site.node);
  const logRequest = logger && logActivity(site.node, logger);
  const scrape = endpoint({
    route: 'GET /metrics',
    summary: "This node's metrics, for Prometheus",
    gives: 'text/plain',
    handle: async ({ c }) => c.text(await metrics.text(), 200, { 'Content-Type': metrics.mediaType }),
  });
  const groups = { ...ENDPOINTS, Server: [...ENDPOINTS.Server, scrape] };

  const first = new Hono<Env>();
  first.use(
    timeRequests((request) => {
      metrics.countRequest(request);
      logRequest?.(request);
    }),
  );
  first.route('/', mount(Object.values(groups).flat(), site, token));

  let description: object | undefined;
  const guarded = new Hono<Env>();
  guarded.get('/openapi.json', (c) => c.json((description ??= openApi(groups, site.url))));
  guarded.get('/console', consoleResponse);
  for (const path of ['/', '/console/']) guarded.get(path, (c) => c.redirect('/console'));
  return { first, guarded };
}
