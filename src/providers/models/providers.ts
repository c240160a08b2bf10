import type { LanguageModelV3 } from '@ai-sdk/provider';
import type { Fetch } from '../../base/http.ts';
import type { JsonObject } from '../../base/json.ts';
import type { RemoteModelChoice, RemoteProvider } from '../../config/agent.ts';
import { baseUrlOf, bearer } from './addresses.ts';
import { chatWire } from './chat/wire.ts';
import { firstListedModel } from './listing.ts';
import { datedAzureQuirks, QUIRKS } from './quirks.ts';
import { sdkWire } from './sdk.ts';
import type { Connection, ModelContext } from './types.ts';

/** Every setting is given, if only as '', because an SDK reads the environment for one that is not. */
interface Settings {
  baseURL: string;
  apiKey: string;
  fetch: Fetch;
}

type Create = (name: string, settings: Settings, choice: RemoteModelChoice) => Promise<LanguageModelV3>;

/** The providers with an API of their own. The rest speak Chat Completions. */
const SDKS: Partial<Record<RemoteProvider, Create>> = {
  openai: async (name, settings) => (await import('@ai-sdk/openai')).createOpenAI(settings).responses(name),
  anthropic: async (name, settings) => (await import('@ai-sdk/anthropic')).createAnthropic(settings)(name),
  google: async (name, settings) => (await import('@ai-sdk/google')).createGoogleGenerativeAI(settings)(name),
  async azure(name, settings) {
    const { createAzure } = await import('@ai-sdk/azure');
    return createAzure({ ...settings, baseURL: `${settings.baseURL}/v1` }).responses(name);
  },
  async bedrock(name, settings, { aws }) {
    const { createAmazonBedrock } = await import('@ai-sdk/amazon-bedrock');
    const { region = '', accessKeyId = '', secretAccessKey = '', sessionToken } = aws ?? {};
    const signing = { region, accessKeyId, secretAccessKey, ...(sessionToken && { sessionToken }) };
    return createAmazonBedrock({ ...settings, ...signing })(name);
  },
};

export async function connect(choice: RemoteModelChoice, context: ModelContext): Promise<Connection> {
  const { provider, apiKey = '', azure } = choice;
  const { fetch } = context;
  const baseUrl = baseUrlOf(choice);
  const name = choice.name ?? (await firstListedModel(choice, baseUrl, context));
  if (provider === 'azure' && azure?.apiVersion?.match(/^\d/)) {
    const query = new URLSearchParams({ 'api-version': azure.apiVersion });
    const url = `${baseUrl}/deployments/${encodeURIComponent(name)}/chat/completions?${query}`;
    const wire = chatWire(name, { url, headers: { 'api-key': apiKey }, fetch });
    return { name, wire, baseUrl, quirks: datedAzureQuirks(name) };
  }
  const common = { name, baseUrl, quirks: QUIRKS[provider](name) };
  const create = SDKS[provider];
  if (!create) {
    const url = `${baseUrl}/chat/completions`;
    const fields = trainingOptOut(baseUrl, name);
    return { ...common, wire: chatWire(name, { url, headers: bearer(apiKey), fetch, fields }) };
  }
  let model: Promise<LanguageModelV3> | undefined;
  const load = () => (model ??= create(name, { baseURL: baseUrl, apiKey, fetch }, choice));
  return { ...common, wire: sdkWire(load), load };
}

/**
 * OpenRouter may pass a prompt to a provider that trains on it, unless the request forbids that. Its free
 * models are paid for with such data, so for them it is left to the account's own privacy setting.
 */
function trainingOptOut(baseUrl: string, model: string): JsonObject | undefined {
  const isOpenRouter = /(^|\.)openrouter\.ai$/.test(new URL(baseUrl).hostname);
  return isOpenRouter && !/[:/]free$/.test(model) ? { provider: { data_collection: 'deny' } } : undefined;
}
