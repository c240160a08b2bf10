import { isObject } from '../base/json.ts';
import { inWords } from '../base/words.ts';
import type { Offer } from '../reasoning/engine.ts';

const DEEPEST = 12;

/** The values that the tools' schemas list, as they would be said. */
export function valuesIn({ tools }: Offer): string[] {
  return tools.flatMap(({ inputSchema }) => listedIn(inputSchema, DEEPEST)).map(asSaid);
}

export function toolNamesIn({ tools }: Offer): string[] {
  return tools.flatMap(({ name }) =>
    name.startsWith('compere/') ? [] : inWords(name.slice(name.indexOf('/') + 1)),
  );
}

/** `EXTRA_LARGE` and `extraLarge` are said as words. A name keeps its spelling. */
export function asSaid(value: string): string {
  return /_|^\p{Ll}+\p{Lu}\p{Ll}{4}|^\p{Lu}{5,}$/u.test(value) ? inWords(value) : value;
}

function listedIn(schema: unknown, depth: number): string[] {
  if (depth === 0 || typeof schema !== 'object' || !schema) return [];
  const own = isObject(schema)
    ? [schema.enum, 'const' in schema && (schema.title ?? schema.const)].flat()
    : [];
  return [
    ...own.filter((value) => typeof value === 'string'),
    ...Object.values(schema).flatMap((part) => listedIn(part, depth - 1)),
  ];
}
