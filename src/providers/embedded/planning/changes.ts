import { posix } from 'node:path';
import { isObject, type JsonObject } from '../../../base/json.ts';
import type { Evidence } from '../evidence/evidence.ts';
import type { Step } from '../evidence/facts.ts';
import { textsIn, Vocabulary } from '../evidence/words.ts';
import { fieldsOf } from '../grammar/shape.ts';
import { type ListedTool, requiredOf, verbOf } from '../prompt/tool-list.ts';

const REPLACES = /overwrit|replac/i;
const REMOVING = new Set(['delete', 'remove']);

/** The tools that read what this one changes. They need only its first field, such as a file's path. */
export function readersOf(tool: ListedTool, tools: readonly ListedTool[]): ListedTool[] {
  const [key, ...others] = requiredOf(tool);
  if (tool.readOnly || others.length === 0) return [];
  return tools.filter(
    (other) =>
      other.readOnly &&
      other.server === tool.server &&
      verbOf(other) === 'read' &&
      requiredOf(other).join() === key,
  );
}

/** The tool with only the field that says what it changes. */
export function withKeyOnly(tool: ListedTool): ListedTool {
  return {
    ...tool,
    shape: {
      kind: 'object',
      fields: fieldsOf(tool.shape)
        .filter(({ required }) => required)
        .slice(0, 1),
    },
  };
}

/** The lines of what was read that the call would drop or alter, by an edit or by writing over all of it. */
export function linesLost(tool: ListedTool, values: JsonObject, read: Step): string[] {
  const lines = read.ok ? read.text.split('\n') : [];
  return editsOf(tool, values, read).flatMap(([before, after]) => {
    const kept = new Vocabulary([after]);
    const lost = before.split('\n').filter((part) => !kept.holds(part));
    return lost.map((part) => lines.find((line) => line.includes(part)) ?? part);
  });
}

/** Such a call succeeds, and the model then says that it did what was asked. */
export function changesNothing(
  tool: ListedTool,
  values: JsonObject,
  read: Step | undefined,
  { steps }: Evidence,
): boolean {
  if (verbOf(tool) === 'create') {
    const found = steps.filter(({ ok, acted }) => ok && !acted).map(({ text }) => text);
    return found.length > 0 && new Vocabulary(found).holds(textsIn(values).join('\n'));
  }
  const edits = read ? editsOf(tool, values, read) : [];
  return edits.length > 0 && edits.every(([before, after]) => before.trim() === after.trim());
}

function editsOf(tool: ListedTool, values: JsonObject, read: Step): [before: string, after: string][] {
  const edits = editsIn(values);
  if (edits.length > 0 || !read.ok || !REPLACES.test(tool.description)) return edits;
  const contents = requiredOf(tool)
    .slice(1)
    .flatMap((name) => textsIn(values[name]));
  return [[read.text, contents.join('\n')]];
}

/** Some servers report success for removing what was never there, so it must have been seen on that server. */
export function removesUnseen(
  tool: ListedTool,
  values: JsonObject,
  tools: readonly ListedTool[],
  { earlierSteps, steps }: Evidence,
): boolean {
  const isLook = (name: string) =>
    tools.some((other) => other.name === name && other.readOnly && other.server === tool.server);
  const looks = [...earlierSteps, ...steps].filter((step) => step.ok && isLook(step.tool));
  if (looks.length === 0 || !REMOVING.has(verbOf(tool) ?? '')) return false;
  const names = requiredOf(tool).flatMap((name) => textsIn(values[name]));
  const listsNothing = JSON.stringify(values).includes('[]');
  return listsNothing || !names.every((text) => looks.some((look) => shows(look, text)));
}

/** In JSON it must be a whole value: "Lives in Leeds" shows no entity called "Leeds". */
function shows({ text }: Step, name: string): boolean {
  return /^\s*[[{]\s*["{]/.test(text) && Number.isNaN(Number(name))
    ? text.includes(JSON.stringify(name))
    : text.includes(posix.basename(name));
}

/** Pairs such as `oldText` and `newText`. */
function editsIn(value: unknown): [before: string, after: string][] {
  if (Array.isArray(value)) return value.flatMap(editsIn);
  if (!isObject(value)) return [];
  const [before, after] = ['old', 'new'].map(
    (age) => Object.entries(value).find(([key]) => key.startsWith(age))?.[1],
  );
  return typeof before === 'string'
    ? [[before, textsIn(after).join('\n')]]
    : Object.values(value).flatMap(editsIn);
}
