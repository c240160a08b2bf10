import type { ComponentChildren } from 'preact';
import type { Paged } from '../load.ts';
import { Button } from './actions.tsx';

interface Column<Row> {
  title: string;
  cell(row: Row): ComponentChildren;
  /** `main` takes the spare width, `end` is for figures, `minor` is dropped on phones, and `act` has no heading. */
  look?: string;
}

interface Props<Row> {
  rows: Row[];
  columns: Column<Row>[];
  keyOf(row: Row): string;
  empty: ComponentChildren;
}

export function Table<Row>({ rows, columns, keyOf, empty }: Props<Row>) {
  if (rows.length === 0) return <>{empty}</>;
  return (
    <table class="table">
      <thead>
        <tr>
          {columns.map(({ title, look }) => (
            <th key={title} scope="col" class={look}>
              <span class={look === 'act' ? 'unseen' : undefined}>{title}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={keyOf(row)}>
            {columns.map(({ title, look, cell }) => (
              <td key={title} class={look}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function More({ of: { more, isBusy } }: { of: Paged<unknown> }) {
  if (!more) return null;
  return (
    <div class="more">
      <Button label="Show more" look="quiet" isBusy={isBusy} onClick={more} />
    </div>
  );
}
