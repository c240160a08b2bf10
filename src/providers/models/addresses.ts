import { usageError } from '../../base/errors.ts';
import type { RemoteModelChoice } from '../../config/agent.ts';

const USUAL = {
  openai: { origin: 'https://api.openai.com', path: '/v1' },
  anthropic: { origin: 'https://api.anthropic.com', path: '/v1' },
  google: { origin: 'https://generativelanguage.googleapis.com', path: '/v1beta' },
  groq: { origin: 'https://api.groq.com', path: '/openai/v1' },
  ollama: { origin: 'http://127.0.0.1:11434', path: '/v1' },
};

export function bearer(apiKey: string | undefined): Record<string, string> {
  return apiKey ? { authorization: `Bearer ${apiKey}` } : {};
}

/** What the API's paths are added to. An address means what it does to the provider's own client. */
export function baseUrlOf({ provider, azure, aws, ...choice }: RemoteModelChoice): string {
  const given = choice.baseUrl?.replace(/\/+$/, '');
  switch (provider) {
    case 'compatible':
      if (given) return given;
      throw usageError('A compatible server needs an address.', 'Give it with --llm-base-url.');
    case 'azure':
      return azureUrl(
        given ?? `https://${hostLabel(azure?.resourceName, 'Azure resource name')}.openai.azure.com`,
      );
    case 'bedrock':
      return given ?? `https://bedrock-runtime.${hostLabel(aws?.region, 'AWS region')}.amazonaws.com`;
    default: {
      const { origin, path } = USUAL[provider];
      const address = given ?? origin;
      const { pathname } = new URL(address);
      // OpenAI's client adds nothing to a gateway's path. The others add their version.
      const isWhole = provider === 'openai' ? pathname !== '/' : /\/v\d\w*$/.test(pathname);
      return isWhole ? address : address + path;
    }
  }
}

/** The portal shows a resource's origin, its `/openai/v1`, and the whole address of a deployment. */
function azureUrl(address: string): string {
  const { origin, pathname } = new URL(address);
  return (
    origin +
    (pathname === '/' ? '/openai' : pathname.replace(/\/openai\/(v1|deployments|responses)\b.*/, '/openai'))
  );
}

/** It becomes part of a host name, where a slash or a dot would send the key elsewhere. */
function hostLabel(value: string | undefined, what: string): string {
  if (value && /^[a-z\d-]+$/i.test(value)) return value;
  throw usageError(`The ${what} is missing or malformed.`, 'Give it as letters, digits and hyphens.');
}
