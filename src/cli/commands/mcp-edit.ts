import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { usageError } from '../../base/errors.ts';
import type { JsonObject } from '../../base/json.ts';
import type { Field } from '../../config/field.ts';
import type { Surroundings } from '../../config/files.ts';
import { discreet, secretsOf } from '../../config/secrets.ts';
import * as serverList from '../../config/server-edit.ts';
import { Server } from '../../config/servers.ts';
import { type OutputOptions, print, printNote, printWarning, table } from '../output.ts';

type EditOptions = serverList.Target & OutputOptions;

interface AddOptions extends EditOptions {
  header?: string[];
  env?: string[];
  authToken?: string;
  allowedTools?: string;
  requireApproval?: string;
  timeout?: string;
  shared?: boolean;
}

/** A scheme, a host and port whose scheme was forgotten, or a variable that is named as a URL. */
const MEANT_AS_URL = /^(\w+:\/\/|[\w.-]+:\d+(\/|$)|\$\{\w*URL\})/;

const surroundings = (): Surroundings => ({ env: process.env, cwd: process.cwd(), warn: printWarning });

export async function addServer(
  name: string,
  target: string,
  args: string[],
  options: AddOptions,
): Promise<void> {
  if (!name.trim())
    throw usageError('The name of the server is blank.', 'Give it a short name, such as files.');
  const { timeout } = options;
  const entry = withoutUndefined({
    name,
    ...(MEANT_AS_URL.test(target) ? { url: target } : { command: target }),
    args: args.length > 0 ? args : undefined,
    // The entry must work wherever Compere is later started.
    cwd: [target, ...args].some(isRelativePath) && !MEANT_AS_URL.test(target) ? process.cwd() : undefined,
    env: pairs('--env', options.env, /^([^=]+)=(.*)$/s, 'NAME=value'),
    authToken: options.authToken,
    headers: pairs('--header', options.header, /^([^:]+):\s*(.*)$/s, '"Name: value"'),
    allowed_tools: options.allowedTools
      ?.split(',')
      .map((tool) => tool.trim())
      .filter(Boolean),
    require_approval: options.requireApproval,
    timeout: timeout && Number.isFinite(Number(timeout)) ? Number(timeout) : timeout,
    shared: options.shared,
  });
  const { file, profile, entries } = await serverList.addServer(options, entry, surroundings());
  print(options, { added: name, profile, file }, `Added ${name} to the profile "${profile}" in ${file}.`);
  if (!entries && !options.json)
    printNote('A profile with servers of its own does not run the demo servers.');
}

export async function removeServer(name: string, options: EditOptions): Promise<void> {
  const { file, profile } = await serverList.removeServer(options, name, surroundings());
  print(
    options,
    { removed: name, profile, file },
    `Removed ${name} from the profile "${profile}" in ${file}.`,
  );
}

export async function listServers(options: EditOptions): Promise<void> {
  const { profile, entries = [] } = await serverList.listServers(options, surroundings());
  const servers = entries.map(describe);
  const rows = servers.map((server, index) => [
    String(index + 1),
    `${server.name ?? '-'}${server.disabled ? ' (disabled)' : ''}`,
    server.url ?? [server.command, ...(server.args ?? [])].join(' '),
    server.require_approval,
    server.allowed_tools ? server.allowed_tools.join(', ') || 'none' : 'all',
  ]);
  const none = `The profile "${profile}" lists no servers. Add one with \`compere mcp add\`.`;
  print(
    options,
    servers,
    rows.length > 0 ? table([['#', 'NAME', 'SERVER', 'APPROVAL', 'TOOLS'], ...rows]) : none,
  );
}

/** An entry as written, with its variables unexpanded. Credentials are left out or hidden. */
function describe(entry: Field) {
  const value = (key: Parameters<typeof Server.peek>[1]) => Server.peek(entry, key)?.[1].value ?? undefined;
  const text = (written: unknown) => (written === undefined ? undefined : String(written));
  const texts = (written: unknown) => (Array.isArray(written) ? written.map(String) : undefined);
  const [url, command, args] = [text(value('url')), text(value('command')), texts(value('args'))];

  const words = [url ?? '', ...(args ?? [])];
  const secrets = secretsOf({ transport: { kind: 'stdio', command: '', args: words, env: {}, cwd: '' } });
  const hide = (word: string) =>
    secrets
      .filter((secret) => !/^\$\{[^{}-]*\}$/.test(secret))
      .reduce((rest, secret) => rest.replaceAll(secret, '***'), discreet(word));
  return {
    name: serverList.nameOf(entry),
    url: url && hide(url),
    command,
    args: args?.map(hide),
    require_approval: text(value('require_approval')) ?? 'sometimes',
    allowed_tools: texts(value('allowed_tools')),
    disabled: text(value('disabled')) === 'true',
  };
}

function pairs(
  flag: string,
  typed: string[] | undefined,
  pattern: RegExp,
  form: string,
): JsonObject | undefined {
  const split = typed?.map((pair) => {
    const [, name, value] = pattern.exec(pair) ?? [];
    if (!name) throw usageError(`One ${flag} is not a name and a value.`, `Write ${flag} ${form}.`);
    return [name.trim(), value];
  });
  return split && Object.fromEntries(split);
}

function isRelativePath(argument: string): boolean {
  const path = argument.replace(/^--[\w-]+=/, '');
  return !isAbsolute(path) && (/^\.\.?[/\\]/.test(path) || existsSync(path));
}

function withoutUndefined(values: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined));
}
