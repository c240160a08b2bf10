import { z } from 'zod';
import type { JsonObject } from '../base/json.ts';
import type { Field } from './field.ts';
import { flagSource, readText, type Surroundings } from './files.ts';
import { resolvePath } from './home.ts';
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
  const { root } = readYaml(await readText(file), flagSource(file, around));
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
  const args = Object.fromEntries(values.arguments?.entries().map(([key, { value }]) => [key, value]) ?? []);
  return { name: values.name ?? last, turns, tool, arguments: args };
}
