import * as z from 'zod/mini';
import { parseJson } from '../base/json.ts';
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
const Operations = z.array(Operation).check(z.minLength(1));

/** The display operations that a value is: one, or a list. Undefined if it is anything else. */
export function operationsIn(value: unknown): Display[] | undefined {
  return Operations.safeParse(Array.isArray(value) ? value : [value]).data;
}

export function operationsInText(text: string): Display[] | undefined {
  return /^\s*[[{]/.test(text) ? operationsIn(parseJson(text)) : undefined;
}
