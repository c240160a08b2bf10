import { Hono } from 'hono';
import type { Agent } from '../config/agent.ts';
import { personalise } from '../config/personalise.ts';
import { helloFor } from '../conversation/hello.ts';
import { findFace } from '../faces/library.ts';
import type { Preview } from '../protocol/events.ts';
import { clientAddress } from './client-address.ts';
import { builtFiles, pageResponse } from './page.ts';
import { problem } from './problem.ts';
import type { Env, Site } from './site.ts';

const NOT_PUBLISHED = 'This link has expired or was revoked, or no agent of this name is published.';
const NO_KIOSK =
  'This agent is not set up for kiosks. Give it `kiosk: true`, or leave "kiosk" out of the link.';

/** What a site needs to embed an agent, by a published profile's name or by a share link. */
export function visitorRoutes({ node: { runtime, sessions, published }, trust }: Site) {
  const app = new Hono<Env>();

  const previewOf = async (written: Agent): Promise<Preview> => {
    const agent = personalise(written);
    const hello = helloFor(agent, await findFace(runtime.store.folders, agent.avatar));
    return { hello, greeting: agent.greeting, kiosk: agent.isKiosk };
  };

  for (const script of ['/embed.js', '/client.js']) app.get(script, builtFiles('public, max-age=300'));

  app.get('/a/:agent', (c) => {
    const agent = c.var.published?.agent;
    // The page asks for a session, and so can tell the visitor what is wrong.
    return agent ? pageResponse(c, 200, agent.origins ?? []) : pageResponse(c, 404, published.sites());
  });

  app.get('/a/:agent/preview', async (c) => {
    if (!c.var.published) return problem(c, 404, NOT_PUBLISHED);
    return c.json(await previewOf(c.var.published.agent), 200, { 'Cache-Control': 'no-store' });
  });

  app.post('/a/:agent/sessions', async (c) => {
    if (!c.var.published) return problem(c, 404, NOT_PUBLISHED);
    const { agent, link } = c.var.published;
    // A kiosk's log is erased, and it is not for a visitor to choose that.
    if (c.req.query('kiosk') !== undefined && !agent.isKiosk) return problem(c, 403, NO_KIOSK);
    if (agent.terms && c.req.query('accepted') === undefined) {
      const detail = 'The visitor must first accept the terms. Then add ?accepted.';
      return c.json({ detail, ...(await previewOf(agent)) }, 428, { 'Cache-Control': 'no-store' });
    }
    const { token } = await sessions.start(agent, {
      startedBy: 'visitor',
      role: 'visitor',
      source: { agent: agent.name },
      client: clientAddress(c.env.incoming, trust),
      link,
    });
    return c.json({ link: `/c/${token}`, kiosk: agent.isKiosk }, 201, { 'Cache-Control': 'no-store' });
  });
  return app;
}
