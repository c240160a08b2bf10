import type { Viseme, VisemeCue, WordCue } from '../../../protocol/audio.ts';
import { largest, levels, toIntegers } from '../../../speech/samples.ts';
import { isMark, type SpokenWord } from '../../../speech/spoken-words.ts';
import { addCue, visemeOf } from '../../../speech/visemes.ts';
import type { SpeechChunk } from '../../../speech/voice.ts';

/** One symbol of the model's input. */
export interface Unit {
  symbol: string;
  /** On the last symbol of a word: how far the text has then been voiced. */
  end?: number;
}

export type TimedUnit = Unit & { samples: number };

const WINDOW_SECONDS = 0.005;
/** Against the loudest window: -40 dB. */
const SILENT = 0.01;
/** Windows kept on each side of the sound. */
const MARGIN = 4;

/** The silence after a mark, in seconds. Without a mark the next phrase carries the sentence on. */
const PAUSES: Record<string, number> = { '.': 0.3, '?': 0.3, '!': 0.3, ':': 0.2, ';': 0.2, ',': 0.14 };
const NO_PAUSE = 0.03;

/** Every phrase is brought to this peak, so that voices and phrases are equally loud. */
const PEAK = 0.8;
const MOST_GAIN = 4;

/** `phonemes` has one entry for each word. */
export function toUnits(words: SpokenWord[], phonemes: string[]): Unit[] {
  const units: Unit[] = [{ symbol: '^' }];
  for (const [index, word] of words.entries()) {
    const symbols = [...(phonemes[index] ?? '')];
    if (symbols.length > 0 && units.length > 1 && !isMark(word)) units.push({ symbol: ' ' });
    units.push(
      ...symbols.map((symbol, at) => (at < symbols.length - 1 ? { symbol } : { symbol, end: word.end })),
    );
  }
  return [...units, { symbol: '$' }];
}

/** Cuts the model's own silence from both ends, adds the pause that the text asks for, and places the cues. */
export function toChunk(audio: Float32Array, sampleRate: number, units: TimedUnit[]): SpeechChunk {
  const { start, end } = findSound(audio, Math.round(sampleRate * WINDOW_SECONDS));
  const sound = toIntegers(audio.subarray(start, end), Math.min(PEAK / largest(audio), MOST_GAIN));
  const pause = PAUSES[units.at(-2)?.symbol ?? ''] ?? NO_PAUSE;
  const samples = new Int16Array(sound.length + Math.round(pause * sampleRate));
  samples.set(sound);

  const visemes: VisemeCue[] = [];
  const words: WordCue[] = [];
  let position = -start;
  const now = () => Math.max(0, Math.min(position, sound.length));
  for (const [index, unit] of units.entries()) {
    const viseme = shapeAt(units, index);
    if (viseme) addCue(visemes, viseme, now());
    position += unit.samples;
    if (unit.end !== undefined) words.push({ end: unit.end, at: now() });
  }
  addCue(visemes, 'sil', sound.length);
  return { samples, sampleRate, visemes, words };
}

/** Undefined where the mouth keeps the shape that it has. */
function shapeAt(units: Unit[], index: number): Viseme | undefined {
  const { symbol = '' } = units[index] ?? {};
  const next = units[index + 1]?.symbol ?? '';
  // A stress mark's time belongs to its vowel, an h is breathed through its vowel, and "tʃ" is one sound.
  if (/[\^ˈˌh]/.test(symbol) || /^(tʃ|dʒ)$/.test(symbol + next)) return shapeAt(units, index + 1);
  // Piper's voices say "əʊ" with rounded lips throughout.
  return symbol + next === 'əʊ' ? 'O' : visemeOf(symbol);
}

function findSound(audio: Float32Array, window: number): { start: number; end: number } {
  const loudness = levels(audio, window);
  const threshold = largest(loudness) * SILENT;
  const first = loudness.findIndex((level) => level > threshold);
  const last = loudness.findLastIndex((level) => level > threshold);
  return { start: Math.max(0, first - MARGIN) * window, end: (last + 1 + MARGIN) * window };
}
