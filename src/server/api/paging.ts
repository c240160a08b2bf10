import { z } from 'zod';
import { parseJson } from '../../base/json.ts';

const Moment = z
  .union(
    [z.iso.datetime({ offset: true }), z.iso.date()],
    'Not a date, or a time such as 2027-01-31T09:00:00Z',
  )
  .transform(Date.parse);

export const PERIOD = { from: Moment.optional(), to: Moment.optional().describe('Not included.') };

export function limit(usual: number) {
  return z.coerce.number().int().min(1).max(1000).default(usual);
}

/** Where a page ended. Clients pass it on unread. */
export function cursor<Place>(place: z.ZodType<Place>) {
  return z
    .string()
    .transform((text) => parseJson(Buffer.from(text, 'base64url').toString()))
    .pipe(place)
    .optional()
    .describe('The `next` of the page before.');
}

/** `rows` has one more than `size` if there is another page. */
export function paged<Row, Item>(
  rows: Row[],
  size: number,
  viewOf: (row: Row) => Item,
  placeOf: (row: Row) => unknown,
) {
  const last = rows.length > size ? rows[size - 1] : undefined;
  const next = last && Buffer.from(JSON.stringify(placeOf(last))).toString('base64url');
  return { data: rows.slice(0, size).map(viewOf), next };
}
