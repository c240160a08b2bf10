import { z } from 'zod';
import { isObject, type JsonObject } from '../../base/json.ts';
import { requestField } from '../../config/requests.ts';
import { SettingsFileSchema, settingsAsProfile } from '../../config/settings.ts';
import type { AgentView } from '../../protocol/api/agents.ts';
import { problem } from '../problem.ts';
import { renamed } from './agent-bodies.ts';
import { viewOfAgent } from './agent-view.ts';
import { change } from './agents.ts';
import { endpoint } from './endpoint.ts';
import { readBy } from './openapi.ts';

const Wrapped = z.looseObject({ conversationSettings: z.unknown().optional() });
readBy.set(Wrapped, SettingsFileSchema.options[0]);

const Shown = z.object({
  conversationSettings: z.object({
    chat_model_settings: z.unknown().optional(),
    mcp_servers: z.array(z.unknown()),
    tools: z.unknown(),
  }),
  warnings: z.array(z.string()).optional(),
});

const UNITH_SPELLINGS = new Map(Object.entries({ url: 'server_url', name: 'server_label' }));
/** What the settings replace, since it would contradict them. */
const MODEL_KEYS = { llm_model: null, llm_base_url: null, max_llm_tokens: null };

export const unithEndpoints = [
  endpoint({
    route: 'GET /head/{id}/conversation-settings',
    summary: "An agent's model, servers and webhook tools, in UNITH's shape",
    answer: Shown,
    handle: async (call) => settingsOf(await viewOfAgent(call)),
  }),
  endpoint({
    route: 'PUT /head/{id}/conversation-settings',
    summary: 'Replace all three',
    body: Wrapped,
    answer: Shown,
    async handle(call) {
      const { body, warn, warnings, c } = call;
      if (!isObject(body.conversationSettings)) {
        return problem(c, 400, 'The body must be {"conversationSettings": {...}}.');
      }
      const { warnings: _, ...sent } = body;
      const keys = settingsAsProfile(requestField(sent, warn));
      const view = await change({ ...call, body: {} }, (shown) => ({ ...shown, ...MODEL_KEYS, ...keys }));
      const all = [...warnings, ...view.warnings];
      return { ...settingsOf(view), warnings: all.length > 0 ? all : undefined };
    },
  }),
];

function settingsOf(view: AgentView) {
  const { chat_model_settings, llm_model, llm_base_url, max_llm_tokens, tools, webhooks } = view;
  const fromProfile =
    llm_model || llm_base_url || max_llm_tokens
      ? { llm_name: llm_model, base_url: llm_base_url, max_llm_tokens }
      : undefined;
  const respelt = (entry: JsonObject) => renamed(entry, (key) => UNITH_SPELLINGS.get(key) ?? key);
  return {
    conversationSettings: {
      chat_model_settings: chat_model_settings ?? fromProfile,
      mcp_servers: (tools || []).map(respelt),
      tools: webhooks || [],
    },
  };
}
