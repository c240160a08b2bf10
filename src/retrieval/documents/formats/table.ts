import { CsvError, parse } from 'csv-parse/sync';
import { usageError } from '../../../base/errors.ts';
import type { Section } from '../passages.ts';

/** A tie goes to the first, since commas also turn up inside values. */
const DELIMITERS = ['\t', ';', '|', ','];
const SAMPLE_ROWS = 50;
/** Excel reads this first line, and does not show it as a row. */
const NAMED_DELIMITER = /^"?sep=(.)"?\n/i;
const LENIENT = { relax_column_count: true, relax_quotes: true };

/** Each row is a section, with its column's name before each value. Values stay as they were written. */
export function readTable(file: string): Section[] {
  const text = file.replace(NAMED_DELIMITER, '');
  const rows = rowsOf(text, NAMED_DELIMITER.exec(file)?.[1] ?? delimiterOf(text));
  if (rows.filter((row) => row.some(Boolean)).length === 1) {
    throw usageError('it has only one row.', 'Give it a header row, and the values in rows under it.');
  }
  const headerAt = headerOf(rows.slice(0, SAMPLE_ROWS));
  const header = rows[headerAt] ?? [];
  return rows.flatMap((row, at) => {
    return at === headerAt
      ? []
      : [{ place: `row ${at + 1}`, text: rowText(row, at > headerAt ? header : []) }];
  });
}

/** A row that can be read, or said, without the rest of its table. */
export function rowText(row: readonly string[], header: readonly string[]): string {
  return row.flatMap((cell, i) => (cell ? [header[i] ? `${header[i]}: ${cell}` : cell] : [])).join('; ');
}

function rowsOf(text: string, delimiter: string): string[][] {
  try {
    return parse(text, { ...LENIENT, delimiter }).map((row) => row.map((cell) => cell.trim()));
  } catch (error) {
    if (!(error instanceof CsvError) || error.code !== 'CSV_QUOTE_NOT_CLOSED') throw error;
    throw usageError(
      `row ${Number(error.records) + 1} opens a " that is never closed.`,
      'Close it, or remove it.',
    );
  }
}

/** Titles above the header fill few columns. The first is not counted, since a header may leave it unnamed. */
function headerOf(rows: string[][]): number {
  const filled = rows.map((row) => row.slice(1).filter(Boolean).length);
  const usual = filled.toSorted((a, b) => a - b)[filled.length >> 1] ?? 0;
  return Math.max(
    filled.findIndex((count) => count > usual / 2),
    0,
  );
}

/** The one that gives the most rows the same width. csv-parse's own detection fails on text beyond ASCII. */
function delimiterOf(text: string): string {
  const evenRows = (delimiter: string) => {
    const sample = parse(text, { ...LENIENT, delimiter, to: SAMPLE_ROWS, skip_records_with_error: true });
    const widths = sample.map((row) => row.length).filter((width) => width > 1);
    return Math.max(0, ...widths.map((width) => widths.filter((other) => other === width).length));
  };
  const scores = DELIMITERS.map(evenRows);
  return DELIMITERS[scores.indexOf(Math.max(...scores))] ?? ',';
}
