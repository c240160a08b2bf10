import { parseEnv } from 'node:util';
import { z } from 'zod';
import type { HttpTransport, OAuthSettings, ServerEntry, StdioTransport } from './agent.ts';
import type { Field } from './field.ts';
import { readText } from './files.ts';
import { resolvePath } from './home.ts';
import { keys, nested, type Values } from './keys.ts';
import { warnOfMisplaced } from './placeholders.ts';
import { isEnabled, readEndpoint, readPolicy, TOOL_ALIASES, TOOL_KEYS } from './tool-entry.ts';
import { oneOf, text, texts, textsByName, webUrl, yesOrNo } from './values.ts';

const OAuth = keys(
  {
    grant: oneOf('authorization_code', 'client_credentials').describe('Default authorization_code.'),
    client_id: text.describe('A client that is already registered.'),
    client_secret: text.describe("That client's secret."),
    client_metadata_url: webUrl.describe('The URL of a Client ID Metadata Document.'),
    scope: text.describe('The scopes to ask for, with spaces between them.'),
  },
  { strict: true, aliases: { clientId: 'client_id', clientSecret: 'client_secret' } },
);

const SERVER_KEYS = {
  name: text.describe("The namespace of its tools. Default: the server's own name."),
  ...TOOL_KEYS,
  oauth: nested(OAuth.schema.describe('How to sign in, where the defaults will not do.')),
  command: text.describe('The program to run as a stdio server.'),
  args: texts.describe("The program's arguments."),
  env: textsByName.describe('Environment variables for the program.'),
  envFile: text.describe('A .env file with more of them.'),
  cwd: text.describe('The folder to run the program in.'),
  shared: yesOrNo.describe('Lets all conversations use one session or process.'),
  legacy: yesOrNo.describe('Skips the probe for the 2026 protocol, for a server that it upsets.'),
};

const NARROWING_KEYS = ['name', 'allowed_tools', 'require_approval', 'timeout', 'show_data', 'disabled'];
const STRICTNESS = ['never', 'sometimes', 'always'];

export const Server = keys(SERVER_KEYS, {
  strict: true,
  aliases: { ...TOOL_ALIASES, server_url: 'url', serverUrl: 'url', server_label: 'name' },
  // The transport is found by asking the server. No key here is a restriction, so none is unsafe to drop.
  ignored: [
    ...['type', 'transport', 'transportType', 'description', 'server_description'],
    ...['gallery', 'version', 'dev', 'autoApprove', 'alwaysAllow'],
  ],
});

type ServerValues = Values<typeof SERVER_KEYS>;

/** A list of entries, as in `--tools`, a profile or `mcp_servers`. */
export function readServers(list: Field): Promise<Field<ServerEntry>[]> {
  return readEach(list.items().map((entry) => [undefined, entry]));
}

const serversByName = z.record(z.string(), Server.schema).describe('MCP servers, by name.');
export const ServerFileSchema = z
  .looseObject({ mcpServers: serversByName, servers: serversByName })
  .partial();

/** The file of Claude Desktop, Cursor or VS Code. Whatever else it holds is that program's business. */
export function readServerFile(root: Field): Promise<Field<ServerEntry>[]> {
  const groups = root.entries().filter(([key]) => Object.hasOwn(ServerFileSchema.shape, key));
  if (groups.length === 0) {
    throw root.error('has neither "mcpServers" nor "servers".', 'Put the servers under one of those keys.');
  }
  return readEach(groups.flatMap(([, group]) => group.entries()));
}

async function readEach(entries: [string | undefined, Field][]): Promise<Field<ServerEntry>[]> {
  const servers: Field<ServerEntry>[] = [];
  for (const [name, entry] of entries) {
    if (isEnabled(entry)) servers.push(entry.holding(await readServer(entry, name)));
  }
  return servers;
}

export async function readServer(entry: Field, nameInFile?: string): Promise<ServerEntry> {
  if (typeof entry.value === 'string') {
    throw entry.error(
      'is plain text, not a server entry.',
      'Write {"url": "..."} in JSON, or url: ... in YAML.',
    );
  }
  const values = Server.read(entry);
  if (entry.source.servers && values.name && !values.url && !values.command) return readReference(values);
  return {
    // A slash is what parts the server from the tool.
    name: (nameInFile ?? values.name)?.replaceAll('/', '-'),
    ...readPolicy(values),
    shared: values.shared ?? false,
    legacy: values.legacy ?? false,
    transport: await readTransport(entry, values),
  };
}

