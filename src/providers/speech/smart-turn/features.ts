import type { Pcm } from '../../../hearing/types.ts';
import { MICROPHONE_RATE } from '../../../protocol/audio.ts';
import { fourierTransform } from './fft.ts';

export const BANDS = 80;
export const FRAMES = 800;
const HOP = 160;
const SAMPLES = FRAMES * HOP;
const WINDOW = 400;
const BINS = WINDOW / 2 + 1;
/** In powers of ten, how far below the loudest value the floor lies. */
const RANGE = 8;

const transform = fourierTransform([4, 4, 5, 5]);
const HANN = Float64Array.from({ length: WINDOW }, (_, i) => Math.sin((Math.PI * i) / WINDOW) ** 2);
const FILTERS = melFilters();
const EDGE = WINDOW / 2;

// Made afresh for each clip, these would pile up by the dozen before a collection.
const wave = new Float32Array(EDGE + SAMPLES + EDGE);
const features = new Float32Array(BANDS * FRAMES);

/** Whisper's log-mel spectrogram of the last eight seconds, as `BANDS` rows of `FRAMES`. Good until the next call. */
export function logMel(clip: Pcm): Float32Array {
  const heard = clip.subarray(-SAMPLES);
  writeWave(heard);
  // The frames that hold only padding are alike, so just the last of them is worked out.
  const first = 2 * Math.max(0, Math.floor((SAMPLES - heard.length - WINDOW) / (2 * HOP)));
  const pair = new Float64Array(2 * WINDOW);
  const powers = [new Float64Array(BINS), new Float64Array(BINS)] as const;

  for (let frame = first; frame < FRAMES; frame += 2) {
    // Two real frames share one complex transform.
    for (let i = 0; i < WINDOW; i++) {
      pair[2 * i] = (wave[frame * HOP + i] ?? 0) * (HANN[i] ?? 0);
      pair[2 * i + 1] = (wave[(frame + 1) * HOP + i] ?? 0) * (HANN[i] ?? 0);
    }
    separate(transform(pair), ...powers);
    writeBands(powers[0], frame);
    writeBands(powers[1], frame + 1);
  }
  for (let row = 0; row < features.length; row += FRAMES) {
    features.fill(features[row + first] ?? 0, row, row + first);
  }
  return rescaled(features);
}

/** Padded in front to full length, with mean 0 and variance 1, and mirrored for half a window at each end. */
function writeWave(heard: Pcm): void {
  let [sum, squares] = [0, 0];
  for (let i = 0; i < heard.length; i++) {
    const sample = heard[i] ?? 0;
    sum += sample;
    squares += sample * sample;
  }
  const mean = sum / SAMPLES;
  const gain = 1 / Math.sqrt(squares / SAMPLES - mean ** 2 + 1e-7 * 32_768 ** 2);

  const end = EDGE + SAMPLES;
  wave.fill(-mean * gain);
  for (let i = 0; i < heard.length; i++) wave[end - heard.length + i] = ((heard[i] ?? 0) - mean) * gain;
  for (let i = 1; i <= EDGE; i++) {
    wave[EDGE - i] = wave[EDGE + i] ?? 0;
    wave[end - 1 + i] = wave[end - 1 - i] ?? 0;
  }
}

/** The power spectra of the two frames that were the real and the imaginary input. */
function separate(spectrum: Float64Array, first: Float64Array, second: Float64Array): void {
  for (let bin = 0; bin < BINS; bin++) {
    const mirror = (WINDOW - bin) % WINDOW;
    const a = spectrum[2 * bin] ?? 0;
    const b = spectrum[2 * bin + 1] ?? 0;
    const c = spectrum[2 * mirror] ?? 0;
    const d = spectrum[2 * mirror + 1] ?? 0;
    first[bin] = ((a + c) ** 2 + (b - d) ** 2) / 4;
    second[bin] = ((a - c) ** 2 + (b + d) ** 2) / 4;
  }
}

function writeBands(power: Float64Array, frame: number): void {
  let at = frame;
  for (const { firstBin, weights } of FILTERS) {
    let energy = 0;
    for (let i = 0; i < weights.length; i++) energy += (power[firstBin + i] ?? 0) * (weights[i] ?? 0);
    features[at] = Math.log10(Math.max(energy, 1e-10));
    at += FRAMES;
  }
}

function rescaled(logs: Float32Array): Float32Array {
  let loudest = Number.NEGATIVE_INFINITY;
  for (let i = 0; i < logs.length; i++) loudest = Math.max(loudest, logs[i] ?? 0);
  for (let i = 0; i < logs.length; i++) logs[i] = (Math.max(logs[i] ?? 0, loudest - RANGE) + 4) / 4;
  return logs;
}

/** Triangles of equal area on Slaney's mel scale, which is linear below 1 kHz and logarithmic above. */
function melFilters(): { firstBin: number; weights: Float64Array }[] {
  const step = Math.log(6.4) / 27;
  const topMel = 15 + Math.log(MICROPHONE_RATE / 2 / 1000) / step;
  const corner = (index: number) => {
    const mel = (index * topMel) / (BANDS + 1);
    return mel < 15 ? (mel * 1000) / 15 : 1000 * Math.exp((mel - 15) * step);
  };
  const binWidth = MICROPHONE_RATE / WINDOW;

  return Array.from({ length: BANDS }, (_, band) => {
    const [low, peak, high] = [corner(band), corner(band + 1), corner(band + 2)];
    const firstBin = Math.ceil(low / binWidth);
    const weights = Float64Array.from({ length: Math.floor(high / binWidth) + 1 - firstBin }, (_, i) => {
      const hertz = (firstBin + i) * binWidth;
      return (Math.min((hertz - low) / (peak - low), (high - hertz) / (high - peak)) * 2) / (high - low);
    });
    return { firstBin, weights };
  });
}
