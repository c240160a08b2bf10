import { Hono } from 'hono';
import { clientAddress } from './client-address.ts';
import { builtFiles, pageResponse } from './page.ts';
import { problem } from './problem.ts';
import type { Env, Site } from './site.ts';

const NO_DOOR = 'This link has expired or was revoked, or no agent of this name is published.';

/** What a site needs to embed an agent, by a published profile's name or by a share link. */
export function visitorRoutes({ hosting: { reception, doors }, trust }: Site) {
  const app = new Hono<Env>();

  for (const script of ['/embed.js', '/client.js']) app.get(script, builtFiles('public, max-age=300'));

  app.get('/a/:door', (c) => {
    const { door } = c.var;
    // The page asks for a session, and so can tell the visitor what is wrong.
    return door ? pageResponse(c, 200, door.agent.origins ?? []) : pageResponse(c, 404, doors.sites());
  });

  app.post('/a/:door/sessions', async (c) => {
    if (!c.var.door) return problem(c, 404, NO_DOOR);
    const isKiosk = c.req.query('kiosk') !== undefined;
    const { token } = await reception.admit(c.var.door, clientAddress(c.env.incoming, trust), isKiosk);
    return c.json({ link: `/c/${token}` }, 201, { 'Cache-Control': 'no-store' });
  });
  return app;
}
