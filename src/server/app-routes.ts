import { Hono } from 'hono';
import type { Sessions } from './sessions.ts';

/** What the page needs to host MCP Apps. Mount it at the root. */
export function appRoutes(_sessions: Sessions) {
  return new Hono();
}
