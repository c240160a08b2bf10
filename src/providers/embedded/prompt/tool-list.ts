import { inWords } from '../../../base/words.ts';
import type { OfferedTool } from '../../../reasoning/model.ts';
import { argumentShape, type Field, fieldsOf, type Shape } from '../grammar/shape.ts';
import { OWN_CHOICES } from './turns.ts';

export interface ListedTool {
  name: string;
  /** What the model calls it: no spaces, and no server unless that is needed to tell it from another. */
  label: string;
  server: string;
  /** The first word of its name, after the server's if it begins with that. */
  verb: string;
  description: string;
  shape: Shape;
  readOnly: boolean;
}

export type Detail = 'full' | 'brief';

const MAX_DESCRIPTION = { full: 300, brief: 100 };
const MAX_FIELD_DESCRIPTION = 80;
const MAX_CHOICES_SHOWN = 60;

export function listTools(tools: readonly OfferedTool[]): ListedTool[] {
  const bare = (name: string) => name.slice(name.indexOf('/') + 1);
  const taken = new Set(Object.keys(OWN_CHOICES));
  return tools.map(({ name, description, inputSchema, readOnly = false }) => {
    const shared =
      Object.hasOwn(OWN_CHOICES, bare(name)) ||
      tools.some((other) => other.name !== name && bare(other.name) === bare(name));
    let label = (shared ? name : bare(name)).replace(/[^\w.-]/g, '_');
    while (!label || taken.has(label)) label += '_';
    taken.add(label);
    const server = name.slice(0, Math.max(name.indexOf('/'), 0));
    return {
      name,
      label,
      server,
      verb:
        inWords(bare(name))
          .split(' ')
          .find((word) => word !== server) ?? '',
      description,
      shape: argumentShape(inputSchema),
      readOnly,
    };
  });
}

export function summaryOf({ description }: ListedTool): string {
  return oneLine(firstSentence(description), MAX_DESCRIPTION.brief);
}

export function requiredOf({ shape }: ListedTool): string[] {
  return fieldsOf(shape).flatMap(({ name, required }) => (required ? name : []));
}

/** The tool that reads what this one changes. It needs only this one's first field, such as a file's path. */
export function readerFor(tool: ListedTool, tools: readonly ListedTool[]): ListedTool | undefined {
  const [key, ...others] = requiredOf(tool);
  if (tool.readOnly || others.length === 0) return undefined;
  return tools.find(
    (other) =>
      other.readOnly &&
      other.server === tool.server &&
      other.verb === 'read' &&
      requiredOf(other).join() === key,
  );
}

/** Whether it writes over all of a thing, and not a part. */
export function replacesAll(tool: ListedTool): boolean {
  return /overwrit|replac/i.test(summaryOf(tool));
}

/** The tools' lines, under the names of their servers if there are several. */
export function toolList(tools: readonly ListedTool[], detail: Detail): string[] {
  const hasSeveral = tools.some(({ server }) => server !== tools[0]?.server);
  return tools.flatMap((tool, at) => [
    ...(hasSeveral && tool.server !== tools[at - 1]?.server ? [`${tool.server || 'other'}:`] : []),
    signature(tool, detail),
  ]);
}

/** One line, such as `- book(seats: integer, note?: string): Book seats.` It takes a third of the tokens of JSON Schema. */
export function signature({ label, description, shape }: ListedTool, detail: Detail): string {
  const parameters = shape.kind === 'object' ? fieldList(shape.fields, detail) : typeOf(shape, detail);
  const summary = detail === 'full' ? description : firstSentence(description);
  return `- ${label}(${parameters}): ${oneLine(summary, MAX_DESCRIPTION[detail])}`;
}

function fieldList(fields: Field[], detail: Detail): string {
  return fields
    .map(({ name, required, shape, description }) => {
      if (detail === 'brief' && !required) return `${name}?`;
      // The description of a list seldom says more than its name.
      const isTold = description && (detail === 'full' || shape.kind !== 'array');
      const hint = isTold ? ` (${oneLine(description, MAX_FIELD_DESCRIPTION)})` : '';
      return `${name}${required ? '' : '?'}: ${typeOf(shape, detail)}${hint}`;
    })
    .join(', ');
}

function typeOf(shape: Shape, detail: Detail): string {
  switch (shape.kind) {
    case 'number':
      return shape.integer ? 'integer' : 'number';
    case 'choice': {
      const shown = shape.values.slice(0, MAX_CHOICES_SHOWN).map((value) => JSON.stringify(value));
      return shown.join('|') + (shape.values.length > shown.length ? '|...' : '');
    }
    case 'array':
      return `[${typeOf(shape.items, detail)}]`;
    case 'object':
      // The grammar supplies the names of the fields, so a brief list can do without them.
      return detail === 'full' ? `{${fieldList(shape.fields, detail)}}` : 'object';
    case 'map':
      return 'object';
    case 'union':
      return [...new Set(shape.options.map((option) => typeOf(option, detail)))].join('|');
    default:
      return shape.kind;
  }
}

function firstSentence(text: string): string {
  return text.trim().split(/(?<=[.!?])\s/, 1)[0] ?? '';
}

function oneLine(text: string, most: number): string {
  const line = text.trim().replace(/\s+/g, ' ');
  return line.length > most ? line.slice(0, most).replace(/ \S*$/, '') : line;
}
