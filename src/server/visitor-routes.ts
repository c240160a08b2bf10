import type { IncomingMessage } from 'node:http';
import { isIPv6 } from 'node:net';
import type { HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import { CompereError } from '../base/errors.ts';
import { builtFiles, pageResponse } from './page.ts';
import { problem } from './problem.ts';
import type { Reception } from './reception.ts';

const UNPUBLISHED =
  'No agent of this name is published. Give its profile `origins`, and restart `compere serve`.';

/** What a site needs to embed a published agent. `isProxied` says that a proxy stands before us. */
export function visitorRoutes(reception: Reception, isProxied: boolean) {
  const app = new Hono<{ Bindings: HttpBindings }>();

  for (const script of ['/embed.js', '/client.js']) app.get(script, builtFiles('public, max-age=300'));

  app.get('/a/:agent', (c) => {
    const agent = reception.find(c.req.param('agent'));
    return agent ? pageResponse(c, 200, agent.origins ?? []) : problem(c, 404, UNPUBLISHED);
  });

  app.post('/a/:agent/sessions', async (c) => {
    const agent = reception.find(c.req.param('agent'));
    if (!agent) return problem(c, 404, UNPUBLISHED);
    try {
      const kiosk = c.req.query('kiosk') !== undefined;
      const token = await reception.admit(agent, clientAddress(c.env.incoming, isProxied), { kiosk });
      return c.json({ link: `/c/${token}` }, 201, { 'Cache-Control': 'no-store' });
    } catch (error) {
      if (!(error instanceof CompereError && error.code === 'refused')) throw error;
      c.header('Retry-After', '60');
      return problem(c, 429, error.message);
    }
  });
  return app;
}

/** Only the last forwarded address is our own proxy's word. An IPv6 client has a whole /64 to choose from. */
function clientAddress({ headersDistinct, socket }: IncomingMessage, isProxied: boolean): string {
  const forwarded = headersDistinct['x-forwarded-for']?.join().split(',').at(-1)?.trim();
  const address = (isProxied && forwarded) || socket.remoteAddress || '';
  if (!isIPv6(address) || address.includes('.')) return address;
  const [head = [], tail = []] = address.split('::').map((half) => half.split(':').filter(Boolean));
  const zeros = new Array<string>(8 - head.length - tail.length).fill('0');
  return [...head, ...zeros, ...tail].slice(0, 4).join(':');
}
