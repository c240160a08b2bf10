import { z } from 'zod';
import type { Link } from '../../agents/links.ts';
import { noSuch } from '../../base/errors.ts';
import { LinkView } from '../../protocol/api/agents.ts';
import { type Call, endpoint, iso } from './endpoint.ts';

const TEN_YEARS = 10 * 366 * 86_400;

export const linkEndpoints = [
  endpoint({
    route: 'POST /v1/agents/{id}/routes',
    summary: 'Make a share link',
    // A misspelt key would make a link that never expires.
    body: z.strictObject({
      label: z.string().max(200).nullish(),
      validity_seconds: z
        .int()
        .min(1)
        .max(TEN_YEARS)
        .nullish()
        .describe('Without it, the link never expires.'),
    }),
    data: LinkView,
    async handle({ editor, id, url, body: { label, validity_seconds: seconds } }) {
      return viewOf(await editor.share(id, label ?? undefined, seconds ? seconds * 1000 : undefined), url);
    },
  }),
  endpoint({
    route: 'GET /v1/agent-routes',
    summary: 'List the share links',
    query: z.object({ agent_id: z.string().optional() }),
    data: z.array(LinkView),
    handle: async ({ links, query, url }) =>
      (await links.list(query.agent_id)).map((link) => viewOf(link, url)),
  }),
  endpoint({
    route: 'GET /v1/agent-routes/{id}',
    summary: 'Read a share link',
    data: LinkView,
    handle: async (call) => viewOf(await find(call), call.url),
  }),
  endpoint({
    route: 'POST /v1/agent-routes/{id}/revoke',
    summary: 'Revoke a share link, and end the sessions that came by it',
    data: LinkView,
    async handle(call) {
      await call.editor.revoke(await find(call));
      return viewOf(await find(call), call.url);
    },
  }),
];

async function find({ links, id }: Call): Promise<Link> {
  const link = await links.find(id);
  if (!link) throw noSuch('share link', 'GET /v1/agent-routes lists them.');
  return link;
}

function viewOf(
  { token, agent, label, status, created_at, expires_at, revoked_at }: Link,
  url: string,
): LinkView {
  return {
    id: token,
    agent_id: agent,
    label,
    status,
    path: `/a/${token}`,
    url: `${url}/a/${token}`,
    route_version: revoked_at === null ? 1 : 2,
    created_at: iso(created_at),
    updated_at: iso(revoked_at ?? created_at),
    expires_at: expires_at === null ? null : iso(expires_at),
    revoked_at: revoked_at === null ? null : iso(revoked_at),
  };
}
