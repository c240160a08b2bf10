import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Resampler } from '../../web/audio/resampler.ts';

const tone = (hertz: number, rate: number) =>
  Float32Array.from({ length: rate }, (_, i) => Math.sin((2 * Math.PI * hertz * i) / rate));
/** Leaves out the start, where the filter meets the silence before the stream. */
const peak = (samples: Float32Array) =>
  samples.subarray(200).reduce((most, x) => Math.max(most, Math.abs(x)), 0);

it.each([
  [48_000, 16_000],
  [44_100, 16_000],
  [16_000, 16_000],
  [22_050, 48_000],
])('keeps the pitch, level and timing of a tone from %i Hz to %i Hz', (from, to) => {
  const output = new Resampler(from, to).push(tone(3000, from));
  const wanted = tone(3000, to);
  expect(to - output.length).toBeLessThan(to / 500);
  expect(peak(output.map((x, i) => x - wanted[i]!))).toBeLessThan(0.005);
});

it.each([48_000, 44_100])(
  'removes what 16 kHz cannot hold from %i Hz, rather than folding it down',
  (from) => {
    expect(peak(new Resampler(from, 16_000).push(tone(9000, from)))).toBeLessThan(0.005);
  },
);

it('gives the same sound however the stream is cut', () => {
  const input = tone(440, 44_100).subarray(0, 2000);
  const whole = [...new Resampler(44_100, 16_000).push(input)];
  const property = fc.property(fc.array(fc.nat(input.length)), (cuts) => {
    const edges = [0, ...cuts.sort((a, b) => a - b)];
    const resampler = new Resampler(44_100, 16_000);
    expect(edges.flatMap((edge, i) => [...resampler.push(input.subarray(edge, edges[i + 1]))])).toEqual(
      whole,
    );
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});
