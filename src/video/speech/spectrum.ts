import { fourierTransform } from '../../hearing/fft.ts';
import { at, dot, range, sum } from '../drawing/numbers.ts';

/** Sound at 16 kHz is described every 10 ms, by the 25 ms around then. */
export const HOP = 160;
const WINDOW = 400;
const HERTZ_PER_BIN = 16_000 / WINDOW;
const BANDS = 24;
const COEFFICIENTS = 11;
/** In hertz. */
const [LOWEST, HUM, HIGHEST] = [100, 280, 6500];

const transform = fourierTransform([4, 4, 5, 5]);
const TAPER = range(0, WINDOW).map((index) => 0.54 - 0.46 * Math.cos((2 * Math.PI * index) / (WINDOW - 1)));
const COSINES = range(0, COEFFICIENTS).map((order) =>
  range(0, BANDS).map((band) => Math.cos((Math.PI * order * (band + 0.5)) / BANDS)),
);

/** The power at each frequency, for each hop. */
export function spectraOf(sound: Float32Array): number[][] {
  return range(0, Math.floor(sound.length / HOP)).map((hop) => {
    const input = new Float64Array(2 * WINDOW);
    const first = hop * HOP + (HOP - WINDOW) / 2;
    for (let index = 0; index < WINDOW; index++) {
      // Taking most of the sample before lifts the high sounds, and removes rumble.
      input[2 * index] =
        at(TAPER, index) * ((sound[first + index] ?? 0) - 0.95 * (sound[first + index - 1] ?? 0));
    }
    const output = transform(input);
    return range(0, WINDOW / 2).map((bin) => at(output, 2 * bin) ** 2 + at(output, 2 * bin + 1) ** 2);
  });
}

/** The power above a room's hum. */
export const powerOf = (spectrum: number[]) => sum(spectrum.slice(HUM / HERTZ_PER_BIN));

/**
 * Mel cepstra, which tell sounds apart and say little of the pitch. `stretch` multiplies the frequencies, as
 * a shorter throat does. Power below `floor` counts as silence, so that a quiet room and a silent voice agree.
 */
export function cepstraOf(spectra: number[][], stretch: number, floor: number): number[][] {
  const mel = (hertz: number) => Math.log(1 + hertz / 700);
  const spacing = (mel(HIGHEST) - mel(LOWEST)) / (BANDS + 1);
  const filters = range(0, BANDS).map((band) =>
    range(0, WINDOW / 2).map((bin) =>
      Math.max(0, 1 - Math.abs((mel(bin * HERTZ_PER_BIN * stretch) - mel(LOWEST)) / spacing - band - 1)),
    ),
  );
  return spectra.map((spectrum) => {
    const levels = filters.map((filter) => Math.log(dot(filter, spectrum) + floor));
    return COSINES.map((cosines) => dot(cosines, levels));
  });
}
