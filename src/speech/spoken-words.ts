import { readAt, regionOf } from './english/read.ts';
import { findRespellings } from './respellings.ts';
import type { SpeakingStyle } from './voice.ts';

/** A word as it is said, a letter to be said by name (`"b."`), or a mark of punctuation. */
export interface SpokenWord {
  text: string;
  /** Once this is said, the written text has been voiced up to here. */
  end: number;
  /** The text is one word in syllables, such as "oh-KON-joh". */
  isRespelt?: true;
}

/** Syllables with hyphens between them, or one syllable in capitals. "A-B-C" and "SQL" are letters. */
const RESPELT = /^(?![A-Z](-[A-Z])*$)([A-Za-zə]+(-[A-Za-zə]+)+|(?=.*[AEIOUY])[A-Z]+)$/;

export function isMark(word: SpokenWord): boolean {
  return /^[,.;:?!]$/.test(word.text);
}

/** English text as a person would say it: "$7.25" is "seven dollars and twenty five cents". */
export function spokenWords(text: string, style: SpeakingStyle = {}): SpokenWord[] {
  const region = regionOf(style.language);
  const respellings = findRespellings(text, style);
  const words: SpokenWord[] = [];
  for (let start = 0; start < text.length; ) {
    const { parts, end } = respellings[0]?.from === start ? respelt(text, respellings) : read(text, start);
    for (const [index, part] of parts.entries()) {
      const word = { ...part, end: index === parts.length - 1 ? end : start };
      const last = words.at(-1);
      if (!isMark(word) || (last && !isMark(last))) words.push(word);
      // Of several marks together the strongest is kept.
      else if (last) Object.assign(last, last.text === ',' ? word : { end });
    }
    start = end;
  }
  return words;

  function read(text: string, start: number) {
    const next = respellings[0]?.from ?? Infinity;
    const whole = readAt(text, start, region);
    // A reading must not swallow a word that is to be respelt.
    const { said, end } = whole.end > next ? readAt(text.slice(0, next), start, region) : whole;
    const parts = said.split(/[\s-]+/).filter(Boolean);
    return { parts: parts.map((part) => ({ text: part.replaceAll('’', "'") })), end };
  }
}

/** Takes the first of `respellings`, with the possessive ending that may follow it. */
function respelt(text: string, respellings: ReturnType<typeof findRespellings>) {
  const { to = text.length, said = '' } = respellings.shift() ?? {};
  const parts = said
    .split(/\s+/)
    .flatMap((part): Omit<SpokenWord, 'end'>[] =>
      RESPELT.test(part) ? [{ text: part, isRespelt: true }] : spokenWords(part),
    );
  const last = parts.at(-1);
  const isPossessive =
    last && /^['’]s(?!\p{L})/u.test(text.slice(to, to + 3)) && (respellings[0]?.from ?? Infinity) >= to + 2;
  if (isPossessive) last.text += "'s";
  return { parts, end: isPossessive ? to + 2 : to };
}
