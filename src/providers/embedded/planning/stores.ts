import { posix } from 'node:path';
import type { JsonObject } from '../../../base/json.ts';
import type { Step } from '../evidence/facts.ts';
import { numeralsIn, subjectTerms, Vocabulary } from '../evidence/words.ts';
import { type ListedTool, requiredOf } from '../prompt/tool-list.ts';

/** Such as "[DIR] photos". */
const ENTRY = /^(?:\[(\w+)\] )?(.+)$/;

export interface Folders {
  kind: 'folders';
  list: ListedTool;
  read: ListedTool;
}

export interface Records {
  kind: 'records';
  search: ListedTool;
  readAll: ListedTool | undefined;
}

/** How to see what a server holds, if its tools offer a way. */
export function storeOf(tools: readonly ListedTool[]): Folders | Records | undefined {
  const find = (verbs: string[], field: string) =>
    tools.find((tool) => tool.readOnly && verbs.includes(tool.verb) && requiredOf(tool).join() === field);
  const [list, read] = [find(['list'], 'path'), find(['read'], 'path')];
  if (list && read) return { kind: 'folders', list, read };
  const search = find(['search', 'find'], 'query');
  return search && { kind: 'records', search, readAll: find(['read'], '') ?? find(['list'], '') };
}

export interface Entry {
  name: string;
  path: string;
  isFolder: boolean;
}

export function isListing({ ok, readOnly, verb, arguments: { path } }: Step): boolean {
  return ok && readOnly && verb === 'list' && typeof path === 'string';
}

/** What the listings among these steps showed. */
export function entriesIn(steps: readonly Step[]): Entry[] {
  const entries = steps.filter(isListing).flatMap(({ text, arguments: { path } }) =>
    text.split('\n').flatMap((line) => {
      const [, mark, name] = ENTRY.exec(line.trim()) ?? [];
      if (!name || (!mark && name.includes(' '))) return [];
      return {
        name,
        path: posix.join(`${path}`, name),
        isFolder: mark ? mark === 'DIR' : !posix.extname(name),
      };
    }),
  );
  return [...new Map(entries.map((entry) => [entry.path, entry])).values()];
}

/** The entries whose names share the most words or numbers with the request, if any share one. */
export function namedBy(request: string, entries: readonly Entry[]): Entry[] {
  const asked = new Vocabulary([request, request.replace(/(?<=\w)-(?=\w)/g, '')]);
  const scores = entries.map(({ name }) => {
    const stem = posix.parse(name).name;
    const terms = subjectTerms(stem).filter((term) => asked.hasTerm(term));
    return terms.length + numeralsIn(stem).filter((numeral) => asked.hasNumeral(numeral)).length;
  });
  const best = Math.max(1, ...scores);
  return entries.filter((_, at) => scores[at] === best);
}

export function opening({ list, read }: Folders, { path, isFolder }: Entry) {
  return { tool: isFolder ? list : read, values: { path } };
}

/** The values, with a bare name given the path that a listing showed, and a file that goes into a folder given its name there. */
export function withFullPaths(values: JsonObject, entries: readonly Entry[]): JsonObject {
  const entryAt = (value: unknown) => entries.findLast(({ name }) => name === posix.basename(`${value}`));
  const full = { ...values };
  const key = ['path', 'source'].find((name) => typeof values[name] === 'string');
  if (!key) return values;
  const [only, ...others] = entries.filter(({ name }) => name === values[key]);
  if (only && others.length === 0) full[key] = only.path;
  const { destination } = values;
  if (typeof destination === 'string' && (destination.endsWith('/') || entryAt(destination)?.isFolder))
    full.destination = posix.join(destination, posix.basename(`${values[key]}`));
  return full;
}
