import type { HttpBindings } from '@hono/node-server';
import type { Hosting } from '../hosting/hosting.ts';
import type { Door } from '../hosting/reception.ts';
import type { Session } from '../hosting/sessions/session.ts';
import type { Trust } from './client-address.ts';

/** What the routes are given. */
export interface Site {
  hosting: Hosting;
  /** Where people reach the server. */
  url: string;
  /** The host names and origin that it answers to. */
  knownNames: readonly string[];
  trust: Trust;
}

/** What a request's path opens, if anything. The guard finds it, before any route. */
export type Env = { Bindings: HttpBindings; Variables: { session?: Session; door?: Door } };
