import { usageError } from '../base/errors.ts';
import { REMOTE_PROVIDERS, type RemoteModelChoice, type RemoteProvider } from './agent.ts';
import type { Environment } from './home.ts';
import { webUrl } from './values.ts';

/** Each provider's usual variables for its key. The first is the one to recommend. */
export const KEY_VARIABLES: Record<RemoteProvider, readonly string[]> = {
  openai: ['OPENAI_API_KEY'],
  azure: ['AZURE_OPENAI_API_KEY', 'AZURE_API_KEY'],
  anthropic: ['ANTHROPIC_API_KEY'],
  google: ['GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY', 'GOOGLE_API_KEY'],
  groq: ['GROQ_API_KEY'],
  bedrock: ['AWS_BEARER_TOKEN_BEDROCK'],
  ollama: [],
  compatible: ['COMPERE_LLM_API_KEY'],
};

/** Where each provider's own client looks for a gateway or a private endpoint. */
const ADDRESS_VARIABLES: Partial<Record<RemoteProvider, string>> = {
  openai: 'OPENAI_BASE_URL',
  azure: 'AZURE_OPENAI_ENDPOINT',
  anthropic: 'ANTHROPIC_BASE_URL',
  google: 'GOOGLE_GEMINI_BASE_URL',
  groq: 'GROQ_BASE_URL',
  bedrock: 'AWS_ENDPOINT_URL_BEDROCK_RUNTIME',
};

export const PROVIDER_LIST = REMOTE_PROVIDERS.filter((name) => name !== 'compatible').join(', ');

const OTHER_NAMES = new Map<string, RemoteProvider>([
  ['gemini', 'google'],
  ['azureopenai', 'azure'],
  ['amazonbedrock', 'bedrock'],
  ['openaicompatible', 'compatible'],
]);

export function providerCalled(name: string): RemoteProvider | undefined {
  const letters = name.toLowerCase().replace(/[-_ ]/g, '');
  return REMOTE_PROVIDERS.find((provider) => provider === letters) ?? OTHER_NAMES.get(letters);
}

/** Open models such as Llama and gpt-oss have many hosts, so their names say nothing. */
const PLAIN_NAMES: [RegExp, RemoteProvider][] = [
  [/^(gpt-(?!oss)|chatgpt-|o\d+(-|$))/i, 'openai'],
  [/^claude-/i, 'anthropic'],
  [/^gemini-/i, 'google'],
];

/** Takes `provider/model` apart, or finds the provider of a bare name where that is plain. */
export function splitModelName(whole: string): { provider?: RemoteProvider; name: string } {
  const [prefix = '', ...rest] = whole.split('/');
  const provider = providerCalled(prefix);
  if (provider) return { provider, name: rest.join('/') };
  return { provider: PLAIN_NAMES.find(([pattern]) => pattern.test(whole))?.[1], name: whole };
}

export function firstSet(env: Environment, ...variables: readonly string[]): string | undefined {
  return variables.map((variable) => env[variable]?.trim()).find(Boolean);
}

export function addressIn(env: Environment, variable: string): string | undefined {
  const address = firstSet(env, variable);
  if (!address || webUrl.safeParse(address).success) return address;
  throw usageError(`${variable} is not a URL.`, 'Start it with http:// or https://, or unset it.');
}

/** What the environment says of one provider. */
export function settingsFrom(env: Environment, provider: RemoteProvider): Partial<RemoteModelChoice> {
  const first = (...names: readonly string[]) => firstSet(env, ...names);
  const variable = ADDRESS_VARIABLES[provider];
  const usual = { apiKey: first(...KEY_VARIABLES[provider]), baseUrl: variable && addressIn(env, variable) };
  switch (provider) {
    case 'azure':
      return {
        ...usual,
        azure: { resourceName: first('AZURE_RESOURCE_NAME'), apiVersion: first('AZURE_OPENAI_API_VERSION') },
      };
    case 'bedrock':
      return {
        ...usual,
        aws: {
          region: first('AWS_REGION', 'AWS_DEFAULT_REGION') ?? '',
          accessKeyId: first('AWS_ACCESS_KEY_ID'),
          secretAccessKey: first('AWS_SECRET_ACCESS_KEY'),
          sessionToken: first('AWS_SESSION_TOKEN'),
        },
      };
    case 'ollama':
      return { baseUrl: ollamaUrl(first('OLLAMA_HOST')) };
    default:
      return usual;
  }
}

/** Ollama lets `OLLAMA_HOST` leave out the scheme, the host or the port. */
function ollamaUrl(host = ''): string {
  if (host.includes('://')) return `${host.replace(/(\/v1)?\/*$/, '')}/v1`;
  const [, name, port = '11434'] = /^(.*?)(?::(\d+))?$/.exec(host) ?? [];
  return `http://${name && name !== '0.0.0.0' ? name : '127.0.0.1'}:${port}/v1`;
}
