import type { HttpBindings } from '@hono/node-server';
import type { Published } from '../agents/published.ts';
import type { ClusterNode } from '../cluster/node.ts';
import type { Session } from '../sessions/session.ts';
import type { Trust } from './client-address.ts';
import type { Downloads } from './downloads.ts';
import type { RateLimits } from './rate-limits.ts';

/** What the routes are given. */
export interface Site {
  node: ClusterNode;
  /** Where people reach the server. */
  url: string;
  /** The host names and origin that it answers to. */
  knownNames: readonly string[];
  trust: Trust;
  downloads: Downloads;
  rates: RateLimits;
}

/** What a request's path opens, if anything. The guard finds it, before any route. */
export type Env = { Bindings: HttpBindings; Variables: { session?: Session; published?: Published } };
