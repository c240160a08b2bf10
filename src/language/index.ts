import { de } from './books/de.ts';
import { en } from './books/en.ts';
import { es } from './books/es.ts';
import { fr } from './books/fr.ts';
import { it } from './books/it.ts';
import { ja } from './books/ja.ts';
import { nl } from './books/nl.ts';
import { pl } from './books/pl.ts';
import { pt } from './books/pt.ts';
import { zh } from './books/zh.ts';
import type { Phrasebook } from './phrasebook.ts';

const BOOKS: Record<string, Phrasebook> = { de, en, es, fr, it, ja, nl, pl, pt, zh };

/** For a language with no book, questions are put in English and nothing is said that need not be. */
export function phrasebookFor(language = 'en'): Phrasebook {
  return BOOKS[new Intl.Locale(language).language] ?? { ...en, lines: { ...en.lines, acknowledgements: [] } };
}
