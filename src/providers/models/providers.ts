import type { LanguageModelV3 } from '@ai-sdk/provider';
import { usageError } from '../../base/errors.ts';
import type { Fetch } from '../../base/http.ts';
import type { RemoteModelChoice, RemoteProvider } from '../../config/agent.ts';
import { withTidyChatStream } from './chat-stream.ts';
import { firstListedModel } from './listing.ts';
import { datedAzureQuirks, QUIRKS } from './quirks.ts';
import type { Connection, ModelContext } from './types.ts';

/** Every setting is given, if only as '', because an SDK reads the environment for one that is not. */
interface Settings {
  baseURL: string;
  apiKey: string;
  fetch: Fetch;
}

type Create = (name: string, settings: Settings, choice: RemoteModelChoice) => Promise<LanguageModelV3>;

const compatible: Create = async (name, settings) => {
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  return createOpenAICompatible({
    ...settings,
    name: 'compatible',
    // The SDK overwrites `stream_options`, so ours gets past it under another name.
    transformRequestBody: ({ streamOptions, ...body }) => ({ ...body, stream_options: streamOptions }),
  })(name);
};

const CREATE: Record<RemoteProvider, Create> = {
  openai: async (name, settings) => (await import('@ai-sdk/openai')).createOpenAI(settings).responses(name),
  anthropic: async (name, settings) => (await import('@ai-sdk/anthropic')).createAnthropic(settings)(name),
  google: async (name, settings) => (await import('@ai-sdk/google')).createGoogleGenerativeAI(settings)(name),
  groq: async (name, settings) => (await import('@ai-sdk/groq')).createGroq(settings)(name),
  async azure(name, settings, choice) {
    const { createAzure } = await import('@ai-sdk/azure');
    const apiVersion = datedAzureVersion(choice);
    return apiVersion
      ? createAzure({ ...settings, apiVersion, useDeploymentBasedUrls: true }).chat(name)
      : createAzure({ ...settings, baseURL: `${settings.baseURL}/v1` }).responses(name);
  },
  async bedrock(name, settings, { aws }) {
    const { createAmazonBedrock } = await import('@ai-sdk/amazon-bedrock');
    const { region = '', accessKeyId = '', secretAccessKey = '', sessionToken } = aws ?? {};
    const signing = { region, accessKeyId, secretAccessKey, ...(sessionToken && { sessionToken }) };
    return createAmazonBedrock({ ...settings, ...signing })(name);
  },
  ollama: compatible,
  compatible,
};

const USUAL_URLS = {
  openai: 'https://api.openai.com/v1',
  anthropic: 'https://api.anthropic.com/v1',
  google: 'https://generativelanguage.googleapis.com/v1beta',
  groq: 'https://api.groq.com/openai/v1',
  ollama: 'http://127.0.0.1:11434/v1',
};

export async function connect(choice: RemoteModelChoice, context: ModelContext): Promise<Connection> {
  const { provider, apiKey = '' } = choice;
  const baseUrl = baseUrlOf(choice).replace(/\/+$/, '');
  const name = choice.name ?? (await firstListedModel(choice, baseUrl, context));
  const quirks = (datedAzureVersion(choice) ? datedAzureQuirks : QUIRKS[provider])(name);
  const fetch = quirks.chatCompletions ? withTidyChatStream(context.fetch) : context.fetch;
  const model = await CREATE[provider](name, { baseURL: baseUrl, apiKey, fetch }, choice);
  return { model, baseUrl, quirks };
}

function datedAzureVersion({ provider, azure }: RemoteModelChoice): string | undefined {
  return provider === 'azure' && /^\d/.test(azure?.apiVersion ?? '') ? azure?.apiVersion : undefined;
}

function baseUrlOf({ provider, baseUrl, azure, aws }: RemoteModelChoice): string {
  switch (provider) {
    case 'compatible':
      if (baseUrl) return baseUrl;
      throw usageError('A compatible server needs an address.', 'Give it with --llm-base-url.');
    case 'azure':
      return (
        baseUrl ?? `https://${hostLabel(azure?.resourceName, 'Azure resource name')}.openai.azure.com/openai`
      );
    case 'bedrock':
      return baseUrl ?? `https://bedrock-runtime.${hostLabel(aws?.region, 'AWS region')}.amazonaws.com`;
    default: {
      const usual = USUAL_URLS[provider];
      // The providers' own clients take a bare origin, and add the path.
      const isOrigin = baseUrl && new URL(baseUrl).pathname === '/';
      return isOrigin ? new URL(new URL(usual).pathname, baseUrl).href : (baseUrl ?? usual);
    }
  }
}

/** It becomes part of a host name, where a slash or a dot would send the key elsewhere. */
function hostLabel(value: string | undefined, what: string): string {
  if (value && /^[a-z\d-]+$/i.test(value)) return value;
  throw usageError(`The ${what} is missing or malformed.`, 'Give it as letters, digits and hyphens.');
}
