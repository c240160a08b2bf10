import { posix } from 'node:path';
import type { JsonObject } from '../../../base/json.ts';
import type { Evidence } from '../evidence/evidence.ts';
import type { Step } from '../evidence/facts.ts';
import { subjectTerms } from '../evidence/words.ts';
import { type ListedTool, requiredOf, verbOf } from '../prompt/tool-list.ts';

/** Such as "[DIR] photos". */
const ENTRY = /^(?:\[(\w+)\] )?(.+)$/;

export interface Entry {
  name: string;
  /** The call that lists or reads it. */
  tool: ListedTool;
  values: JsonObject;
}

/** The calls that show what a server holds. A search comes first, as its result is short. */
export function waysInto(tools: readonly ListedTool[]): { tool: ListedTool; values?: JsonObject }[] {
  const find = (verbs: string[], field: string) =>
    tools.find(
      (tool) => tool.readOnly && verbs.includes(verbOf(tool) ?? '') && requiredOf(tool).join() === field,
    );
  const folder = find(['list'], 'path');
  if (folder) return [{ tool: folder, values: { path: '.' } }, { tool: folder }];
  const whole = find(['read'], '') ?? find(['list'], '');
  return [find(['search', 'find'], 'query'), whole].flatMap((tool) => (tool ? { tool } : []));
}

/** What a step found, if it listed a folder whose entries can be opened. */
export function entriesOf(
  { tool: name, ok, text, arguments: { path } }: Step,
  tools: readonly ListedTool[],
): Entry[] {
  const lister = tools.find((tool) => tool.name === name && verbOf(tool) === 'list');
  const reader = lister && fileReader(lister, tools);
  if (!ok || !lister || !reader || typeof path !== 'string') return [];
  return text.split('\n').flatMap((line) => {
    const [, kind, entry] = ENTRY.exec(line.trim()) ?? [];
    if (!entry) return [];
    const isFolder = kind ? kind === 'DIR' : !posix.extname(entry);
    return { name: entry, tool: isFolder ? lister : reader, values: { path: posix.join(path, entry) } };
  });
}

/** Whether the call names a file that nobody has named and no listing has shown. */
export function guessesPath({ path }: JsonObject, { known }: Evidence): boolean {
  return typeof path === 'string' && subjectTerms(path).length > 0 && !known.quotes(posix.basename(path));
}

/** The tool that reads the file, if the call would list a file as if it were a folder. */
export function readerInstead(
  tool: ListedTool,
  { path }: JsonObject,
  tools: readonly ListedTool[],
): ListedTool | undefined {
  return verbOf(tool) === 'list' && typeof path === 'string' && posix.extname(path)
    ? fileReader(tool, tools)
    : undefined;
}

function fileReader({ server }: ListedTool, tools: readonly ListedTool[]): ListedTool | undefined {
  return tools.find(
    (tool) =>
      tool.server === server &&
      tool.readOnly &&
      verbOf(tool) === 'read' &&
      requiredOf(tool).join() === 'path',
  );
}
