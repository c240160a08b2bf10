import { z } from 'zod';
import type { JsonObject } from '../base/json.ts';
import type { RemoteProvider, ServerEntry } from './agent.ts';
import type { Field } from './field.ts';
import { keys, nested, type Values } from './keys.ts';
import { type Layer, type ModelLayer, mode, placed } from './layer.ts';
import { isEmbedded, unknownProvider } from './model.ts';
import { PROVIDER_LIST, providerCalled, splitModelName } from './providers.ts';
import { readServers, Server } from './servers.ts';
import { baseUrl, text, tokenLimit } from './values.ts';
import { readWebhooks, Webhook } from './webhooks.ts';

const UNITH_DEFAULT_MODEL = 'gpt-4o-mini';

const MODEL_KEYS = {
  provider: text.describe(`One of ${PROVIDER_LIST}.`),
  llm_name: text.describe("The model, by its provider's name for it."),
  api_key: text.describe("The provider's key. It beats the environment."),
  max_llm_tokens: tokenLimit,
  base_url: baseUrl.describe('The Azure endpoint, or else an OpenAI-compatible server.'),
  api_version: text.describe('For Azure.'),
};
const MODEL_ALIASES = {
  llmName: 'llm_name',
  apiKey: 'api_key',
  maxTokens: 'max_llm_tokens',
  azure_endpoint: 'base_url',
} as const;

export const ModelSettings = keys(MODEL_KEYS, { aliases: MODEL_ALIASES });

const Settings = keys(
  {
    chat_model_settings: nested(ModelSettings.schema),
    ...MODEL_KEYS,
    operationMode: mode,
    mcp_servers: nested(z.array(Server.schema).describe('MCP servers.')),
    tools: nested(z.array(Webhook.schema).describe('Webhook tools.')),
  },
  { aliases: MODEL_ALIASES },
);

const Wrapper = keys({ conversationSettings: nested(Settings.schema), operationMode: mode });

export const SettingsFileSchema = z.union([Wrapper.schema, Settings.schema]);

/** Its servers keep their places, since they may yet be joined by those of another file. */
export type SettingsLayer = Omit<Layer, 'servers'> & { servers?: Field<ServerEntry>[] };

/** UNITH's `conversationSettings`, wrapped or not, with its model settings nested or flat. */
export async function readSettings(root: Field): Promise<SettingsLayer> {
  const { mode, body, flat, model } = unwrap(root);
  if (!body) return { mode };
  return {
    mode,
    model: readModel(model, flat.chat_model_settings ?? body),
    maxTokens: model.max_llm_tokens,
    servers: flat.mcp_servers && (await readServers(flat.mcp_servers)),
    webhooks: flat.tools && readWebhooks(flat.tools),
  };
}

/** The same settings under the keys that an API agent keeps them by. Their lists are not yet read. */
export function settingsAsProfile(root: Field): JsonObject {
  const { mode, flat, model } = unwrap(root);
  const given = Object.entries(model ?? {}).filter(([key]) => Object.hasOwn(MODEL_KEYS, key));
  return {
    ...(mode && { mode: mode.value }),
    chat_model_settings: given.length > 0 ? Object.fromEntries(given) : null,
    tools: flat?.mcp_servers?.value ?? [],
    webhooks: flat?.tools?.value ?? [],
  };
}

function unwrap(root: Field) {
  const isWrapped = root.entries().some(([key]) => /^conversation.?s/i.test(key));
  const wrapper = isWrapped ? Wrapper.read(root) : undefined;
  const outerMode = wrapper && placed(wrapper.at('operationMode'), wrapper.operationMode);
  const body = wrapper ? wrapper.conversationSettings : root;
  if (!body) return { mode: outerMode };
  const flat = Settings.read(body);
  const inner = flat.chat_model_settings && ModelSettings.read(flat.chat_model_settings);
  const mode = placed(flat.at('operationMode'), flat.operationMode) ?? outerMode;
  return { mode, body, flat, model: { ...flat, ...inner } };
}

type ModelValues = Values<typeof MODEL_KEYS>;

function readModel(values: ModelValues, place: Field): ModelLayer {
  const name = placed(values.at('llm_name'), values.llm_name);
  const namesAccount = values.provider || values.base_url || (values.api_key && !(name && isEmbedded(name)));
  if (!namesAccount) return { name };

  const served = whoServes(values, name);
  return {
    name: placed(values.at('llm_name'), served.name),
    account: {
      provider: place.holding(served.provider),
      apiKey: values.api_key,
      endpoint: values.base_url,
      apiVersion: values.api_version,
    },
  };
}

function whoServes(
  values: ModelValues,
  name: Field<string> | undefined,
): { provider: RemoteProvider; name?: string } {
  const provider = values.provider ? providerCalled(values.provider) : undefined;
  if (values.provider && !provider) {
    throw values
      .at('provider')
      .error(
        'is not a provider that Compere knows.',
        `Use one of ${PROVIDER_LIST}, or remove it and give "base_url".`,
      );
  }
  // A provider's key from the environment must not go to another address.
  if (values.base_url && provider !== 'azure') return { provider: 'compatible', name: name?.value };
  if (!name)
    return provider && provider !== 'openai'
      ? { provider }
      : { provider: 'openai', name: UNITH_DEFAULT_MODEL };
  if (provider) return { provider, name: name.value };
  const split = splitModelName(name.value);
  if (!split.provider) throw unknownProvider(name);
  return { provider: split.provider, name: split.name };
}
