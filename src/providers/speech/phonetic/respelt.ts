import { withS } from './pronounce.ts';

/** The usual respelling key of English dictionaries and newspapers, in ARPAbet. The longest spelling is taken. */
// biome-ignore format: a table
const SOUNDS: Record<string, string> = {
  a: 'AE', ah: 'AA', aa: 'AA', ar: 'AA R', arr: 'AE R', air: 'EH R', aw: 'AO', au: 'AO', ay: 'EY', ai: 'EY', ey: 'EY',
  e: 'EH', eh: 'EH', err: 'EH R', ee: 'IY', ea: 'IY', eer: 'IH R', ear: 'IH R', er: 'ER', ew: 'Y UW', eye: 'AY',
  i: 'IH', ih: 'IH', irr: 'IH R', ir: 'ER', igh: 'AY', ie: 'AY', y: 'AY', ye: 'AY', uy: 'AY',
  o: 'AA', oh: 'OW', oa: 'OW', oe: 'OW', oo: 'UW', ooh: 'UW', oor: 'UH R', or: 'AO R', orr: 'AO R', ow: 'AW', ou: 'AW',
  oy: 'OY', oi: 'OY', u: 'AH', uh: 'AH', ə: 'AH', uu: 'UH', ue: 'UW', ur: 'ER', ər: 'ER', urr: 'AH R',
  c: 'K', ch: 'CH', tch: 'CH', ck: 'K', dh: 'DH', dg: 'JH', gh: 'G', h: 'HH', j: 'JH', kh: 'K', ng: 'NG', nk: 'NG K',
  ph: 'F', q: 'K', qu: 'K W', sh: 'SH', th: 'TH', wh: 'W', x: 'K S', zh: 'ZH',
};
/** Before one consonant and a silent e, as in "kate" and "rhyme". */
const LONG: Record<string, string> = { a: 'ay', e: 'ee', i: 'igh', y: 'igh', o: 'oh', u: 'oo' };
const SPELLING = new RegExp(
  ['y(?=[aiouə]|e.)', ...Object.keys(SOUNDS).sort((a, b) => b.length - a.length), '.'].join('|'),
  'g',
);

/** The sounds of "oh-KON-joh". The syllable in capitals is stressed, or else the first. */
export function pronounceRespelt(respelling: string): string[] {
  const stem = respelling.replace(/'s$/, '');
  const syllables = stem.split('-');
  const isMarked = (syllable: string) => /[A-Z]/.test(syllable) && !/[a-z]/.test(syllable);
  const main = Math.max(0, syllables.findLastIndex(isMarked));
  const sounds = syllables.flatMap((syllable, index) => {
    const stress = index === main ? 1 : isMarked(syllable) ? 2 : 0;
    return soundsOf(syllable.toLowerCase(), stress, index === syllables.length - 1);
  });
  // The two halves of a doubled consonant, as in "KEL-lee", are one sound.
  const single = sounds.filter((sound, index) => /\d/.test(sound) || sound !== sounds[index - 1]);
  return stem === respelling ? single : withS(single);
}

function soundsOf(syllable: string, stress: number, endsWord: boolean): string[] {
  const spelling = syllable
    .replace(/c(?=[eiy])/g, 's')
    .replace(/(?<=[aeiou].*)d?ge$/, 'je')
    .replace(/(?<![aeiou])([aeiouy])([^aeiouy])e$/, (_, vowel, consonant) => LONG[vowel] + consonant)
    .replace(/(?<=[aeiouy].*[^aeiouy])e$/, '')
    .replace(/(?<![aeiou])o$/, 'oh')
    .replace(/(?<![aeiou])a$/, stress ? 'a' : 'uh')
    .replace(/(?<![aeiou])i$/, endsWord ? 'ee' : 'i');
  let left = stress;
  return [...spelling.matchAll(SPELLING)].flatMap(({ 0: letters, index }) => {
    const isGlide = letters === 'y' && /^y([aiouə]|e.)/.test(spelling.slice(index));
    return (isGlide ? 'Y' : (SOUNDS[letters] ?? letters.toUpperCase())).split(' ').map((sound) => {
      if (!/^[AEIOU]/.test(sound)) return sound;
      const vowel = sound + left;
      left = 0;
      return vowel;
    });
  });
}
