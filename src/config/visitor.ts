import { z } from 'zod';
import type { Agent } from './agent.ts';
import type { Field } from './field.ts';
import { keys, nested, readValue } from './keys.ts';
import { languageTag, timeZone } from './values.ts';

/** Who a session is for. Only the operator's own server can say so. */
export interface Visitor {
  id?: string;
  name?: string;
  variables?: Record<string, string>;
  /** They go to tools' servers in headers, and nowhere else. */
  secrets?: Record<string, string>;
  language?: string;
  timeZone?: string;
}

const MOST_NAMES = 100;
const LONGEST = { identity: 200, variable: 10_000, secret: 8192 };

/** JSON rounds a long number, which would make one visitor's id into another's. */
function exactText(longest: number, pattern: RegExp, what: string) {
  const expected = `${what} of up to ${longest} characters. Put a long number in quotes`;
  return z
    .union([z.string(), z.number(), z.boolean()], expected)
    .refine((value) => typeof value !== 'number' || Math.abs(value) <= Number.MAX_SAFE_INTEGER, expected)
    .transform((value) => String(value).trim())
    .refine((value) => value.length <= longest && pattern.test(value), expected);
}

const oneLine = exactText(LONGEST.identity, /^\P{Cc}*$/u, 'one line of text');
const variable = exactText(LONGEST.variable, /^/, 'text');
const secret = exactText(LONGEST.secret, /^[ -~]*$/, 'ASCII text on one line,');

export const variables = nested(
  z.record(z.string(), variable.nullable()).describe('Values for {{placeholders}}, by name.'),
);

const Identity = keys(
  { id: oneLine.describe('Your own id for them.'), name: oneLine.describe('What to call them.') },
  { strict: true },
);

const VISITOR_KEYS = {
  visitor: nested(Identity.schema.describe('Who the visitor is.')),
  variables,
  secrets: nested(z.record(z.string(), secret).describe('Values for {{secrets.NAME}} in headers.')),
  language: languageTag.describe("The visitor's language, as a BCP 47 tag."),
  time_zone: timeZone.describe("The visitor's time zone, if the agent names none."),
};

export const VisitorOptions = keys(VISITOR_KEYS, { strict: true });

/** Reads the options of `start_session` or `startSession` that say who the visitor is. */
export function readVisitor(field: Field, agent: Pick<Agent, 'variables'>): Visitor {
  const options = VisitorOptions.read(field);
  const identity = options.visitor && Identity.read(options.visitor);
  for (const [name, child] of options.variables?.entries() ?? []) {
    if (!Object.hasOwn(agent.variables ?? {}, name))
      child.warn('is not among the agent\'s "variables", and has no effect. Declare it there.');
  }
  return {
    id: identity?.id,
    name: identity?.name,
    variables: options.variables && readVariables(options.variables),
    secrets: options.secrets && readNamed(options.secrets, secret),
    language: options.language,
    timeZone: options.time_zone,
  };
}

/** A variable that is blank is declared, but has no value. */
export function readVariables(field: Field): Record<string, string> {
  return readNamed(field, variable);
}

function readNamed(field: Field, schema: z.ZodType<string>): Record<string, string> {
  const entries = field.entries();
  if (entries.length > MOST_NAMES) throw field.error(`has more than ${MOST_NAMES} names.`, 'Leave some out.');
  return Object.fromEntries(
    entries.map(([name, child]) => {
      if (!/^[\w-]{1,64}$/.test(name))
        throw child.error('is not a legal name.', 'Use up to 64 letters, digits, hyphens and underscores.');
      return [name, readValue(schema, child) ?? ''];
    }),
  );
}
