import { z } from 'zod';
import { noSuch } from '../../base/errors.ts';
import { DefinedServer, ServerState } from '../../protocol/api/agents.ts';
import { GrantView } from '../../protocol/api/conversations.ts';
import { checkServer } from '../../runtime/check-server.ts';
import { policyOf } from './agent-view.ts';
import { endpoint, iso } from './endpoint.ts';

export const serverEndpoints = [
  endpoint({
    route: 'GET /v1/servers',
    summary: "List the MCP servers of the operator's config, which an agent may use by name",
    data: z.array(DefinedServer),
    handle: async ({ agents }) =>
      agents.config.servers.map((entry) => ({
        ...policyOf(entry),
        name: entry.name ?? '',
        kind: entry.transport.kind,
      })),
  }),
  endpoint({
    route: 'GET /v1/agents/{id}/servers',
    summary: "Connect to an agent's MCP servers, and report on each in order",
    data: z.array(ServerState),
    async handle({ runtime, agents, id, signal }) {
      const agent = await agents.get(id);
      return Promise.all(agent.servers.map((entry) => checkServer(runtime.pool, agent, entry, signal)));
    },
  }),
  endpoint({
    route: 'GET /v1/approvals',
    summary: 'List the tools that the operator always allows',
    data: z.array(GrantView),
    async handle({ runtime }) {
      const grants = await runtime.store.grants.list();
      return grants.map(({ key, tool, grantedAt }) => ({ id: key, tool, granted_at: iso(grantedAt) }));
    },
  }),
  endpoint({
    route: 'DELETE /v1/approvals/{id}',
    summary: 'Be asked about a tool again',
    async handle({ runtime: { store }, id }) {
      if (!(await store.grants.find(id))) throw noSuch('approval', 'GET /v1/approvals lists them.');
      await store.grants.revoke(id);
    },
  }),
];
