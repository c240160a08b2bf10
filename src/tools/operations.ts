import * as z from 'zod/mini';
import { isObject, parseJson } from '../base/json.ts';
import { Display } from '../protocol/display.ts';

const media = z.object({ url: z.string(), title: z.optional(z.string()) });

/** Mirako's agents also take these parts. */
const Part = z.union([
  z.pipe(
    z.object({ type: z.literal('data-video'), data: media }),
    z.transform(({ data }): Display => ({ operation: 'show_video', video_url: data.url, title: data.title })),
  ),
  z.pipe(
    z.object({ type: z.literal('data-image'), data: media }),
    z.transform(({ data }): Display => ({ operation: 'show_image', image_url: data.url, title: data.title })),
  ),
]);

const Operation = z.union([Display, Part]);

export interface Operations {
  displays: Display[];
  /** Other data that stood in the same list. */
  rest: unknown[];
}

/** The display operations that a value is, or lists. Undefined if there are none. */
export function operationsIn(value: unknown): Operations | undefined {
  const found: Operations = { displays: [], rest: [] };
  for (const item of Array.isArray(value) ? value : [value]) {
    const display =
      isObject(item) && ('operation' in item || 'data' in item) && Operation.safeParse(item).data;
    if (display && display.operation !== 'show_app') found.displays.push(display);
    else found.rest.push(item);
  }
  return found.displays.length > 0 ? found : undefined;
}

export function operationsInText(text: string): Operations | undefined {
  return looksLikeJson(text) ? operationsIn(parseJson(text)) : undefined;
}

export function looksLikeJson(text: string): boolean {
  return /^\s*[[{]/.test(text);
}
