import { inWords } from './words.ts';

const CAPITALISED = String.raw`\p{Lu}[\p{L}\p{M}]{1,30}(?:['’-]\p{L}{2,30})?`;
const RUN = new RegExp(
  String.raw`(?<![\p{L}\p{N}'’])${CAPITALISED}(?: ${CAPITALISED}){0,3}(?![\p{L}\p{N}])`,
  'gu',
);
const FILE = /(?<![\p{L}\p{N}_.@-])(\p{L}[\p{L}_-]{2,40})\.[a-z]{2,4}(?![\p{L}\p{N}])/gu;
/** What comes before a word that has its capital by its own right, and not as the first of a sentence. */
const MID_SENTENCE = /(?:[\p{L}\p{N},;]|\b(?:Dr|Mrs?|Ms|Prof|St)\.) $/u;
/** What comes after a word that stands alone, as in a list, a table or JSON. */
const END_OF_ITEM = /^(?:\s*$| ?[\r\n\t"|*(:]| [-–—])/;

/** The names of people, places, products and files in a text, by their capitals. The most frequent come first. */
export function namesIn(text: string): string[] {
  const counts = new Map<string, number>();
  const count = (name: string) => counts.set(name, (counts.get(name) ?? 0) + 1);
  const ordinary = new Set(text.match(/(?<!\p{L})\p{Ll}+/gu));
  for (const { 0: run, index } of text.matchAll(RUN)) {
    const end = index + run.length;
    const isName =
      MID_SENTENCE.test(text.slice(Math.max(0, index - 8), index)) ||
      END_OF_ITEM.test(text.slice(end, end + 3));
    const words = run.split(' ').slice(isName ? 0 : 1);
    // A person is asked for by their whole name, or by either part.
    for (const name of new Set([words.join(' '), ...words]))
      if (name.length > 2 && !ordinary.has(name.toLowerCase())) count(name);
  }
  for (const [, stem = ''] of text.matchAll(FILE)) count(inWords(stem));
  return [...counts].sort((a, b) => b[1] - a[1]).map(([name]) => name);
}
