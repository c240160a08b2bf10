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

/** Whether the call drops any line of what was read, by writing over all of it or by an edit. */
export function dropsLines(tool: ListedTool, values: JsonObject, read: Step): boolean {
  const edits = editsIn(values);
  if (edits.length === 0 && read.ok && REPLACES.test(tool.description))
    edits.push([read.text, textsIn(values).join('\n')]);
  return edits.some(([before, after]) => !new Vocabulary([after]).holds(before));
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

export function editsNothing(values: JsonObject): boolean {
  const edits = editsIn(values);
  return edits.length > 0 && edits.every(([before, after]) => before === after);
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
