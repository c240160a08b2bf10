import type { SpokenWord } from '../../../speech/spoken-words.ts';
import { type Accent, COMMON_SYMBOLS, isVowel, STRESS_MARKS, transcribe } from '../phonetic/transcribe.ts';

// biome-ignore format: a table
const SYMBOLS: Record<string, string> = {
  ...COMMON_SYMBOLS, AE: 'æ', AH0: 'ə', ER0: 'ɚ', IY0: 'i', OW: 'oʊ', ER: 'ɜːɹ',
};

/** American English in the notation of eSpeak NG, which is what Kokoro's own libraries give it. */
const AMERICAN: Accent = {
  // biome-ignore format: a table
  weakForms: {
    a: ['ɐ'], an: ['ɐn'], the: ['ðə', 'ðɪ'], to: ['tə', 'tʊ'], and: ['ænd'], of: ['ʌv'], was: ['wʌz'], with: ['wɪð'],
  },
  recast: (sounds) =>
    sounds
      .map((sound, index) => {
        if (isVowel(sound))
          return STRESS_MARKS[sound.slice(-1)] + (SYMBOLS[sound] ?? SYMBOLS[sound.slice(0, -1)] ?? '');
        const isFlap =
          sound === 'T' &&
          /\d$|^R$/.test(sounds[index - 1] ?? '') &&
          /^(IY|ER|IH)0$/.test(sounds[index + 1] ?? '');
        return isFlap ? 'ɾ' : (SYMBOLS[sound] ?? sound.toLowerCase());
      })
      .join(''),
};

export function toPhonemes(words: SpokenWord[]): string[] {
  return transcribe(words, AMERICAN);
}
