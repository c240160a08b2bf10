import type { Ms } from '../base/clock.ts';
import { levelOf } from '../base/samples.ts';
import { MICROPHONE_RATE } from '../protocol/audio.ts';
import { fourierTransform } from './fft.ts';
import { FRAME_DURATION, FRAME_SAMPLES, frames, type JudgedFrame, STILL_VOICED } from './types.ts';

/** How long after it is said to have been played a sound may come back. Reports can be later than the sound. */
const SOONEST: Ms = -96;
const LATEST: Ms = 608;
/** Delays are tried a quarter of a frame apart. */
const STEPS = 4;
const STEP = FRAME_SAMPLES / STEPS;

const SIZE = 500;
const transform = fourierTransform([4, 5, 5, 5]);
const WINDOW = Float64Array.from({ length: SIZE }, (_, i) => Math.sin((Math.PI * (i + 0.5)) / SIZE) ** 2);
/** From 130 Hz to 3.5 kHz, which any loudspeaker passes. */
const [LOWEST, HIGHEST] = [4, 110];
/** Each bin is set against this many on either side, which removes the colour of the room and the volume. */
const NEIGHBOURS = 4;
const BINS = HIGHEST + NEIGHBOURS;
/** The share of its power that a room's ringing keeps over one step. It dies away in about half a second. */
const DECAY = 0.8;

/** The likeness that shows echo in a sound as a whole, and the one that each syllable needs to be nothing else. */
const SOME = 0.3;
const ALL = 0.4;
/** About a syllable. */
const STRETCH = frames(192);
/** A stretch this far below the loudest, 8 dB, is too faint to tell by. */
const FAINT = 0.4;

/** How much of a sound is the presenter's own voice come back. */
export type EchoShare = 'none' | 'some' | 'all';

/** What the loudspeaker played between two times, at the microphone's rate. Undefined if it was silent. */
export type Played = (from: Ms, to: Ms) => Float32Array | undefined;

/**
 * Compares the harmonics of what was heard with those of what was played, at the delay that fits best.
 * Another voice, or the same words at another time, has its harmonics elsewhere.
 */
export function echoIn(heard: readonly JudgedFrame[], endedAt: Ms, played: Played): EchoShare {
  const reference = played(endedAt - heard.length * FRAME_DURATION - LATEST, endedAt - SOONEST);
  if (!reference) return 'none';
  const patterns = patternsInRoom(reference);
  const voiced = heard.flatMap(({ samples, voice }, index) =>
    voice < STILL_VOICED ? [] : [{ index, level: levelOf(samples), pattern: patternOf(spectrumOf(samples)) }],
  );
  const levels = voiced.map(({ level }) => level);

  let best: number[] = [];
  for (let shift = 0; shift * STEP <= ((LATEST - SOONEST) * MICROPHONE_RATE) / 1000; shift++) {
    const fits = voiced.map(
      ({ index, level, pattern }) => level * dot(pattern, patterns[index * STEPS + shift]),
    );
    if (sum(fits) > sum(best)) best = fits;
  }
  if (sum(best) <= SOME * sum(levels)) return 'none';

  const loudness = stretches(levels);
  const faint = FAINT * Math.max(...loudness);
  const fits = stretches(best);
  return loudness.every((level, at) => level < faint || (fits[at] ?? 0) > ALL * level) ? 'all' : 'some';
}

/** The pattern at each step of a sound, as it would be in a room that rings. */
function patternsInRoom(sound: Float32Array): Float32Array[] {
  let ringing = new Float32Array(BINS);
  return Array.from({ length: Math.floor(sound.length / STEP) }, (_, step) => {
    const spectrum = spectrumOf(sound.subarray(step * STEP));
    ringing = ringing.map((power, bin) => DECAY * power + (1 - DECAY) * (spectrum[bin] ?? 0));
    return patternOf(spectrum.map((power, bin) => power + (ringing[bin] ?? 0)));
  });
}

/** The power in each bin. */
function spectrumOf(samples: Int16Array | Float32Array): Float32Array {
  const input = new Float64Array(2 * SIZE);
  for (let i = 0; i < SIZE; i++) input[2 * i] = (samples[i] ?? 0) * (WINDOW[i] ?? 0);
  const output = transform(input);
  return new Float32Array(BINS).map(
    (_, bin) => (output[2 * bin] ?? 0) ** 2 + (output[2 * bin + 1] ?? 0) ** 2,
  );
}

/** The peaks and troughs of a spectrum, as a vector of length one, or zeros for silence. */
function patternOf(spectrum: Float32Array): Float32Array {
  const strengths = spectrum.map((power) => Math.sqrt(Math.sqrt(power)));
  const pattern = new Float32Array(HIGHEST - LOWEST).map((_, i) => {
    let usual = 0;
    for (let bin = LOWEST + i - NEIGHBOURS; bin <= LOWEST + i + NEIGHBOURS; bin++)
      usual += (strengths[bin] ?? 0) / (2 * NEIGHBOURS + 1);
    return usual > 0 ? ((strengths[LOWEST + i] ?? 0) - usual) / Math.sqrt(usual) : 0;
  });
  const length = Math.sqrt(dot(pattern, pattern)) || 1;
  return pattern.map((value) => value / length);
}

/** The sum of each run of `STRETCH` values. */
function stretches(values: number[]): number[] {
  const count = Math.max(1, values.length - STRETCH + 1);
  return Array.from({ length: count }, (_, at) => sum(values.slice(at, at + STRETCH)));
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

function dot(one: Float32Array, other: Float32Array | undefined): number {
  let total = 0;
  for (let i = 0; i < one.length; i++) total += (one[i] ?? 0) * (other?.[i] ?? 0);
  return total;
}
