import { VISEMES, type Viseme, type VisemeCue } from '../protocol/audio.ts';

/** The IPA symbols that each shape of the mouth stands for. */
const SOUNDS: Record<Viseme, string> = {
  sil: ',.;:?!',
  PP: 'pbm',
  FF: 'fv',
  TH: 'θð',
  DD: 'tdɾʔ',
  kk: 'kɡgŋx',
  CH: 'ʃʒ',
  SS: 'sz',
  nn: 'nl',
  RR: 'ɹrɚɜ',
  aa: 'aæɑʌɐ',
  E: 'eɛə',
  I: 'iɪᵻj',
  O: 'oɔɒ',
  U: 'uʊw',
};

/** Undefined for symbols with no shape of their own, such as a stress mark or an h. */
export function visemeOf(symbol: string): Viseme | undefined {
  return VISEMES.find((viseme) => SOUNDS[viseme].includes(symbol));
}

/** Adds a cue unless the mouth has that shape already. A cue that would last no time is replaced. */
export function addCue(cues: VisemeCue[], viseme: Viseme, at: number): void {
  if (cues.at(-1)?.at === at) cues.pop();
  if (cues.at(-1)?.viseme !== viseme) cues.push({ viseme, at });
}
