import type { Field } from './field.ts';

const PLACEHOLDER = /\{\{\s*([\w.-]+)\s*\}\}/g;
const VISITOR_NAMES = ['visitor.id', 'visitor.name'];
const SECRET_PREFIX = 'secrets.';

/** What placeholders stand for. A name that is here with no value is known, but was not given. */
export type Values = ReadonlyMap<string, string | undefined>;

export function placeholdersIn(text: string): string[] {
  return [...text.matchAll(PLACEHOLDER)].map(([, name = '']) => name);
}

/** The text between the placeholders. */
export function literalsIn(text: string): string[] {
  return text.split(PLACEHOLDER).filter((_, at) => at % 2 === 0);
}

export function isSecretName(name: string): boolean {
  return name.startsWith(SECRET_PREFIX);
}

export function secretName(name: string): string {
  return SECRET_PREFIX + name;
}

/** Fills in one pass, so a value that holds braces stays text. Any other name stays as it is written. */
export function fill(text: string, values: Values, encode = (value: string) => value): string {
  return text.replace(PLACEHOLDER, (written, name: string) =>
    values.has(name) ? encode(values.get(name) ?? '') : written,
  );
}

/** Warns of placeholders that a key does not take, since they would be sent or said as they are written. */
export function warnOfMisplaced(field: Field, takes: 'nothing' | 'no secrets' | 'all'): void {
  for (const name of new Set(placeholdersIn(JSON.stringify(field.value) ?? ''))) {
    const isMisspelt = name.startsWith('visitor.') && !VISITOR_NAMES.includes(name);
    const problem =
      (takes === 'nothing' && 'Placeholders work in headers and fixed_arguments.') ||
      (takes === 'no secrets' &&
        isSecretName(name) &&
        'Secrets work only in authToken, api_key and headers.') ||
      (isMisspelt && 'A visitor has an id and a name. Declare anything else under "variables".');
    if (problem) field.warn(`has {{${name}}}, which is not filled in there. ${problem}`);
  }
}
