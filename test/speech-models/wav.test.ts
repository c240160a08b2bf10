import fc from 'fast-check';
import { expect, it } from 'vitest';
import { CompereError } from '../../src/base/errors.ts';
import { largest } from '../../src/speech/samples.ts';
import { readUploadedWav, readWav, writeWav } from '../../src/speech/wav.ts';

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

it.each([
  ['12 bits in 16', 16, 12, 0x40_00],
  ['24 bits in 32, as ALSA records', 32, 24, 0x40_00_00],
])('reads %s', (_, room, bits, half) => {
  const bytes = wav({ bits: room });
  bytes.writeUInt16LE(bits, 34);
  bytes.writeIntLE(half, bytes.indexOf('data') + 8 + room / 8, room / 8);
  expect([...readWav(bytes).subarray(0, 2)]).toEqual([0, 16_384]);
});

it.each([8000, 11_025, 44_100, 47_999])(
  'converts from %i Hz with no seam between its blocks',
  async (rate) => {
    const tone = (at: number, rate: number) => 16_000 * Math.sin((2 * Math.PI * 440 * at) / rate);
    const bytes = writeWav(
      new Int16Array(2 * rate).map((_, at) => tone(at, rate)),
      rate,
    );
    const clip = await readUploadedWav(bytes, 1, new AbortController().signal);
    expect(clip).toHaveLength(32_000);
    expect(largest(clip.map((sample, at) => sample - tone(at, 16_000)).subarray(100, -100))).toBeLessThan(30);
  },
);

it('refuses an upload that is too long, and stops when told to', async () => {
  const bytes = writeWav(new Int16Array(61 * 4000), 4000);
  const stop = new AbortController();
  await expect(readUploadedWav(bytes, 1, stop.signal)).rejects.toThrow('longer than 1 minute');
  const reading = readUploadedWav(bytes, 2, stop.signal);
  stop.abort(new Error('Stopped.'));
  await expect(reading).rejects.toThrow('Stopped.');
});

it('does not fold high sounds down into speech', () => {
  expect(largest(readWav(wav({ rate: 48_000, pitch: 14_000 })).subarray(800, 2400))).toBeLessThan(300);
});

it.each([0, 0xffffffff])('reads a recording whose writer left %i as its length', (length) => {
  const bytes = wav({});
  for (const at of [4, bytes.indexOf('data') + 4]) bytes.writeUInt32LE(length, at);
  expect(readWav(bytes)).toHaveLength(3200);
});

it('takes the length of an RF64 file from its own chunk', () => {
  const [plain, sizes] = [wav({}), Buffer.alloc(36)];
  plain.writeUInt32LE(0xffffffff, plain.indexOf('data') + 4);
  sizes.write('ds64\x1c');
  sizes.writeUInt32LE(6000, 16);
  expect(readWav(Buffer.concat([Buffer.from('RF64....WAVE'), sizes, plain.subarray(12)]))).toHaveLength(3000);
});

it('reads as much as there is of a file cut short', () => {
  expect(readWav(wav({}).subarray(0, -1001))).toHaveLength(2699);
});

it.each([
  [Buffer.from('ID3\x04'), 'it is MP3, not WAV'],
  [Buffer.from('fffb9064', 'hex'), 'it is MP3, not WAV'],
  [Buffer.from('\0\0\0\x1cftypM4A '), 'M4A'],
  [Buffer.from('1a45dfa3', 'hex'), 'WebM'],
  [Buffer.from('Dear Sir'), 'not a WAV file'],
  [Buffer.alloc(0), 'it is empty'],
  [wav({ format: 17 }), 'compressed as IMA ADPCM'],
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
