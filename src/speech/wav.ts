import { type CompereError, usageError } from '../base/errors.ts';
import { MICROPHONE_RATE } from '../protocol/audio.ts';
import { resample, toIntegers } from './samples.ts';

export interface Wav {
  /** The format's number and the bits in a sample, as in `PCM_16`. */
  encoding: string;
  channels: number;
  sampleRate: number;
  sound: Buffer;
}

export const PCM_16 = '1/16';

/** Each gives the sample at an offset, from -1 to 1. */
const DECODERS: Record<string, (sound: Buffer, at: number) => number> = {
  '1/8': (sound, at) => sound.readUInt8(at) / 2 ** 7 - 1,
  [PCM_16]: (sound, at) => sound.readInt16LE(at) / 2 ** 15,
  '1/24': (sound, at) => sound.readIntLE(at, 3) / 2 ** 23,
  '1/32': (sound, at) => sound.readInt32LE(at) / 2 ** 31,
  '3/32': (sound, at) => sound.readFloatLE(at) || 0,
  '3/64': (sound, at) => sound.readDoubleLE(at) || 0,
  '6/8': (sound, at) => fromALaw(sound.readUInt8(at)),
  '7/8': (sound, at) => fromMuLaw(sound.readUInt8(at)),
};

/** This format keeps the real one further on in its header. */
const EXTENSIBLE = 0xfffe;
const HEADER_BYTES = 44;
const RATES = { least: 4000, most: 384_000 };
const MOST_MINUTES = 120;

export function isWav(bytes: Uint8Array): boolean {
  return /^(RIFF|RF64).{4}WAVE/s.test(String.fromCharCode(...bytes.subarray(0, 12)));
}

/** The sound in a WAV file, as the microphone would give it: mono, 16-bit, at `MICROPHONE_RATE`. */
export function readWav(bytes: Uint8Array): Int16Array {
  const { encoding, channels, sampleRate, sound } = parseWav(bytes);
  const decode = DECODERS[encoding];
  if (!decode) throw unreadable(`it is compressed or unusual (format/bits ${encoding})`);
  const size = Number(encoding.split('/')[1]) / 8;
  const length = Math.floor(sound.length / size / channels);
  if (length > MOST_MINUTES * 60 * sampleRate) {
    throw usageError(`The audio is longer than ${MOST_MINUTES} minutes.`, 'Cut it into shorter files.');
  }

  const mono = new Float32Array(length).map((_, frame) => {
    let sum = 0;
    for (let channel = 0; channel < channels; channel++)
      sum += decode(sound, (frame * channels + channel) * size);
    return sum / channels;
  });
  return toIntegers(resample(mono, sampleRate, MICROPHONE_RATE));
}

export function writeWav(samples: Int16Array, sampleRate: number): Uint8Array {
  const header = Buffer.alloc(HEADER_BYTES, 'RIFF....WAVEfmt ....................data....');
  header.writeUInt32LE(HEADER_BYTES - 8 + samples.byteLength, 4);
  header.writeUInt32LE(16, 16); // The length of the format chunk.
  header.writeUInt16LE(1, 20); // Integer samples.
  header.writeUInt16LE(1, 22); // One channel.
  header.writeUInt32LE(sampleRate, 24);
  header.writeUInt32LE(sampleRate * 2, 28); // Bytes in a second.
  header.writeUInt16LE(2, 32); // Bytes in a frame.
  header.writeUInt16LE(16, 34); // Bits in a sample.
  header.writeUInt32LE(samples.byteLength, 40);
  return Buffer.concat([header, new Uint8Array(samples.buffer, samples.byteOffset, samples.byteLength)]);
}

/** Finds the format and the sound. The sound may be cut short, as it is in the first bytes of a stream. */
export function parseWav(bytes: Uint8Array): Wav {
  if (!isWav(bytes)) throw unreadable('it is not a WAV file');
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  let format: Buffer | undefined;
  for (let start = 20; start <= file.length; ) {
    const name = file.toString('latin1', start - 8, start - 4);
    const length = file.readUInt32LE(start - 4);
    if (name === 'fmt ') format = file.subarray(start, start + length);
    // A writer that streams cannot know the length, and leaves zero or far too much.
    if (name === 'data')
      return { ...parseFormat(format), sound: file.subarray(start, length ? start + length : undefined) };
    start += length + (length % 2) + 8;
  }
  throw unreadable('its header is damaged');
}

function parseFormat(format: Buffer | undefined): Omit<Wav, 'sound'> {
  if (!format || format.length < 16) throw unreadable('its header is damaged');
  const code = format.readUInt16LE(format.readUInt16LE(0) === EXTENSIBLE && format.length >= 26 ? 24 : 0);
  const channels = format.readUInt16LE(2);
  const sampleRate = format.readUInt32LE(4);
  if (channels === 0) throw unreadable('it has 0 channels');
  if (sampleRate < RATES.least || sampleRate > RATES.most) {
    throw unreadable(`its sample rate, ${sampleRate} Hz, is outside ${RATES.least} to ${RATES.most}`);
  }
  return { encoding: `${code}/${format.readUInt16LE(14)}`, channels, sampleRate };
}

/** The two telephone encodings of ITU-T G.711: a sign, three bits of exponent and four of mantissa. */
function fromMuLaw(byte: number): number {
  const size = ((((~byte & 15) << 3) + 132) << ((~byte >> 4) & 7)) - 132;
  return (byte & 128 ? size : -size) / 2 ** 15;
}

function fromALaw(byte: number): number {
  const exponent = ((byte ^ 0x55) >> 4) & 7;
  const mantissa = (((byte ^ 0x55) & 15) << 4) + 8;
  const size = exponent === 0 ? mantissa : (mantissa + 256) << (exponent - 1);
  return (byte & 128 ? size : -size) / 2 ** 15;
}

function unreadable(cause: string): CompereError {
  return usageError(
    `Cannot read the audio: ${cause}.`,
    'Convert it with `ffmpeg -i FILE -ar 16000 -ac 1 out.wav`.',
  );
}
