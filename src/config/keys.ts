import { closest } from 'fastest-levenshtein';
import { z } from 'zod';
import { isObject } from '../base/json.ts';
import type { Field } from './field.ts';
import { expand } from './variables.ts';

type Shape = Record<string, z.ZodType>;

const MOST_UNKNOWN_KEYS = 100;

interface Rules<Key> {
  /** Other spellings, and the key that each stands for. */
  aliases?: Record<string, Key>;
  /** Keys that other programs write here, which mean nothing to us. */
  ignored?: readonly string[];
  /** An unknown key is an error, not a warning, where it may be a misspelt restriction. */
  strict?: boolean;
}

/** The values of an object's keys, and where each was written. Any may be absent. */
export type Values<S extends Shape> = { [Key in keyof S]?: z.output<S[Key]> } & {
  at(key: keyof S & string): Field;
};

export interface Keys<S extends Shape> {
  read(field: Field): Values<S>;
  /** Finds one key under any of its spellings, and checks nothing. */
  peek(field: Field, key: keyof S & string): [spelling: string, Field] | undefined;
  /** The same keys for editors, aliases and nested parts included. */
  schema: z.ZodType;
}

const nestedSchemas = new WeakMap<z.ZodType, z.ZodType>();

/** A part that is handed over unread, so that its variables are looked up only if it is used. */
export function nested(schema: z.ZodType): z.ZodType<Field> {
  const part = z.custom<Field>();
  nestedSchemas.set(part, schema);
  return part;
}

/** Describes one kind of object. As in Mirako, the case of a key does not matter and a blank value is no value. */
export function keys<S extends Shape>(shape: S, rules: Rules<keyof S & string> = {}): Keys<S> {
  const spellings = [
    ...Object.keys(shape).map((key) => [key, key] as const),
    ...Object.entries(rules.aliases ?? {}),
  ];
  const known = new Map(spellings.map(([spelling, key]) => [spelling.toLowerCase(), key]));
  const schemaOf = (key: string) => shape[key] ?? z.never();

  function sort(field: Field): Map<string, Field> {
    const found = new Map<string, Field>();
    let unknown = 0;
    for (const [spelling, child] of field.entries()) {
      if (spelling === '$schema' || rules.ignored?.includes(spelling)) continue;
      const key = known.get(spelling.toLowerCase());
      if (key === undefined) {
        if (++unknown > MOST_UNKNOWN_KEYS) {
          throw field.error(
            `has more than ${MOST_UNKNOWN_KEYS} unknown keys.`,
            'Check that it is the right file.',
          );
        }
        const nearest = known.get(closest(spelling.toLowerCase().slice(0, 80), [...known.keys()]));
        const hint = `Did you mean "${nearest}"?`;
        if (rules.strict) throw child.error('is not a known key.', `${hint} If not, remove it.`);
        child.warn(`is not a known key and has no effect. ${hint}`);
      } else if (found.has(key)) {
        throw child.error(`gives "${key}" a second time.`, 'Remove one of the two.');
      } else found.set(key, child);
    }
    return found;
  }

  function read(field: Field): Values<S> {
    const found = sort(field);
    const values: Record<string, unknown> = { at: (key: string) => found.get(key) ?? field.at(key) };
    for (const [key, child] of found) {
      if (child.value === undefined || child.value === null || child.value === '') continue;
      values[key] = nestedSchemas.has(schemaOf(key)) ? child : readValue(schemaOf(key), child);
    }
    return values as Values<S>;
  }

  const peek: Keys<S>['peek'] = (field, key) =>
    isObject(field.value)
      ? field.entries().find(([spelling]) => known.get(spelling.toLowerCase()) === key)
      : undefined;

  const forEditors = [
    ...spellings.map(([spelling, key]) => [spelling, nestedSchemas.get(schemaOf(key)) ?? schemaOf(key)]),
    ...(rules.ignored ?? []).map((key) => [key, z.unknown().describe('Accepted, with no effect.')]),
  ];
  return {
    read,
    peek,
    schema: z.strictObject({ $schema: z.string(), ...Object.fromEntries(forEditors) }).partial(),
  };
}

/** Checks a value that holds no further keys of ours. Undefined if it is blank once its variables are filled in. */
export function readValue<Value>(schema: z.ZodType<Value>, field: Field): Value | undefined {
  const value = asMeant(field);
  if (value === undefined || value === null || (typeof value === 'string' && value.trim() === ''))
    return undefined;
  const { data, error } = schema.safeParse(schema instanceof z.ZodEnum ? inAnyCase(schema, value) : value);
  const issue = error?.issues[0];
  if (!issue) return data;
  const culprit = issue.path.reduce<Field>((part, step) => part.at(step as string | number), field);
  throw culprit.error('is not valid.', `It takes ${issue.message}.`);
}

function inAnyCase({ options }: z.ZodEnum, typed: unknown): unknown {
  const word = typeof typed === 'string' && typed.trim().toLowerCase();
  return options.find((option) => option === word) ?? typed;
}

/** In double quotes, `D:\node` is a legal way to write "D:", a line break and "ode". */
const ESCAPED_PATH = /^[C-H]:[\b\f\n\r\t]\w/i;

/** The value with its variables filled in, and each number as it was typed. */
function asMeant(field: Field): unknown {
  const { value } = field;
  if (typeof value === 'string') {
    if (!ESCAPED_PATH.test(value)) return expand(field.holding(value));
    throw field.error(
      'is a Windows path whose backslash was read as an escape.',
      'Write each backslash twice, or use /.',
    );
  }
  if (typeof value === 'number') return field.source.spelling?.(field.path) ?? value;
  if (Array.isArray(value)) return field.items().map(asMeant);
  if (isObject(value))
    return Object.fromEntries(field.entries().map(([key, child]) => [key, asMeant(child)]));
  return value;
}
