import { z } from 'zod';
import { text } from './values.ts';

const MOST_ENTRIES = 500;
const LONGEST_TERM = 80;
const LONGEST_RESPELLING = 160;

const isSayable = (most: number) => (written: string) =>
  written.length <= most && /[\p{L}\p{N}]/u.test(written) && !/\p{Cc}/u.test(written);

const TERM = `a word or a name on one line, of at most ${LONGEST_TERM} characters`;
const isTerm = isSayable(LONGEST_TERM);

export const vocabulary = z
  .array(text.refine(isTerm, TERM), 'a list, such as ["Cortado", "Dr. Okonjo"]')
  .max(MOST_ENTRIES, `at most ${MOST_ENTRIES} entries`)
  .transform((terms) => [...new Set(terms)])
  .describe('Words and names to listen for, beside those that Compere finds itself.');

const respelling = text.refine(
  isSayable(LONGEST_RESPELLING),
  `a respelling such as "oh-KON-joh", of at most ${LONGEST_RESPELLING} characters`,
);

export const pronunciations = z
  .record(z.string(), respelling, 'words and their respellings, such as {"Okonjo": "oh-KON-joh"}')
  .refine((all) => Object.keys(all).length <= MOST_ENTRIES, `at most ${MOST_ENTRIES} entries`)
  .refine((all) => Object.keys(all).every(isTerm), `${TERM}, before each respelling`)
  .transform((all) => Object.fromEntries(Object.entries(all).map(([word, said]) => [word.trim(), said])))
  .describe('Respells words for the voice alone. Hyphens part syllables, and capitals mark the stress.');
