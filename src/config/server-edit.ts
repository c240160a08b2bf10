import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, realpath, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { lock } from 'proper-lockfile';
import type { Document } from 'yaml';
import { CompereError, messageOf } from '../base/errors.ts';
import type { JsonObject } from '../base/json.ts';
import { Field } from './field.ts';
import { configFile, fileSource, ofKind, readText, type Surroundings } from './files.ts';
import { ConfigFile, DEFAULT_PROFILE, findProfile, noSuchProfile, Profile } from './profiles.ts';
import { readServer, Server } from './servers.ts';
import { readYaml } from './yaml.ts';
import { appendItem, removeItem } from './yaml-edit.ts';

export interface Target {
  config?: string;
  profile?: string;
}

/** A profile's MCP servers as written: unchecked, so that a broken one can be listed and removed. */
export interface ServerList {
  file: string;
  profile: string;
  /** Undefined if the profile has no `tools`. */
  entries: Field[] | undefined;
}

interface OpenList extends ServerList {
  text: string;
  document: Document;
  root: Field;
  /** The keys that lead to the list, as this file spells them. */
  path: string[];
}

export function listServers(target: Target, around: Surroundings): Promise<ServerList> {
  return open(target, around);
}

export function nameOf(entry: Field): string | undefined {
  const name = Server.peek(entry, 'name')?.[1].value;
  return name == null ? undefined : String(name).replaceAll('/', '-');
}

/** Makes the file and the profile if need be. Returns the list as it was before. */
export async function addServer(
  target: Target,
  entry: JsonObject,
  around: Surroundings,
): Promise<ServerList> {
  const name = await checkEntry(entry, around);
  return edit(target, around, 'create', (list) => {
    const namesake = list.entries?.find((other) => name !== undefined && nameOf(other) === name);
    if (namesake)
      throw namesake.error(`is already called "${name}".`, 'Remove it first, or choose another name.');
    const entries = [...(list.entries ?? []).map(({ value }) => value), entry];
    return { text: appendItem(list.text, list.document, list.path, entry), entries };
  });
}

/** `which` is a name, or else a place in the list, counted from 1. Returns the list as it was before. */
export function removeServer(target: Target, which: string, around: Surroundings): Promise<ServerList> {
  return edit(target, around, undefined, ({ entries = [], ...list }) => {
    const entry = entries.find((other) => nameOf(other) === which) ?? entries[Number(which) - 1];
    if (!entry) {
      const remedy = 'Give a name or a number from `compere mcp list`.';
      throw list.root.error(`has no server "${which}" in the profile "${list.profile}".`, remedy);
    }
    return {
      text: removeItem(list.text, list.document, list.path, entries.indexOf(entry)),
      entries: entries.filter((other) => other !== entry).map(({ value }) => value),
    };
  });
}

/** Reads the entry as a later start will, and returns its name. Its variables need not be set yet. */
async function checkEntry(entry: JsonObject, around: Surroundings): Promise<string | undefined> {
  const variables = { ...around.env };
  for (const [reference, name = ''] of JSON.stringify(entry).matchAll(/(?<!\$)\$\{(?:env:)?([A-Z_]\w*)\}/g)) {
    if (variables[name] !== undefined) continue;
    around.warn(`${name} is not set. Set it before you use this profile.`);
    variables[name] = String(entry.url).startsWith(reference) ? 'http://unset.invalid' : '1';
  }
  const source = {
    label: 'The new server',
    origin: 'operator' as const,
    folder: around.cwd,
    warn: around.warn,
    variables,
  };
  return (await readServer(Field.root(entry, source))).name;
}

async function open(target: Target, around: Surroundings, mode?: 'create'): Promise<OpenList> {
  const file = configFile(target.config, around);
  const mayBeMissing = mode === 'create' || target.config === undefined;
  const text = mayBeMissing && !existsSync(file) ? '' : await readText(file);
  const { root, document } = readYaml(text, fileSource(file, around));

  const wanted = target.profile ?? DEFAULT_PROFILE;
  const profiles = ConfigFile.read(ofKind('--config', root)).interactive_profiles;
  const [profile = wanted, settings] = findProfile(profiles, wanted) ?? [];
  if (!settings && wanted !== DEFAULT_PROFILE && mode !== 'create')
    throw noSuchProfile(root, profiles, wanted);
  const [listKey = 'tools', list] = (settings && Profile.peek(settings, 'tools')) ?? [];
  const path = [
    ConfigFile.peek(root, 'interactive_profiles')?.[0] ?? 'interactive_profiles',
    profile,
    listKey,
  ];
  return {
    file,
    profile,
    entries: list?.value == null ? undefined : list.items(),
    text,
    document,
    root,
    path,
  };
}

async function edit(
  target: Target,
  around: Surroundings,
  mode: 'create' | undefined,
  change: (list: OpenList) => { text: string; entries: unknown[] },
): Promise<ServerList> {
  // A trial first, so that a mistake makes no folder and takes no lock.
  change(await open(target, around, mode));
  const named = configFile(target.config, around);
  try {
    await mkdir(dirname(named), { recursive: true, mode: 0o700 });
    const file = existsSync(named) ? await realpath(named) : named;
    const release = await lock(file, {
      realpath: false,
      retries: { retries: 75, minTimeout: 50, maxTimeout: 200 },
    });
    try {
      const list = await open(target, around, mode);
      const { text, entries } = change(list);
      checkOutcome(list, text, entries);
      await replaceFile(file, text);
      return list;
    } finally {
      await release();
    }
  } catch (error) {
    if (error instanceof CompereError) throw error;
    throw new CompereError('failed', `${named} could not be changed (${messageOf(error)}).`, {
      remedy: 'Check that you may write to its folder.',
    });
  }
}

/** The new text must mean the old file with this one list changed. Anchors and aliases can defeat that. */
function checkOutcome({ root, path }: OpenList, text: string, entries: unknown[]): void {
  const plain = (value: unknown) => JSON.parse(JSON.stringify(value));
  const withList = (value: unknown, [key, ...rest]: string[]): unknown =>
    key === undefined ? entries : { ...Object(value), [key]: withList(Object(value)[key], rest) };
  let cause: unknown;
  try {
    if (isDeepStrictEqual(plain(readYaml(text, root.source).root.value), plain(withList(root.value, path))))
      return;
  } catch (error) {
    cause = error;
  }
  throw new CompereError(
    'usage',
    `${root.source.label} was left as it is: this edit would change more than the one list.`,
    {
      remedy:
        'Edit it by hand. The usual reason is that profiles share settings through an anchor (&) or alias (*).',
      cause,
    },
  );
}

async function replaceFile(file: string, text: string): Promise<void> {
  const draft = `${file}.${randomUUID()}.tmp`;
  try {
    await writeFile(draft, text, { mode: 0o600, flush: true });
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}
