import { isMark, type SpokenWord } from '../../../speech/spoken-words.ts';
import { LIGHTLY_STRESSED, UNSTRESSED } from './lexicon.ts';
import { pronounce } from './pronounce.ts';
import { pronounceRespelt } from './respelt.ts';

/** From ARPAbet to the notation of eSpeak NG, where the accents agree. Other consonants keep their letter. */
// biome-ignore format: a table
export const COMMON_SYMBOLS: Record<string, string> = {
  AA: 'ɑː', AH: 'ʌ', AO: 'ɔː', AW: 'aʊ', AY: 'aɪ', EH: 'ɛ', EY: 'eɪ', IH: 'ɪ', IY: 'iː', OY: 'ɔɪ', UH: 'ʊ', UW: 'uː',
  CH: 'tʃ', DH: 'ð', G: 'ɡ', HH: 'h', JH: 'dʒ', NG: 'ŋ', R: 'ɹ', SH: 'ʃ', TH: 'θ', Y: 'j', ZH: 'ʒ',
};
export const STRESS_MARKS: Record<string, string> = { 0: '', 1: 'ˈ', 2: 'ˌ' };

export const isVowel = (sound: string | undefined) => /\d$/.test(sound ?? '');

export interface Accent {
  /** Forms that no rule gives: before a consonant, and before a vowel. */
  weakForms: Record<string, [string, string?]>;
  /** The symbols for one word's sounds in ARPAbet. */
  recast(sounds: string[], spelling: string, beforeVowel: boolean): string;
}

/** The symbols that the voice takes for each word, in order. A mark of punctuation stands for itself. */
export function transcribe(words: SpokenWord[], { weakForms, recast }: Accent): string[] {
  const wordAt = (index: number) => {
    const word = words[index];
    return word && !isMark(word) ? word.text : undefined;
  };
  const sounds = words.map((word, index) => {
    if (isMark(word)) return [];
    return word.isRespelt ? pronounceRespelt(word.text) : pronounce(word.text, wordAt(index - 1));
  });

  return words.map((word, index) => {
    if (isMark(word)) return word.text;
    const beforeVowel = isVowel(sounds[index + 1]?.[0]);
    const next = wordAt(index + 1);
    const weak = next && Object.hasOwn(weakForms, word.text) && weakForms[word.text];
    if (weak) return (beforeVowel && weak[1]) || weak[0];

    const symbols = recast(sounds[index] ?? [], word.text.toLowerCase(), beforeVowel);
    // The last word of a clause keeps its stress, unless it is a pronoun that follows others.
    const leans = next || (wordAt(index - 1) && /^(it|you|me|us|them|him)$/.test(word.text));
    if (leans && UNSTRESSED.has(word.text)) return symbols.replace(/[ˈˌ]/g, '');
    const inInitials = word.text.endsWith('.') && next?.includes('.');
    return inInitials || (leans && LIGHTLY_STRESSED.has(word.text)) ? symbols.replace('ˈ', 'ˌ') : symbols;
  });
}
