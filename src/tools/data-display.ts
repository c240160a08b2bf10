import { isObject, type JsonObject } from '../base/json.ts';
import type { Display, Table } from '../protocol/display.ts';
import { clip } from './clip.ts';

const MAX_FACTS = 24;
const MAX_TABLES = 3;
const MAX_COLUMNS = 10;
const MAX_ROWS = 50;
const MAX_CELL = 200;
const MAX_DEPTH = 3;

type Entry = [label: string, value: unknown];

/** Lays a structured result out: each list of records as a table, and all else as labelled facts. */
export function dataDisplay(structured: unknown): Display | undefined {
  const entries = flatten(isObject(structured) ? structured : { result: structured });
  const lists = entries.filter((entry): entry is [string, JsonObject[]] => isRecords(entry[1]));
  const others = entries.filter(([, value]) => !isRecords(value) && cell(value) !== '');
  // Many servers wrap plain text as one field, and the presenter can say a lone value.
  if (lists.length === 0 && others.length < 2) return undefined;
  return {
    operation: 'show_data',
    facts: others
      .slice(0, MAX_FACTS)
      .map(([label, value]) => ({ label: heading(label), value: cell(value) })),
    tables: lists.slice(0, MAX_TABLES).map(table),
  };
}

function table([label, records]: [string, JsonObject[]]): Table {
  const rows = records.slice(0, MAX_ROWS).map((record) => new Map(flatten(record)));
  const keys = [...new Set(rows.flatMap((row) => [...row.keys()]))].slice(0, MAX_COLUMNS);
  return {
    title: heading(label),
    columns: keys.map(heading),
    rows: rows.map((row) => keys.map((key) => cell(row.get(key)))),
    total: records.length,
  };
}

function flatten(record: JsonObject, depth = 1): Entry[] {
  return Object.entries(record).flatMap(([key, value]): Entry[] =>
    isObject(value) && depth < MAX_DEPTH
      ? flatten(value, depth + 1).map(([inner, leaf]) => [`${key} ${inner}`, leaf])
      : [[key, value]],
  );
}

function isRecords(value: unknown): boolean {
  return Array.isArray(value) && value.length > 0 && value.every(isObject);
}

/** `net_profit` and `netProfit` both become "Net profit". */
function heading(key: string): string {
  const words = cell(key)
    .replace(/(?<=[a-z\d])[A-Z](?=[a-z])/g, (letter) => ` ${letter.toLowerCase()}`)
    .replaceAll('_', ' ')
    .trim();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

function cell(value: unknown): string {
  const text = Array.isArray(value) ? value.slice(0, MAX_CELL).map(written).join(', ') : written(value);
  return clip(text, MAX_CELL);
}

function written(value: unknown): string {
  if (value === null || value === undefined) return '';
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  return typeof value === 'string' ? value : JSON.stringify(value);
}
