import { posix } from 'node:path';
import { isObject, type JsonObject } from '../../../base/json.ts';
import type { Evidence } from '../evidence/evidence.ts';
import type { Step } from '../evidence/facts.ts';
import { textsIn, Vocabulary } from '../evidence/words.ts';
import { storeOf } from '../planning/stores.ts';
import { type ListedTool, replacesAll, requiredOf } from '../prompt/tool-list.ts';

const REMOVING = new Set(['delete', 'remove']);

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
export function changesNothing(tool: ListedTool, values: JsonObject, read: Step): boolean {
  const edits = editsOf(tool, values, read);
  const addsNothing = new Vocabulary([read.text]).holds(edits.map(([, after]) => after).join('\n'));
  return edits.length > 0 && addsNothing && linesLost(tool, values, read).length === 0;
}

/** Whether the call would add to a record only what this turn's search found in it. */
export function addsKnown(
  tool: ListedTool,
  values: JsonObject,
  tools: readonly ListedTool[],
  { steps }: Evidence,
): boolean {
  const store = storeOf(tools.filter(({ server }) => server === tool.server));
  if (store?.kind !== 'records' || tool.verb !== 'add') return false;
  const found = steps.filter((step) => step.ok && step.tool === store.search.name);
  const texts = textsIn(values);
  return (
    texts.length > 1 && texts.every((text) => found.some((step) => step.text.includes(JSON.stringify(text))))
  );
}

function editsOf(tool: ListedTool, values: JsonObject, read: Step): [before: string, after: string][] {
  const edits = editsIn(values);
  if (edits.length > 0 || !read.ok || !replacesAll(tool)) return edits;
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
  if (looks.length === 0 || !REMOVING.has(tool.verb)) return false;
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
