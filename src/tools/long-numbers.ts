import { randomUUID } from 'node:crypto';
import { isObject, type JsonObject } from '../base/json.ts';
import { branchesOf, DEEPEST_SCHEMA, MOST_BRANCHES, propertiesOf, schemasIn } from './schema-parts.ts';

// Inside Compere, a number that JavaScript would round is the text of its digits. That survives the log, the
// page and every provider. It becomes a number again only in the JSON that is sent to a tool.

const LONG_NUMBER = /^-?[1-9]\d{15,}(\.\d+)?$/;
const BOUND = /^(minimum|maximum|exclusiveM(in|ax)imum|multipleOf)$/;
/** It is random, so that no argument can pass for a marked number. */
const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}(-?[\\d.]+)"`, 'g');

/** Node 20 has no `JSON.rawJSON`, so this is written as a marked text, which `unmarked` then replaces. */
export class LongNumber {
  readonly #digits: string;

  constructor(digits: string) {
    this.#digits = digits;
  }

  toString(): string {
    return this.#digits;
  }

  toJSON(): string {
    return MARK + this.#digits;
  }
}

/** JSON in which each `LongNumber` is a plain number. */
export function unmarked(json: string): string {
  return json.replace(MARKED, '$1');
}

/** The arguments as they are sent to a tool. */
export function withLongNumbers(schema: JsonObject, args: JsonObject): JsonObject {
  return mapLongNumbers(schema, args, (digits) => new LongNumber(digits));
}

/** The arguments as a validator needs them. The rounded numbers are for checking only. */
export function withNearestNumbers(schema: JsonObject, args: JsonObject): JsonObject {
  return mapLongNumbers(schema, args, Number);
}

/** What to tell a caller whose arguments hold a number that may have been rounded before it reached us. */
export function roundingProblem(value: unknown, path: string[] = []): string | undefined {
  if (typeof value === 'object' && value !== null) {
    return Object.entries(value)
      .map(([key, item]) => roundingProblem(item, [...path, key]))
      .find(Boolean);
  }
  // A quantity such as 6.022e23 has too few digits to be an id.
  const isDoubtful =
    typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER && /\d{13}/.test(String(value));
  if (!isDoubtful) return undefined;
  return `${path.join('/')}: This number is so long that its last digits may have been lost. Copy it again from where you first read it, and put it in quotes. It will still be sent as a number if the tool takes one.`;
}

/** A reviver for a schema, whose bounds must stay numbers however long they are. */
export function numericBounds(keyword: string, value: unknown): unknown {
  return BOUND.test(keyword) && isLong(value) ? Number(value) : value;
}

/** A reviver for a validator's schema, whose listed values must be rounded as the arguments are. */
export function nearestOptions(this: JsonObject, keyword: string, value: unknown): unknown {
  if ((keyword !== 'enum' && keyword !== 'const') || !takesOnlyNumbers([this])) return value;
  const nearest = (option: unknown) => (isLong(option) ? Number(option) : option);
  return Array.isArray(value) ? value.map(nearest) : nearest(value);
}

function mapLongNumbers(root: JsonObject, args: JsonObject, change: (digits: string) => unknown): JsonObject {
  const map = (value: unknown, schemas: unknown[], depth: number): unknown => {
    if (depth === 0 || (typeof value !== 'object' && !isLong(value))) return value;
    const branches = schemasIn(schemas)
      .flatMap((schema) => branchesOf(schema, root))
      .slice(0, MOST_BRANCHES);
    const within = (item: unknown, partOf: (branch: JsonObject) => unknown) =>
      map(item, branches.map(partOf), depth - 1);
    if (isLong(value)) return takesOnlyNumbers(branches) ? change(value) : value;
    if (Array.isArray(value)) return value.map((item, at) => within(item, (branch) => itemOf(branch, at)));
    if (!isObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([name, item]) => [
        name,
        within(item, (branch) => propertiesOf(branch)[name] ?? branch.additionalProperties),
      ]),
    );
  };
  return /\d{16}/.test(JSON.stringify(args)) ? (map(args, [root], DEEPEST_SCHEMA) as JsonObject) : args;
}

/** Before 2020, a tuple's parts were listed under `items`. */
function itemOf({ prefixItems, items }: JsonObject, at: number): unknown {
  const parts = prefixItems ?? items;
  return (Array.isArray(parts) ? parts[at] : undefined) ?? items;
}

function takesOnlyNumbers(branches: JsonObject[]): boolean {
  const types = branches.flatMap(({ type }) => type);
  return !types.includes('string') && (types.includes('integer') || types.includes('number'));
}

function isLong(value: unknown): value is string {
  return typeof value === 'string' && LONG_NUMBER.test(value);
}
