import { inWords } from '../../../base/words.ts';
import { termsOf } from '../../../retrieval/terms.ts';
import { sayNumber } from '../../../speech/numbers.ts';

const NUMERAL = /\d+(?:,\d{3})*(?:\.\d+)?/g;

/** The numbers in a text, as plain digits: "1,500.0" gives "1500" and "09" gives "9". */
export function numeralsIn(text: string): string[] {
  return (text.match(NUMERAL) ?? []).map((numeral) =>
    numeral
      .replaceAll(',', '')
      .replace(/^0+(?=\d)/, '')
      .replace(/(\.\d*?)0+$/, '$1')
      .replace(/\.$/, ''),
  );
}

/** A text as it would be said, so that "12-ounce", "twelve ounce" and "twelveOunce" agree. */
export function spokenWords(text: string): string[] {
  const words = inWords(text.replace(NUMERAL, (numeral) => ` ${sayNumber(numeral)} `));
  return words ? words.split(' ') : [];
}

/** The words that carry a text's subject, with identifiers taken apart and numbers left out. */
export function subjectTerms(text: string): string[] {
  return termsOf(inWords(text.replace(/\\[nt]/g, ' ').replace(NUMERAL, ' ')));
}

/** The strings, numbers and truth values anywhere in a JSON value. */
export function textsIn(value: unknown): string[] {
  if (typeof value === 'object') return Object.values(value ?? {}).flatMap(textsIn);
  return value === undefined ? [] : [String(value)];
}

/** What some texts hold, for asking whether a word or a number came from them. */
export class Vocabulary {
  readonly #terms: Set<string>;
  readonly #numerals: Set<string>;
  readonly #spoken: string;

  constructor(texts: readonly string[]) {
    const text = texts.join('\n');
    this.#spoken = ` ${spokenWords(text).join(' ')} `;
    // "GitHub" is taken apart as an identifier, but may also be written "github".
    this.#terms = new Set([...subjectTerms(text), ...termsOf(text), ...termsOf(this.#spoken)]);
    this.#numerals = new Set([...numeralsIn(text), ...numeralsIn(text.replace(/[.,]/g, ' '))]);
  }

  hasTerm(term: string): boolean {
    return this.#terms.has(term);
  }

  hasNumeral(numeral: string): boolean {
    return this.#numerals.has(numeral) || this.#spoken.includes(` ${spokenWords(numeral).join(' ')} `);
  }

  /** The share of the terms of `text` that are here, or 1 if it has none. */
  shareOf(text: string): number {
    const terms = subjectTerms(text);
    return terms.length > 0 ? terms.filter((term) => this.hasTerm(term)).length / terms.length : 1;
  }

  /** Whether a name is here word for word. */
  quotes(name: string): boolean {
    return this.#spoken.includes(` ${spokenWords(name).join(' ')} `);
  }

  holds(text: string): boolean {
    return this.lacking(text).length === 0;
  }

  /** The terms and numbers of `text` that are not here. */
  lacking(text: string): string[] {
    return [
      ...subjectTerms(text).filter((term) => !this.hasTerm(term)),
      ...numeralsIn(text).filter((numeral) => !this.hasNumeral(numeral)),
    ];
  }
}
