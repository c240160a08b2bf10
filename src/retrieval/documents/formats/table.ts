import { parse } from 'csv-parse/sync';
import type { Section } from '../passages.ts';

/** A tie goes to the first, since commas also turn up inside values. */
const DELIMITERS = ['\t', ';', '|', ','];
const SAMPLE_ROWS = 50;
const LENIENT = { relax_column_count: true, relax_quotes: true };

/** Each row is a section, with its column's name before each value. Values stay as they were written. */
export function readTable(text: string): Section[] {
  const rows = parse(text, { ...LENIENT, delimiter: delimiterOf(text) }).map((row) =>
    row.map((cell) => cell.trim()),
  );
  // A title may stand above the header.
  const headerAt = Math.max(
    rows.findIndex((row) => row.filter(Boolean).length > 1),
    0,
  );
  const header = rows[headerAt] ?? [];
  return rows.flatMap((row, at) => {
    const named = at > headerAt ? header : [];
    const cells = row.flatMap((cell, i) => (cell ? [named[i] ? `${named[i]}: ${cell}` : cell] : []));
    return at === headerAt ? [] : [{ place: `row ${at + 1}`, text: cells.join('; ') }];
  });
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
