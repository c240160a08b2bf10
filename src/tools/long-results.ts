import * as z from 'zod/mini';
import type { Blob } from '../store/conversations.ts';
import { builtIn } from './built-in.ts';
import type { Listing } from './catalogue.ts';
import { toBlob } from './presentation.ts';

const TEXT = 'text/plain; charset=utf-8';
/** Left free in the model's budget for our own note. */
const NOTE_ROOM = 250;
const AROUND_A_MATCH = 120;

const parameters = z.object({
  handle: z.string(),
  offset: z.optional(z.int().check(z.minimum(0), z.describe('The character to start at'))),
  search: z.optional(z.string().check(z.describe('Text to look for'))),
});

/** As much of `text` as the model may have. If that is not all, the whole is kept in `blob`. */
export function bound(text: string, budget: number): { text: string; blob?: Blob } {
  if (text.length <= budget) return { text };
  const blob = toBlob(TEXT, Buffer.from(text));
  return { text: page(text, blob.id, 0, budget), blob };
}

interface LongResults {
  exist(): boolean;
  blob(handle: string): Promise<Blob | undefined>;
  budget: number;
}

export function longResultReader({ exist, blob, budget }: LongResults): Listing {
  return builtIn({
    name: 'read_result',
    description: 'Read more of a tool result that was cut short, or search in it.',
    parameters,
    isOffered: exist,
    async run({ handle, offset = 0, search }) {
      const found = await blob(handle);
      if (found?.mediaType !== TEXT) throw new Error(`No result has the handle "${handle}".`);
      const text = new TextDecoder().decode(found.data);
      return search ? matches(text, search, offset, budget) : page(text, handle, offset, budget);
    },
  });
}

function page(text: string, handle: string, offset: number, budget: number): string {
  const end = Math.min(offset + budget - NOTE_ROOM, text.length);
  const note =
    end < text.length
      ? `Cut short at character ${end} of ${text.length}. For more, call read_result with handle "${handle}" and offset ${end}, or a search.`
      : `End of the result, at character ${text.length}.`;
  return `${slice(text, offset, end)}\n[${note}]`;
}

function matches(text: string, search: string, offset: number, budget: number): string {
  const pattern = new RegExp(search.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'gi');
  pattern.lastIndex = offset;
  let found = '';
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const from = Math.max(match.index - AROUND_A_MATCH, 0);
    const to = match.index + Math.min(search.length, AROUND_A_MATCH) + AROUND_A_MATCH;
    const line = `At ${from}: ${slice(text, from, to)}\n`;
    if (found.length + line.length > budget - NOTE_ROOM) {
      return `${found}[More matches follow. Search again with offset ${match.index}.]`;
    }
    found += line;
    pattern.lastIndex = Math.max(to - search.length + 1, pattern.lastIndex);
  }
  return found || 'No match.';
}

/** Never splits a surrogate pair, which providers reject as invalid JSON. */
function slice(text: string, from: number, to: number): string {
  const whole = (at: number) => (/[\uDC00-\uDFFF]/.test(text.charAt(at)) ? at - 1 : at);
  return text.slice(whole(from), whole(to));
}
