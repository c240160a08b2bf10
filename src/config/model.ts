import { existsSync } from 'node:fs';
import type { EmbeddedModelChoice, ModelChoice, Origin, RemoteModelChoice } from './agent.ts';
import type { Field } from './field.ts';
import { type Environment, resolvePath } from './home.ts';
import type { Account, ModelLayer } from './layer.ts';
import { KEY_VARIABLES, PROVIDER_LIST, settingsFrom, splitModelName } from './providers.ts';

const EMBEDDED = /^embedded(\/|$)/;
const GGUF = /\.gguf$/i;

/**
 * Settles the model from layers in order of precedence, and keeps the place that chose it. The first
 * layer to say where the model runs, by a base URL, a provider or an embedded name, decides that.
 */
export function chooseModel(layers: ModelLayer[], env: Environment): Field<ModelChoice> | undefined {
  let name: Field<string> | undefined;
  for (const [index, layer] of layers.entries()) {
    if (layer.baseUrl) {
      const below = layers.slice(index + 1);
      const apiKey = keyForServer(layer.baseUrl, name ?? layer.name, below);
      name ??= layer.name ?? below.find((other) => other.name && !isEmbedded(other.name))?.name;
      const server = {
        provider: layer.baseUrl.holding('compatible' as const),
        endpoint: layer.baseUrl.value,
        apiKey,
      };
      return remote(server, name?.value, env);
    }
    if (layer.account) {
      return name ? byName(name, layer.account, env) : remote(layer.account, layer.name?.value, env);
    }
    name ??= layer.name;
    if (name && isEmbedded(name)) return name.holding(embedded(name));
  }
  return name && byName(name, undefined, env);
}

/** The key in a settings file follows its model to the operator's own server, but serves no other provider's. */
function keyForServer(
  url: Field<string>,
  name: Field<string> | undefined,
  below: ModelLayer[],
): string | undefined {
  const account = below.find((layer) => layer.account?.apiKey)?.account;
  if (!account) return undefined;
  const named = name && splitModelName(name.value).provider;
  const owner = account.provider.value;
  const isForAnother = named && named !== owner && owner !== 'compatible';
  if (url.source.origin === 'operator' && !isForAnother) return account.apiKey;
  account.provider.warn(
    `has an api_key for ${owner}, which is not sent to the base URL. That takes COMPERE_LLM_API_KEY.`,
  );
  return undefined;
}

export function isEmbedded({ value }: Field<string>): boolean {
  return EMBEDDED.test(value) || GGUF.test(value);
}

/** The operator's keys never go to an address that came over the network. */
export function environmentFor(address: Field, env: Environment): Environment {
  return address.source.origin === 'operator' ? env : {};
}

/** A profile's key as its reader would write it: as a flag, unless they came over the network. */
export function settingFor(origin: Origin, key: string): string {
  return origin === 'operator' ? `--${key.replaceAll('_', '-')}` : key;
}

function embedded(field: Field<string>): EmbeddedModelChoice {
  const name = field.value.replace(EMBEDDED, '');
  if (/^[\w.-]*$/.test(name) && !GGUF.test(name)) return { provider: 'embedded', name: name || undefined };
  if (field.source.origin !== 'operator') {
    throw field.error('names a file, which cannot be done over the network.', 'Use embedded/NAME.');
  }
  const file = resolvePath(field.source.folder, name);
  if (!existsSync(file))
    throw field.error(`names ${file}, which does not exist.`, 'Give the path of a GGUF file.');
  return { provider: 'embedded', name: file };
}

/** A name that outranks an account uses it unless the name points to another provider. */
function byName(
  field: Field<string>,
  account: Account | undefined,
  env: Environment,
): Field<RemoteModelChoice> {
  const { provider, name } = splitModelName(field.value);
  const host = account?.provider.value;
  const isBare = name === field.value;
  if (account && (host === 'compatible' || (isBare && (host === 'azure' || !provider)))) {
    return remote(account, field.value, env);
  }
  if (!provider) throw unknownProvider(field);
  return remote(account && host === provider ? account : { provider: field.holding(provider) }, name, env);
}

export function unknownProvider(name: Field<string>): Error {
  return name.error(
    `is "${name.value}", which does not say who serves it.`,
    `Write PROVIDER/${name.value} (${PROVIDER_LIST}), or give ${settingFor(name.source.origin, 'llm_base_url')}.`,
  );
}

function remote(account: Account, name: string | undefined, env: Environment): Field<RemoteModelChoice> {
  const { value: provider, source } = account.provider;
  if (!name && provider !== 'compatible') {
    throw account.provider.error(
      'names a provider but no model.',
      `Add the name of a model that ${provider} serves.`,
    );
  }
  // Some providers take the name as part of a path.
  if (source.origin !== 'operator' && /[?#%\\\s]|\.\./.test(name ?? '')) {
    throw account.provider.error('names a model in a way that no provider does.', 'Check its name.');
  }
  // A provider that is only named is reached at the operator's address for it, with the operator's key.
  const origin = account.endpoint ? source.origin : 'operator';
  const usual = settingsFrom(account.endpoint ? environmentFor(account.provider, env) : env, provider);
  const choice = { ...usual, provider, origin, name };
  choice.apiKey = account.apiKey ?? usual.apiKey;
  choice.baseUrl = account.endpoint ?? usual.baseUrl;
  if (provider === 'azure') {
    choice.azure = { ...usual.azure, apiVersion: account.apiVersion ?? usual.azure?.apiVersion };
  }
  return account.provider.holding(choice);
}

/** Fails now, with the remedy, where the first reply would fail later. */
export function checkAccess(field: Field<ModelChoice>): void {
  const model = field.value;
  if (model.provider === 'embedded') return;
  const { origin } = field.source;
  const lack = whatIsLacking(model);
  if (!lack) return;
  const { what, variable } = lack;
  const instead =
    what === 'key' ? `, or use ${settingFor(origin, 'llm_model')} embedded to run a model here` : '';
  let remedy = `Set ${variable}${origin === 'operator' ? '' : ' on the server'}${instead}.`;
  if (!variable) remedy = `Give ${settingFor(origin, 'llm_base_url')}.`;
  if (model.origin !== 'operator') {
    remedy = "Give api_key in chat_model_settings: the server's own is not sent to your base URL.";
  }
  throw field.error(`asks for ${model.provider}, but there is no ${what} for it.`, remedy);
}

function whatIsLacking(model: RemoteModelChoice): { what: string; variable?: string } | undefined {
  const { provider, apiKey, baseUrl, azure, aws } = model;
  if (provider === 'compatible' || provider === 'ollama') return baseUrl ? undefined : { what: 'address' };
  if (!apiKey && !(aws?.accessKeyId && aws.secretAccessKey)) {
    const others = provider === 'bedrock' ? ' (or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY)' : '';
    return { what: 'key', variable: KEY_VARIABLES[provider][0] + others };
  }
  if (azure && !baseUrl && !azure.resourceName) return { what: 'address', variable: 'AZURE_OPENAI_ENDPOINT' };
  if (aws && !aws.region) return { what: 'region', variable: 'AWS_REGION' };
  return undefined;
}
