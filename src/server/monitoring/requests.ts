import type { MiddlewareHandler } from 'hono';
import { matchedRoutes } from 'hono/route';
import type { Ms } from '../../base/clock.ts';

export interface Served {
  method: string;
  /** The pattern, since a path may hold a token. */
  route: string;
  status: number;
  ms: Ms;
}

export function timeRequests(report: (request: Served) => void): MiddlewareHandler {
  return async (c, next) => {
    const startedAt = performance.now();
    await next();
    const route = matchedRoutes(c).find(({ method }) => method !== 'ALL')?.path ?? 'other';
    report({ method: c.req.method, route, status: c.res.status, ms: performance.now() - startedAt });
  };
}
