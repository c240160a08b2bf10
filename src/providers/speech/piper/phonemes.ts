import { isMark, type SpokenWord } from '../../../speech/spoken-words.ts';
import { LIGHTLY_STRESSED, UNSTRESSED } from './lexicon.ts';
import { pronounce } from './pronounce.ts';

/*
 * These voices are American, but they were trained on text transcribed as British English, in the
 * notation of eSpeak NG. They speak best when given the same, so the dictionary's sounds are recast.
 */

// biome-ignore format: a table
const SYMBOLS: Record<string, string> = {
  AA: 'ɑː', AE: 'a', AH: 'ʌ', AO: 'ɔː', AW: 'aʊ', AY: 'aɪ', EH: 'ɛ', ER: 'ɜː', EY: 'eɪ', IH: 'ɪ', IY: 'iː', OW: 'əʊ',
  OY: 'ɔɪ', UH: 'ʊ', UW: 'uː', CH: 'tʃ', DH: 'ð', G: 'ɡ', HH: 'h', JH: 'dʒ', NG: 'ŋ', R: 'ɹ', SH: 'ʃ', TH: 'θ',
  Y: 'j', ZH: 'ʒ',
};
const BEFORE_R: Record<string, string> = { EH: 'eə', IH: 'iə', IY: 'iə', UH: 'ʊə', AW: 'aʊə', AY: 'aɪə' };
const STRESS_MARKS: Record<string, string> = { 0: '', 1: 'ˈ', 2: 'ˌ' };

/** Forms that no rule gives: before a consonant, and before a vowel. */
// biome-ignore format: a table
const WEAK_FORMS = new Map<string, [string, string?]>(Object.entries({
  a: ['ɐ'], an: ['ɐn'], the: ['ðə', 'ðɪ'], to: ['tə', 'tʊ'], and: ['and'], of: ['ɒv'], from: ['fɹɒm'], was: ['wɒz'],
  what: ['wˌɒt'], "what's": ['wˌɒts'], your: ['jɔː', 'jɔːɹ'], "you're": ['jɔː', 'jɔːɹ'], with: ['wɪð'],
  been: ['bˌiːn'], were: ['wɜː', 'wɜːɹ'], her: ['hɜː', 'hɜːɹ'],
} satisfies Record<string, [string, string?]>));

const isVowel = (sound: string | undefined) => /\d$/.test(sound ?? '');

/** The symbols that the voice takes for each word, in order. A mark of punctuation stands for itself. */
export function toPhonemes(words: SpokenWord[]): string[] {
  const wordAt = (index: number) => {
    const word = words[index];
    return word && !isMark(word) ? word.text : undefined;
  };
  const sounds = words.map((word, index) => (isMark(word) ? [] : pronounce(word.text, wordAt(index - 1))));

  return words.map((word, index) => {
    if (isMark(word)) return word.text;
    const beforeVowel = isVowel(sounds[index + 1]?.[0]);
    const next = wordAt(index + 1);
    const weak = next && WEAK_FORMS.get(word.text);
    if (weak) return (beforeVowel && weak[1]) || weak[0];

    const symbols = recast(sounds[index] ?? [], word.text.toLowerCase(), beforeVowel);
    // The last word of a clause keeps its stress, unless it is a pronoun that follows others.
    const leans = next || (wordAt(index - 1) && /^(it|you|me|us|them|him)$/.test(word.text));
    if (leans && UNSTRESSED.has(word.text)) return symbols.replace(/[ˈˌ]/g, '');
    const inInitials = word.text.endsWith('.') && next?.includes('.');
    return inInitials || (leans && LIGHTLY_STRESSED.has(word.text)) ? symbols.replace('ˈ', 'ˌ') : symbols;
  });
}

function recast(sounds: string[], spelling: string, beforeVowel: boolean): string {
  const vowelAt = (index: number) => (index < sounds.length ? isVowel(sounds[index]) : beforeVowel);
  return sounds
    .map((sound, index) => {
      if (isVowel(sound)) {
        const linkingR = sound.startsWith('ER') && vowelAt(index + 1) ? 'ɹ' : '';
        return STRESS_MARKS[sound.slice(-1)] + vowel(sounds, index, spelling) + linkingR;
      }
      if (sound === 'R' && !vowelAt(index + 1)) return '';
      return SYMBOLS[sound] ?? sound.toLowerCase();
    })
    .join('');
}

function vowel(sounds: string[], index: number, spelling: string): string {
  const sound = sounds[index] ?? '';
  const name = sound.slice(0, -1);
  const [next, afterNext] = sounds.slice(index + 1);
  const closedByR = next === 'R' && !isVowel(afterNext);

  if (sound === 'ER0') return 'ə';
  if (sound === 'AH0') {
    if (index === 0 && spelling.startsWith('a')) return 'ɐ';
    return index === sounds.length - 2 && /e[dst]$/.test(spelling) && /^[DZT]$/.test(next ?? '') ? 'ɪ' : 'ə';
  }
  if (sound === 'IY0' && !closedByR) return next === undefined || (next === 'Z' && !afterNext) ? 'i' : 'ɪ';

  // American English has merged vowels that British keeps apart. The spelling mostly tells which was which.
  const longBeforeR = /air|ar[eiy]|ear|eer|ere|ero|eri[aeo]/.test(spelling) && !/very|meric/.test(spelling);
  if (closedByR || (next === 'R' && (longBeforeR || name === 'UH')))
    return BEFORE_R[name] ?? SYMBOLS[name] ?? '';
  if (name === 'AA' && /o|wa|qua/.test(spelling)) return 'ɒ';
  if (name === 'AO' && next !== 'R' && !/a[uwl]|ough|oa|water/.test(spelling)) return 'ɒ';
  return SYMBOLS[name] ?? '';
}
