import { z } from 'zod';
import { isObject, type JsonObject } from '../base/json.ts';
import type { Field } from './field.ts';
import { flagSource, readText, type Surroundings } from './files.ts';
import { resolvePath } from './home.ts';
import { readJson } from './json.ts';
import { keys, nested } from './keys.ts';
import { text, texts } from './values.ts';
import { readYaml } from './yaml.ts';

const NO_TOOL = /^(none|false|no)$/i;

const Case = keys(
  {
    name: text,
    say: z.union([text, texts], 'what the user says, or a list of turns'),
    tool: text,
    arguments: nested(z.record(z.string(), z.unknown())),
  },
  { aliases: { user: 'say', args: 'arguments' }, strict: true },
);
const CaseFile = keys({ cases: nested(z.array(Case.schema)) }, { strict: true });

export interface EvalCase {
  name: string;
  /** Only the reply to the last is judged. */
  turns: string[];
  /** As it was written, with or without its server. Undefined expects no tool. */
  tool: Field<string> | undefined;
  arguments: JsonObject;
}

export async function loadCases(path: string, around: Surroundings): Promise<EvalCase[]> {
  const file = resolvePath(around.cwd, path);
  const [typed, source] = [await readText(file), flagSource(file, around)];
  const root = /\.jsonc?$/i.test(file) ? readJson(typed, source) : readYaml(typed, source).root;
  if (typeof root.value === 'string') {
    throw root.error(
      'is plain text or a table, not a list of cases.',
      'Write each as - { say: ..., tool: ... }',
    );
  }
  const cases = (Array.isArray(root.value) ? root : CaseFile.read(root).cases)?.items().map(readCase) ?? [];
  if (cases.length === 0) throw root.error('has no cases.', 'List some, each with "say" and "tool".');
  return cases;
}

function readCase(field: Field): EvalCase {
  const values = Case.read(field);
  const turns = [values.say ?? []].flat().filter((turn) => turn.trim());
  const last = turns.at(-1);
  if (last === undefined) throw field.error('has no "say".', 'Give it the words that the user says.');
  const tool = values.tool && !NO_TOOL.test(values.tool) ? values.at('tool').holding(values.tool) : undefined;
  if (values.arguments && !tool)
    throw field.error('has arguments but no tool.', 'Name the tool, or remove them.');
  return {
    name: values.name ?? last,
    turns,
    tool,
    arguments: values.arguments ? argumentsIn(values.arguments) : {},
  };
}

function argumentsIn(field: Field): JsonObject {
  return Object.fromEntries(field.entries().map(([key, child]) => [key, asWritten(child)]));
}

/** As a number, the postcode 01234 would lose its zero and the version 1.10 its last digit. */
function asWritten(field: Field): unknown {
  const { value, source, path } = field;
  if (Array.isArray(value)) return field.items().map(asWritten);
  if (isObject(value)) return argumentsIn(field);
  const typed = typeof value === 'number' ? source.spelling?.(path) : undefined;
  return typed === undefined || typed === String(value) ? value : typed;
}
