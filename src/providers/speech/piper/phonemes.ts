import type { SpokenWord } from '../../../speech/spoken-words.ts';
import { type Accent, COMMON_SYMBOLS, isVowel, STRESS_MARKS, transcribe } from '../phonetic/transcribe.ts';

/*
 * These voices are American, but they were trained on text transcribed as British English, in the
 * notation of eSpeak NG. They speak best when given the same, so the dictionary's sounds are recast.
 */

const SYMBOLS: Record<string, string> = { ...COMMON_SYMBOLS, AE: 'a', ER: 'ɜː', OW: 'əʊ' };
const BEFORE_R: Record<string, string> = { EH: 'eə', IH: 'iə', IY: 'iə', UH: 'ʊə', AW: 'aʊə', AY: 'aɪə' };

// biome-ignore format: a table
const WEAK_FORMS: Accent['weakForms'] = {
  a: ['ɐ'], an: ['ɐn'], the: ['ðə', 'ðɪ'], to: ['tə', 'tʊ'], and: ['and'], of: ['ɒv'], from: ['fɹɒm'], was: ['wɒz'],
  what: ['wˌɒt'], "what's": ['wˌɒts'], your: ['jɔː', 'jɔːɹ'], "you're": ['jɔː', 'jɔːɹ'], with: ['wɪð'],
  been: ['bˌiːn'], were: ['wɜː', 'wɜːɹ'], her: ['hɜː', 'hɜːɹ'],
};

export function toPhonemes(words: SpokenWord[]): string[] {
  return transcribe(words, { weakForms: WEAK_FORMS, recast });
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
