import { mapStrings } from '../base/json.ts';
import type { Agent, Endpoint, ServerEntry, ToolPolicy, WebhookEntry } from './agent.ts';
import { fill, isSecretName, placeholdersIn, secretName, type Values } from './placeholders.ts';
import { secretsOfEndpoint } from './secrets.ts';
import type { Visitor } from './visitor.ts';

/** The agent as one visitor gets it. A server or webhook that needs a value which they lack is left out. */
export function personalise(agent: Agent, visitor: Visitor = {}): Agent {
  const values = valuesFor(agent, visitor);
  const { language = agent.language } = visitor;
  const { hearing, voice } = agent;
  const isPersonal = Boolean(visitor.id ?? visitor.name ?? visitor.variables ?? visitor.secrets);
  return {
    ...agent,
    language,
    isPersonal: isPersonal || undefined,
    timeZone: agent.timeZone ?? visitor.timeZone,
    hearing: hearing.provider === 'embedded' ? hearing : { ...hearing, language },
    voice: voice.provider === 'embedded' ? voice : { ...voice, language },
    instruction: fill(agent.instruction, values),
    greeting: fill(agent.greeting ?? '', values).trim() || undefined,
    servers: serversFor(agent, visitor),
    webhooks: agent.webhooks
      .filter((entry) => missingValues(agent, entry, visitor).length === 0)
      .map((entry) => withHeaders(withArguments(entry, values), values, visitor)),
  };
}

/** The placeholders of an entry that have no value for this visitor, as they are written. */
export function missingValues(
  agent: Pick<Agent, 'variables'>,
  entry: ServerEntry | WebhookEntry,
  visitor: Visitor = {},
): string[] {
  const values = valuesFor(agent, visitor);
  const endpoint = 'transport' in entry ? entry.transport : entry;
  const inHeaders =
    'headers' in endpoint ? missingIn(endpoint.headers, withSecrets(values, endpoint, visitor)) : [];
  return [...new Set([...inHeaders, ...missingIn(entry.fixedArguments, values)])];
}

/** The servers that can be connected to before anyone has come, since their headers do not need a visitor. */
export function reachableServers({
  servers,
  variables,
}: Pick<Agent, 'servers' | 'variables'>): ServerEntry[] {
  return serversFor(
    { variables, servers: servers.map((entry) => ({ ...entry, fixedArguments: undefined })) },
    {},
  );
}

function serversFor(agent: Pick<Agent, 'servers' | 'variables'>, visitor: Visitor): ServerEntry[] {
  const values = valuesFor(agent, visitor);
  return agent.servers
    .filter((entry) => missingValues(agent, entry, visitor).length === 0)
    .map(({ transport, ...entry }) => ({
      ...withArguments(entry, values),
      transport: transport.kind === 'http' ? withHeaders(transport, values, visitor) : transport,
    }));
}

function valuesFor({ variables = {} }: Pick<Agent, 'variables'>, visitor: Visitor): Values {
  const given = new Map(Object.entries(visitor.variables ?? {}));
  const declared = Object.entries(variables).map(
    ([name, usual]) => [name, given.get(name) ?? usual] as const,
  );
  return new Map([...declared, ['visitor.id', visitor.id], ['visitor.name', visitor.name]]);
}

/** Adds the secrets that these headers ask for. No other text is ever filled from them. */
function withSecrets(values: Values, { headers }: Endpoint, { secrets = {} }: Visitor): Values {
  const given = new Map(Object.entries(secrets).map(([name, value]) => [secretName(name), value]));
  const wanted = Object.values(headers).flatMap(placeholdersIn).filter(isSecretName);
  return new Map([...values, ...wanted.map((name) => [name, given.get(name)] as const)]);
}

function missingIn(template: object | undefined, values: Values): string[] {
  return placeholdersIn(JSON.stringify(template ?? {}))
    .filter((name) => values.has(name) && !values.get(name))
    .map((name) => `{{${name}}}`);
}

function withArguments<Entry extends ToolPolicy>(entry: Entry, values: Values): Entry {
  return { ...entry, fixedArguments: mapStrings(entry.fixedArguments, (text) => fill(text, values)) };
}

function withHeaders<Part extends Endpoint>(endpoint: Part, open: Values, visitor: Visitor): Part {
  const values = withSecrets(open, endpoint, visitor);
  const used = Object.values(endpoint.headers).flatMap(placeholdersIn);
  if (!used.some((name) => values.has(name))) return endpoint;
  const headers = mapStrings(endpoint.headers, (text) =>
    fill(text, values, asHeaderText).replace(/^Bearer Bearer /i, 'Bearer '),
  );
  const secrets = used.filter(isSecretName).map((name) => values.get(name)?.replace(/^Bearer /i, '') ?? '');
  return { ...endpoint, headers, personal: { secrets: [...secretsOfEndpoint(endpoint), ...secrets] } };
}

/** A header holds one line of ASCII, so a name such as José is percent-encoded. */
function asHeaderText(value: string): string {
  return value.replace(/[^ -~]+/g, (run) =>
    Buffer.from(run).toString('hex').toUpperCase().replace(/../g, '%$&'),
  );
}
