import type { ComponentChild } from 'preact';
import type { Display, Table } from '../../src/protocol/display.ts';

const NUMBER = /^[-+]?[$€£]?[\d.,]+%?$/;
/** A value up to this long is set large, as a figure. */
const SHORT = 16;

export function Data({ facts, tables }: Extract<Display, { operation: 'show_data' }>) {
  return (
    <div class="data">
      {facts.length > 0 && (
        <dl class="facts">
          {facts.map(({ label, value }, index) => (
            <div key={index} data-long={value.length > SHORT}>
              <dt>{label}</dt>
              <dd dir="auto">{value}</dd>
            </div>
          ))}
        </dl>
      )}
      {tables.map((table, index) => (
        <DataTable key={index} {...table} />
      ))}
    </div>
  );
}

function DataTable({ title, columns, rows, total }: Table) {
  const toEnd = columns.map((_, index) => rows.every((row) => !row[index] || NUMBER.test(row[index])));
  return (
    <div>
      <Grid title={title} columns={columns} rows={rows} toEnd={toEnd} />
      {total > rows.length && (
        <p class="hint">
          The first {rows.length} of {total} rows
        </p>
      )}
    </div>
  );
}

interface GridProps {
  title?: string;
  columns: ComponentChild[];
  rows: ComponentChild[][];
  /** For each column, whether it is aligned as numbers are. */
  toEnd: boolean[];
}

export function Grid({ title, columns, rows, toEnd }: GridProps) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard can scroll only what it can reach
    <div class="grid" tabIndex={0}>
      <table>
        {title && <caption>{title}</caption>}
        <thead>
          <tr>
            {columns.map((column, index) => (
              <th key={index} scope="col" data-end={toEnd[index]}>
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, number) => (
            <tr key={number}>
              {row.map((cell, index) => (
                <td key={index} data-end={toEnd[index]}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
