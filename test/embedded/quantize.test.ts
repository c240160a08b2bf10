import fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodedBytes, Q4_0, Q8_0 } from '../../src/providers/embedded/convert/quantize.ts';

function scaleOf(block: Buffer): number {
  const bits = block.readUInt16LE(0);
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  return (bits >> 15 ? -1 : 1) * (exponent ? 2 ** (exponent - 15) * (1 + fraction) : 2 ** -14 * fraction);
}

const nibble = (block: Buffer, i: number) => ((block[2 + (i % 16)] >> (i < 16 ? 0 : 4)) & 15) - 8;
const byte = (block: Buffer, i: number) => block.readInt8(2 + i);

test.each([
  ['Q4_0', Q4_0, nibble, 1 / 7],
  ['Q8_0', Q8_0, byte, 1 / 127],
])('%s keeps each value within a step', (_name, encoding, level, step) => {
  const blocks = fc.array(fc.integer({ min: -1000, max: 1000 }), { minLength: 32, maxLength: 32 });
  fc.assert(
    fc.property(blocks, fc.constantFrom(0, 1e-6, 1e-3, 0.1), (numbers, size) => {
      const values = Float32Array.from(numbers, (number) => number * size);
      const block = Buffer.alloc(encodedBytes(encoding, 32));
      encoding.encode(values, block);
      const bound = Math.max(...values.map(Math.abs)) * step + 2 ** -17;
      const errors = values.map((value, i) => Math.abs(value - level(block, i) * scaleOf(block)));
      expect(Math.max(...errors)).toBeLessThanOrEqual(bound);
    }),
    { seed: 1 },
  );
});
