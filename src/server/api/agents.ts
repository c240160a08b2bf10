import { setImmediate as breathe } from 'node:timers/promises';
import { z } from 'zod';
import { branch, DONE } from '../../base/abort.ts';
import { CompereError } from '../../base/errors.ts';
import type { JsonObject } from '../../base/json.ts';
import { capsInForce } from '../../config/caps.ts';
import { masked, unmasked } from '../../config/write-only.ts';
import { AgentView, UsageView } from '../../protocol/api/agents.ts';
import { tryModel } from '../../runtime/try-model.ts';
import { tidied, withoutNulls, withProfile } from './agent-bodies.ts';
import { READ_ONLY, viewOfAgent, viewOfDefinition, viewOfProfile } from './agent-view.ts';
import { type Call, endpoint } from './endpoint.ts';

const Name = z.string().trim().min(1).max(200).describe('For the operator. Visitors do not see it.');
const Description = z.string().max(2000).nullish().describe('For the operator too.');
const OWN_KEYS = {
  runtime_kind: z.literal('managed_agent', 'Compere runs the model itself, so only managed_agent').optional(),
  revision: z.int().optional().describe('The change is refused if the agent is no longer at this revision.'),
};
const NewAgent = withProfile({ ...OWN_KEYS, name: Name, description: Description });
const ChangedAgent = withProfile({ ...OWN_KEYS, name: Name.optional(), description: Description });

export const agentEndpoints = [
  endpoint({
    route: 'GET /v1/agents',
    summary: "List the agents, with the profiles of the server's config first",
    data: z.array(AgentView),
    async handle(call) {
      const views = call.agents.profiles().map((agent) => viewOfProfile(agent, call));
      for (const definition of await call.agents.definitions.list()) {
        views.push(await viewOfDefinition(definition, call));
        await breathe();
      }
      return views;
    },
  }),
  endpoint({
    route: 'POST /v1/agents',
    summary: 'Make an agent',
    body: NewAgent,
    data: AgentView,
    async handle(call) {
      const body = unmasked(withoutNulls(profileIn(call.body)), {});
      return viewOfDefinition(await call.editor.create({ name: call.body.name, body, uploads: [] }), call);
    },
  }),
  endpoint({
    route: 'GET /v1/agents/{id}',
    summary: 'Read an agent',
    data: AgentView,
    handle: viewOfAgent,
  }),
  endpoint({
    route: 'PUT /v1/agents/{id}',
    summary: 'Replace an agent. `***` keeps a secret, unless its address has changed',
    body: ChangedAgent,
    data: AgentView,
    handle: (call) => change(call, () => profileIn(call.body)),
  }),
  endpoint({
    route: 'PATCH /v1/agents/{id}',
    summary: "Replace some of an agent's keys. Null removes one",
    body: ChangedAgent,
    data: AgentView,
    handle: (call) => change(call, (shown) => ({ ...shown, ...profileIn(call.body) })),
  }),
  endpoint({
    route: 'POST /v1/agents/{id}/test_model',
    summary: "Send the agent's model one short prompt. If that fails, the error gives the cause",
    data: z.object({ model: z.string() }),
    async handle({ runtime: { providers, clock }, agents, id, signal }) {
      const { model } = await agents.get(id);
      const use = branch(signal);
      const load = () => providers.model(model, undefined, use.signal);
      return { model: await tryModel(load, clock, signal).finally(() => use.abort(DONE)) };
    },
  }),
  endpoint({
    route: 'DELETE /v1/agents/{id}',
    summary: 'Delete an agent, its links and its documents, and end its sessions',
    handle: ({ editor, id }) => editor.remove(id),
  }),
  endpoint({
    route: 'GET /v1/agents/{id}/usage',
    summary: "What an agent's visitors have spent today, and its caps",
    data: UsageView,
    async handle({ runtime, agents, id }) {
      const { agent, address } = capsInForce((await agents.get(id)).caps);
      return {
        today: await runtime.store.usage.today(id, runtime.clock.now()),
        daily: agent,
        daily_per_address: address,
      };
    },
  }),
];

function profileIn(body: JsonObject): JsonObject {
  const ours = [...READ_ONLY, ...Object.keys(OWN_KEYS), 'name'];
  return Object.fromEntries(
    Object.entries(tidied(body)).filter(([key]) => !ours.includes(key.toLowerCase())),
  );
}

/** `edit` sees the agent only as a client does, so that no way of changing it can move a secret. */
export async function change(
  call: Call<unknown, { name?: string; revision?: number }>,
  edit: (shown: JsonObject) => JsonObject,
): Promise<AgentView> {
  const { name, revision } = call.body;
  const saved = await call.editor.update(call.id, (stored) => {
    if (revision !== undefined && revision !== stored.revision) {
      throw new CompereError('conflict', 'The agent has changed since you read it.', {
        remedy: 'Read it again.',
      });
    }
    return {
      name: name ?? stored.name,
      body: unmasked(withoutNulls(tidied(edit(masked(stored.body)))), stored.body),
    };
  });
  return viewOfDefinition(saved, call);
}
