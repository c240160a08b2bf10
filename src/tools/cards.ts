import * as z from 'zod/mini';
import { isObject, type JsonObject } from '../base/json.ts';
import type { Card } from '../protocol/display.ts';
import { clip } from './clip.ts';

const MOST_CARDS = 12;
const MOST_BUTTONS = 3;

/** One part that is wrong must not cost the whole card. A price is often a number. */
const words = (longest: number) =>
  z.catch(
    z.pipe(
      z.union([z.string(), z.number()]),
      z.transform((value): string | undefined => clip(String(value).trim(), longest) || undefined),
    ),
    undefined,
  );
const address = z.catch(z.optional(z.string()), undefined);

const GivenButton = z.object({ label: words(40), say: words(500), url: address });
const GivenCard = z.object({
  title: words(200),
  text: words(500),
  price: words(40),
  image_url: address,
  buttons: z.catch(z.array(z.unknown()), []),
});

/** How a tool's addresses become ones that the page may use. Each gives undefined for one that it may not. */
interface Addresses {
  picture(url: string): string | undefined;
  link(url: string): string | undefined;
}

/**
 * The cards that can be shown, and what the model is told of each. That includes keys which are not shown,
 * such as an id that another tool needs.
 */
export function readCards(given: unknown[], addresses: Addresses): { cards: Card[]; told: JsonObject[] } {
  const cards: Card[] = [];
  const told: JsonObject[] = [];
  for (const item of given.filter(isObject)) {
    const { title, text, price, image_url, buttons } = GivenCard.parse(item);
    if (!title) continue;
    const usable = buttons.flatMap((button) => readButton(button, addresses) ?? []).slice(0, MOST_BUTTONS);
    cards.push({ title, text, price, image_url: image_url && addresses.picture(image_url), buttons: usable });
    const labels = usable.length > 0 ? usable.map(({ label }) => label) : undefined;
    told.push({ ...item, image_url: undefined, buttons: labels });
    if (cards.length === MOST_CARDS) break;
  }
  return { cards, told };
}

/** A button with neither `say` nor `url` says its label. */
function readButton(given: unknown, addresses: Addresses): Card['buttons'][number] | undefined {
  const { label, say, url } = GivenButton.safeParse(given).data ?? {};
  if (!label) return undefined;
  if (say || !url) return { label, say: say ?? label };
  return addresses.link(url) ? { label, url } : undefined;
}
