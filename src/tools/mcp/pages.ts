import type { Warn } from '../../base/errors.ts';
import type { JsonObject } from '../../base/json.ts';
import { HttpFault, RpcFault } from './faults.ts';

const MOST_PAGES = 1000;
const MOST_ITEMS = 5000;

/** All items of a paged list. A later page that fails, or a cursor that loops, keeps what came before. */
export async function readPages(
  field: string,
  readPage: (params: { cursor?: string }) => Promise<JsonObject>,
  warn: Warn,
): Promise<unknown[]> {
  let items: unknown[] = [];
  const seen = new Set<string>();
  for (let page = await readPage({}); ; ) {
    const found = page[field];
    if (Array.isArray(found)) items = items.concat(found);
    else warn(`A page of its ${field} holds no list, and is skipped.`);
    const cursor = page.nextCursor;
    const more = typeof cursor === 'string';
    if (items.length > MOST_ITEMS || (more && seen.size + 1 === MOST_PAGES)) {
      warn(`Its list of ${field} is cut at ${MOST_ITEMS} items or ${MOST_PAGES} pages.`);
      return items.slice(0, MOST_ITEMS);
    }
    if (!more) return items;
    if (seen.has(cursor)) {
      warn(`The pages of its ${field} run in a loop.`);
      return items;
    }
    seen.add(cursor);
    try {
      page = await readPage({ cursor });
    } catch (error) {
      if (!(error instanceof RpcFault || error instanceof HttpFault)) throw error;
      warn(`A page of its ${field} failed, so some may be missing. ${error.message}`);
      return items;
    }
  }
}
