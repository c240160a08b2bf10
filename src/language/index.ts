import { en } from './books/en.ts';
import type { Phrasebook } from './phrasebook.ts';

const BOOKS: Record<string, Phrasebook> = { en };

/** For a language with no book, questions are put in English and nothing is said that need not be. */
export function phrasebookFor(language = 'en'): Phrasebook {
  return BOOKS[new Intl.Locale(language).language] ?? { ...en, lines: { ...en.lines, acknowledgements: [] } };
}
