import { createRequire } from 'node:module';
import anyAscii from 'any-ascii';
import { dictionary } from 'cmu-pronouncing-dictionary';
import {
  BEFORE_NOUN,
  BEFORE_PARTICIPLE,
  BEFORE_VERB,
  HETERONYMS,
  LEXICON,
  USUALLY_VERBS,
} from './lexicon.ts';

// The package's ES module build does not load in Node.
const { toIPA }: typeof import('phonemize') = createRequire(import.meta.url)('phonemize');

// biome-ignore format: a table
const FROM_IPA: Record<string, string> = {
  aɪ: 'AY', aʊ: 'AW', eɪ: 'EY', oʊ: 'OW', ɔɪ: 'OY', tʃ: 'CH', dʒ: 'JH', ɑ: 'AA', æ: 'AE', a: 'AE', ʌ: 'AH', ə: 'AH',
  ɔ: 'AO', ɛ: 'EH', e: 'EH', ɝ: 'ER', ɚ: 'ER', ɪ: 'IH', i: 'IY', o: 'OW', ʊ: 'UH', u: 'UW', ð: 'DH', θ: 'TH',
  ŋ: 'NG', ʃ: 'SH', ʒ: 'ZH', ɡ: 'G', h: 'HH', j: 'Y', ɫ: 'L', ɹ: 'R',
};

/**
 * A word's American sounds in ARPAbet, each vowel with its stress (0, 1 or 2). Other scripts are
 * read as they would be written in Latin letters.
 * `previous` is the word before it in its clause.
 */
export function pronounce(written: string, previous: string | undefined): string[] {
  const word = anyAscii(written)
    .toLowerCase()
    .replace(/[^a-z'.]/g, '');
  if (!/[a-z]/.test(word)) return lookUp('symbol') ?? [];
  if (word === 'read' && BEFORE_PARTICIPLE.test(previous ?? '')) return ['R', 'EH1', 'D'];
  const heteronym = HETERONYMS.get(word)?.[isVerb(word, previous) ? 0 : 1];
  return heteronym?.split(' ') ?? lookUp(word) ?? inflected(word) ?? unknown(word, written);
}

function isVerb(word: string, previous: string | undefined): boolean {
  if (previous === undefined) return true;
  return USUALLY_VERBS.has(word) ? !BEFORE_NOUN.test(previous) : BEFORE_VERB.test(previous);
}

function lookUp(word: string): string[] | undefined {
  const entry = LEXICON.get(word) ?? (Object.hasOwn(dictionary, word) ? dictionary[word] : undefined);
  return entry?.replace(/ #.*/, '').split(' ');
}

/** A plural or possessive of a known word. */
function inflected(word: string): string[] | undefined {
  const stem = lookUp(word.replace(/'?s$/, ''));
  return stem && withS(stem);
}

export function withS(stem: string[]): string[] {
  const last = stem.at(-1) ?? '';
  return stem.concat(
    /^(S|Z|SH|ZH|CH|JH)$/.test(last) ? ['IH0', 'Z'] : /^(P|T|K|F|TH)$/.test(last) ? 'S' : 'Z',
  );
}

function unknown(word: string, written: string): string[] {
  const letters = word.replace(/[^a-z]/g, '');
  const areInitials = /^[A-Z]{4,5}s?$/.test(written) || !/[aeiouy]/.test(letters);
  const sounds = areInitials ? [] : fromIpa(toIPA(letters));
  return sounds.length > 0 ? sounds : [...letters].flatMap((letter) => lookUp(`${letter}.`) ?? []);
}

function fromIpa(ipa: string): string[] {
  const sounds: string[] = [];
  // Words of one syllable come without a mark.
  let stress = ipa.includes('ˈ') ? 0 : 1;
  for (const [symbol] of ipa.matchAll(/a[ɪʊ]|eɪ|oʊ|ɔɪ|tʃ|dʒ|./gu)) {
    const sound = FROM_IPA[symbol] ?? symbol.toUpperCase();
    if (symbol === 'ˈ' || symbol === 'ˌ') stress = symbol === 'ˈ' ? 1 : 2;
    else if (/^[AEIOU]/.test(sound)) {
      sounds.push(sound + stress);
      stress = 0;
    } else if (/^[A-Z]+$/.test(sound)) sounds.push(sound);
  }
  return sounds;
}
