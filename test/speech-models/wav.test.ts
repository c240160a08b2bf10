import fc from 'fast-check';
import { expect, it } from 'vitest';
import { CompereError } from '../../src/base/errors.ts';
import { largest } from '../../src/speech/samples.ts';
import { readWav, writeWav } from '../../src/speech/wav.ts';

/** A fifth of a second of a tone at half of full scale, laid out byte by byte. */
function wav({ rate = 16_000, bits = 16, channels = 1, format = 1, extensible = false, pitch = 440 }) {
  const size = bits / 8;
  const data = Buffer.alloc((rate / 5) * channels * size);
  for (let i = 0; i * size < data.length; i++) {
    const value = Math.sin((2 * Math.PI * pitch * Math.floor(i / channels)) / rate) / 2;
    if (format === 3) data[bits === 32 ? 'writeFloatLE' : 'writeDoubleLE'](value, i * size);
    else if (bits === 8) data[i] = Math.round(128 + value * 127);
    else data.writeIntLE(Math.round(value * 2 ** (bits - 1)), i * size, size);
  }
  const fmt = Buffer.alloc(extensible ? 40 : 16);
  fmt.writeUInt16LE(extensible ? 0xfffe : format, 0);
  fmt.writeUInt16LE(channels, 2);
  fmt.writeUInt32LE(rate, 4);
  fmt.writeUInt32LE(rate * channels * size, 8);
  fmt.writeUInt16LE(channels * size, 12);
  fmt.writeUInt16LE(bits, 14);
  if (extensible) fmt.set([22, 0, bits, 0, 0, 0, 0, 0, format], 16);
  const chunk = (name: string, ...body: Buffer[]) => {
    const length = Buffer.from(Uint32Array.of(Buffer.concat(body).length).buffer);
    return Buffer.concat([Buffer.from(name), length, ...body]);
  };
  return chunk(
    'RIFF',
    Buffer.from('WAVE'),
    chunk('fmt ', fmt),
    chunk('JUNK', Buffer.alloc(6)),
    chunk('data', data),
  );
}

it('reads back exactly what it wrote', () => {
  fc.assert(
    fc.property(fc.int16Array(), (samples) => {
      expect([...readWav(writeWav(samples, 16_000))]).toEqual([...samples]);
    }),
    { seed: 1 },
  );
});

it.each([
  { rate: 8000, bits: 8 },
  { rate: 22_050 },
  { rate: 44_100, channels: 2 },
  { rate: 48_000, bits: 24, channels: 6, extensible: true },
  { rate: 96_000, bits: 32 },
  { bits: 32, format: 3 },
  { bits: 64, format: 3 },
  { rate: 48_000, bits: 32, format: 3, channels: 2, extensible: true },
])('keeps the length, pitch and level of %j', (layout) => {
  const samples = readWav(wav(layout));
  expect(Math.abs(samples.length - 3200)).toBeLessThan(3);
  const middle = samples.subarray(800, 2400);
  expect(largest(middle) / 16_384).toBeCloseTo(1, 1);
  const cycles = middle.filter((sample, i) => sample < 0 && middle[i + 1]! >= 0).length;
  expect(Math.abs(cycles - 44)).toBeLessThanOrEqual(1);
});

it.each([
  ['A-law', 6, [0xd5, 0x55, 0xaa, 0x2a], [8, -8, 32_256, -32_256]],
  ['µ-law', 7, [0xff, 0xfe, 0x80, 0x00], [0, 8, 32_124, -32_124]],
])('decodes %s', (_, format, codes, samples) => {
  const bytes = wav({ format, bits: 8 });
  bytes.set(codes, bytes.indexOf('data') + 8);
  expect([...readWav(bytes).subarray(0, 4)]).toEqual(samples);
});

it('does not fold high sounds down into speech', () => {
  expect(largest(readWav(wav({ rate: 48_000, pitch: 14_000 })).subarray(800, 2400))).toBeLessThan(300);
});

it.each([0, 0xffffffff])('reads a recording whose writer left %i as its length', (length) => {
  const bytes = wav({});
  for (const at of [4, bytes.indexOf('data') + 4]) bytes.writeUInt32LE(length, at);
  expect(readWav(bytes)).toHaveLength(3200);
});

it('reads as much as there is of a file cut short', () => {
  expect(readWav(wav({}).subarray(0, -1001))).toHaveLength(2699);
});

it.each([
  [Buffer.from('ID3 an MP3 file'), 'not a WAV file'],
  [Buffer.alloc(0), 'not a WAV file'],
  [wav({}).subarray(0, 30), 'header is damaged'],
  [wav({ format: 85 }), 'compressed'],
  [wav({ rate: 5 }), 'sample rate'],
  [wav({ channels: 0 }), '0 channels'],
])('names what it cannot read (%#)', (bytes, cause) => {
  expect(() => readWav(bytes)).toThrow(cause);
});

it('answers any damage to the header with sound or a named cause', () => {
  const damage = fc.array(fc.tuple(fc.nat(80), fc.nat(255)), { maxLength: 6 });
  fc.assert(
    fc.property(damage, fc.boolean(), (changes, extensible) => {
      const bytes = wav({ extensible }).subarray(0, 400);
      for (const [at, value] of changes) bytes[at] = value;
      try {
        readWav(bytes);
      } catch (error) {
        expect(error).toBeInstanceOf(CompereError);
      }
    }),
    { seed: 1, numRuns: 1000 },
  );
});
