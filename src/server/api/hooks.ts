import { z } from 'zod';
import { noSuch } from '../../base/errors.ts';
import { discreet } from '../../config/secrets.ts';
import { baseUrl, webUrl } from '../../config/values.ts';
import { Hook } from '../../protocol/api/hooks.ts';
import { testEvent } from '../../sessions/webhooks/events.ts';
import { send } from '../../sessions/webhooks/sender.ts';
import { addHook, targetOf } from '../../sessions/webhooks/targets.ts';
import type { HookRow } from '../../store/hooks.ts';
import { endpoint, Id, iso } from './endpoint.ts';

export const hookEndpoints = [
  endpoint({
    route: 'POST /v1/webhooks',
    summary: 'Be told of conversations',
    body: z.strictObject({
      url: webUrl
        .refine((url) => baseUrl.safeParse(url).success, 'a URL with no user name or password')
        .meta({ format: 'uri' }),
      agent_id: Id.nullish().describe('Without it, every agent.'),
      secret: z.string().min(16).max(1000).optional().describe('Without it, one is made.'),
    }),
    data: Hook,
    async handle({ runtime, agents, body: { url, agent_id: agent = null, secret } }) {
      if (agent !== null && !agents.profile(agent)) await agents.definition(agent);
      const hook = await addHook(runtime, url, agent, secret);
      return { ...viewOf(hook, url, 0), secret: secret ? undefined : hook.secret };
    },
  }),
  endpoint({
    route: 'GET /v1/webhooks',
    summary: 'List the webhooks',
    data: z.array(Hook),
    async handle({ runtime }) {
      const hooks = await runtime.store.hooks.list();
      return Promise.all(
        hooks.map(async (hook) => viewOf(hook, (await targetOf(runtime, hook)).url, hook.waiting)),
      );
    },
  }),
  endpoint({
    route: 'POST /v1/webhooks/{id}/test',
    summary: 'Send it a `test` event now. `error` says why that failed',
    data: Hook.pick({ error: true }),
    async handle({ runtime, id, signal }) {
      const hook = await runtime.store.hooks.find(id);
      if (!hook) throw missing();
      const { body } = testEvent(hook.agent ?? 'default', runtime.clock.now());
      return { error: (await send(runtime, hook, body, signal)) ?? undefined };
    },
  }),
  endpoint({
    route: 'DELETE /v1/webhooks/{id}',
    summary: 'Delete a webhook, and the events that wait for it',
    async handle({ runtime, id }) {
      if (!(await runtime.store.hooks.remove(id))) throw missing();
    },
  }),
];

const missing = () => noSuch('webhook', 'GET /v1/webhooks lists them.');

function viewOf({ id, agent, created_at, error }: HookRow, url: string, waiting: number): Hook {
  return {
    id,
    url: discreet(url),
    agent_id: agent,
    created_at: iso(created_at),
    waiting,
    error: error ?? undefined,
  };
}