/** A request may use one of the operator's servers, and narrow it, but not change how it is run or reached. */
function readReference(values: ServerValues): ServerEntry {
  const field = values.at('name');
  const { servers = [] } = field.source;
  const defined = servers.find(({ name }) => name === values.name);
  if (!defined) {
    const known = servers.length > 0 ? `name one of ${servers.map(({ name }) => name).join(', ')}` : '';
    throw field.error(
      "is not a server in the operator's config.",
      `Add its "url", or ${known || 'define it there with `compere mcp add`'}.`,
    );
  }
  const fixed = (Object.keys(SERVER_KEYS) as (keyof typeof SERVER_KEYS)[]).find(
    (key) => values[key] !== undefined && !NARROWING_KEYS.includes(key),
  );
  if (fixed) throw values.at(fixed).error("cannot be set on one of the operator's servers.", 'Remove it.');

  const { allowedTools: asked = defined.allowedTools } = readPolicy(values);
  const { require_approval: approval = defined.approval, timeout = defined.timeout } = values;
  const offered = new Set(defined.allowedTools ?? asked);
  const isLaxer = STRICTNESS.indexOf(approval) < STRICTNESS.indexOf(defined.approval);
  const overreach = {
    allowed_tools: asked?.some((tool) => !offered.has(tool)),
    require_approval: isLaxer,
    timeout: timeout > defined.timeout,
    show_data: values.show_data && !defined.showData,
  };
  for (const key of ['allowed_tools', 'require_approval', 'timeout', 'show_data'] as const) {
    if (overreach[key])
      values.at(key).warn("allows more than the operator's config does, and is held to that.");
  }
  return {
    ...defined,
    allowedTools: asked?.filter((tool) => offered.has(tool)),
    approval: isLaxer ? defined.approval : approval,
    timeout: Math.min(timeout, defined.timeout),
    showData: values.show_data === false ? false : defined.showData,
  };
}

async function readTransport(entry: Field, values: ServerValues): Promise<StdioTransport | HttpTransport> {
  const refuseAny = (misfits: (keyof typeof SERVER_KEYS)[], kind: string, remedy: string) => {
    // Editors write an empty `env` or `args` into every entry.
    const misfit = misfits.find((key) => Object.keys(values[key] ?? {}).length > 0);
    if (misfit) throw values.at(misfit).error(`does not go with "${kind}".`, remedy);
  };
  if (values.command) {
    refuseAny(['url'], 'command', 'Keep one: a server is either run here or reached at a URL.');
    refuseAny(
      ['authToken', 'api_key', 'headers', 'oauth'],
      'command',
      'Pass credentials to a program in "env".',
    );
    return readStdio(values.command, values);
  }
  if (values.url) {
    refuseAny(['args', 'env', 'envFile', 'cwd'], 'url', 'Remove it. Pass credentials to a URL in "headers".');
    return {
      kind: 'http',
      ...readEndpoint(values.url, values),
      oauth: values.oauth && readOAuth(values.oauth),
    };
  }
  throw entry.error(
    'has neither "url" nor "command".',
    'Add the URL of the server, or the command that runs it.',
  );
}

async function readStdio(command: string, values: ServerValues): Promise<StdioTransport> {
  const { origin, folder } = values.at('command').source;
  if (origin !== 'operator') {
    throw values
      .at('command')
      .error(
        'cannot be given over the network.',
        "Use a URL, or put the server in the operator's config.yml and give only its name.",
      );
  }
  for (const key of ['args', 'env'] as const) {
    if (/\{\{\s*(visitor|secrets)\./.test(JSON.stringify(values[key] ?? '')))
      warnOfMisplaced(values.at(key), 'nothing');
  }
  const fromFile = values.envFile && parseEnv(await readText(resolvePath(folder, values.envFile)));
  return {
    kind: 'stdio',
    command: command.startsWith('~') ? resolvePath(folder, command) : command,
    args: values.args ?? [],
    env: Object.assign({}, fromFile, values.env),
    cwd: resolvePath(folder, values.cwd ?? '.'),
  };
}

function readOAuth(field: Field): OAuthSettings {
  const values = OAuth.read(field);
  const grant = values.grant ?? 'authorization_code';
  if (grant === 'client_credentials' && !(values.client_id && values.client_secret)) {
    throw field.error('lacks what client_credentials needs.', 'Add both "client_id" and "client_secret".');
  }
  return {
    grant,
    clientId: values.client_id,
    clientSecret: values.client_secret,
    clientMetadataUrl: values.client_metadata_url,
    scope: values.scope,
  };
}
