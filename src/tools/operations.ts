import * as z from 'zod/mini';
import { isObject, parseJson } from '../base/json.ts';
import { Display, Operation } from '../protocol/display.ts';

const media = z.object({ url: z.string(), title: z.optional(z.string()) });

/** Mirako's agents also take these parts. */
const Part = z.union([
  z.pipe(
    z.object({ type: z.literal('data-video'), data: media }),
    z.transform(
      ({ data }): Operation => ({ operation: 'show_video', video_url: data.url, title: data.title }),
    ),
  ),
  z.pipe(
    z.object({ type: z.literal('data-image'), data: media }),
    z.transform(
      ({ data }): Operation => ({ operation: 'show_image', image_url: data.url, title: data.title }),
    ),
  ),
]);

/** Each card is read by itself later, so that a faulty one does not cost the rest. */
const Cards = z.object({
  operation: z.literal('show_cards'),
  cards: z.array(z.unknown()),
  title: z.catch(z.optional(z.string()), undefined),
});

const Known = z.union([Operation, Cards, Part]);
export type Known = z.infer<typeof Known>;

const OUR_NAMES = new Set<string>(Display.def.options.flatMap(({ shape }) => shape.operation.def.values));
const CUSTOM_NAME = /^[a-z][\w.:-]{0,63}$/i;
const MAX_CUSTOM_LENGTH = 16_000;

export interface Operations {
  displays: Known[];
  /** Other data that stood in the same list. */
  rest: unknown[];
}

/** The display operations that a value is, or lists. Undefined if there are none. */
export function operationsIn(value: unknown): Operations | undefined {
  const found: Operations = { displays: [], rest: [] };
  for (const item of Array.isArray(value) ? value : [value]) {
    const display = isObject(item) && ('operation' in item || 'data' in item) && Known.safeParse(item).data;
    if (display) found.displays.push(display);
    else found.rest.push(item);
  }
  return found.displays.length > 0 ? found : undefined;
}

/** The operations that a value is, or lists, which only a page that embeds us can know. */
export function customOperationsIn(value: unknown): Display[] {
  return (Array.isArray(value) ? value : [value]).filter(isObject).flatMap(({ operation: name, ...data }) => {
    const isCustom = typeof name === 'string' && CUSTOM_NAME.test(name) && !OUR_NAMES.has(name);
    return isCustom && JSON.stringify(data).length <= MAX_CUSTOM_LENGTH
      ? { operation: 'custom', name, data }
      : [];
  });
}

export function operationsInText(text: string): Operations | undefined {
  return looksLikeJson(text) ? operationsIn(parseJson(text)) : undefined;
}

export function looksLikeJson(text: string): boolean {
  return /^\s*[[{]/.test(text);
}
