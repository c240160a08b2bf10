import { setImmediate } from 'node:timers/promises';
import { type CompereError, usageError } from '../base/errors.ts';
import { MICROPHONE_RATE } from '../protocol/audio.ts';
import { type Excerpt, resampled } from './resample.ts';
import { toIntegers } from './samples.ts';
import { DECODERS, describeEncoding, describeOtherFile } from './wav-encodings.ts';

export interface Wav {
  /** The format's number and the bits in a sample, as in `PCM_16`. */
  encoding: string;
  channels: number;
  sampleRate: number;
  /** The room that each sample takes, which may be more than its bits need. */
  sampleBytes: number;
  sound: Buffer;
}

export const PCM_16 = '1/16';

/** This format keeps the real one further on in its header. */
const EXTENSIBLE = 0xfffe;
const HEADER_BYTES = 44;
const RATES = { least: 4000, most: 384_000 };
const MOST_MINUTES = 120;
const MOST_CHANNELS = 64;
/** Before the sound. Real files have a handful. */
const MOST_CHUNKS = 1000;
/** The samples that are converted in one go. */
const BLOCK = MICROPHONE_RATE / 2;

export function isWav(bytes: Uint8Array): boolean {
  return /^(RIFF|RF64|BW64).{4}WAVE/s.test(headOf(bytes));
}

/** The sound in a WAV file, as the microphone would give it: mono, 16-bit, at `MICROPHONE_RATE`. */
export function readWav(bytes: Uint8Array): Int16Array {
  const { clip, fill } = prepare(bytes, MOST_MINUTES);
  for (let at = 0; at < clip.length; at += BLOCK) fill(at);
  return clip;
}

/** As `readWav`, for a server: live conversations go on between its blocks. */
export async function readUploadedWav(
  bytes: Uint8Array,
  mostMinutes: number,
  signal: AbortSignal,
): Promise<Int16Array> {
  const { clip, fill } = prepare(bytes, mostMinutes);
  for (let at = 0; at < clip.length; at += BLOCK) {
    signal.throwIfAborted();
    fill(at);
    await setImmediate();
  }
  return clip;
}

function prepare(bytes: Uint8Array, mostMinutes: number) {
  const wav = parseWav(bytes);
  const { frames, excerpt } = mixedDown(wav);
  const seconds = frames / wav.sampleRate;
  if (seconds > mostMinutes * 60) {
    throw usageError(`The audio is longer than ${mostMinutes} minutes.`, 'Cut it into shorter files.');
  }
  const clip = new Int16Array(Math.round(seconds * MICROPHONE_RATE));
  const converted = resampled(excerpt, wav.sampleRate, MICROPHONE_RATE);
  const fill = (at: number) => clip.set(toIntegers(converted(at, Math.min(BLOCK, clip.length - at))), at);
  return { clip, fill };
}

function mixedDown({ encoding, channels, sampleBytes, sound }: Wav): { frames: number; excerpt: Excerpt } {
  const decode = DECODERS[encoding];
  if (!decode) throw unreadable(`it is ${describeEncoding(encoding)}`);
  const frames = Math.floor(sound.length / sampleBytes / channels);
  const excerpt: Excerpt = (start, count) => {
    const mono = new Float32Array(count);
    for (let frame = Math.max(start, 0); frame < Math.min(start + count, frames); frame++) {
      let sum = 0;
      for (let channel = 0; channel < channels; channel++)
        sum += decode(sound, (frame * channels + channel) * sampleBytes);
      mono[frame - start] = sum / channels;
    }
    return mono;
  };
  return { frames, excerpt };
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
  if (!isWav(bytes)) throw unreadable(`it is ${describeOtherFile(headOf(bytes))}`);
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  let format: Buffer | undefined;
  let longLength: number | undefined;
  for (let start = 20, chunks = 0; start <= file.length && chunks < MOST_CHUNKS; chunks++) {
    const name = file.toString('latin1', start - 8, start - 4);
    const length = file.readUInt32LE(start - 4);
    if (name === 'fmt ') format = file.subarray(start, start + length);
    // RF64 keeps the length of its sound here, in 64 bits.
    if (name === 'ds64' && start + 16 <= file.length) longLength = Number(file.readBigUInt64LE(start + 8));
    // A writer that streams cannot know the length, and leaves zero or far too much.
    if (name === 'data')
      return {
        ...parseFormat(format),
        sound: file.subarray(start, start + ((longLength ?? length) || Infinity)),
      };
    start += length + (length % 2) + 8;
  }
  throw unreadable('its header is damaged');
}

function parseFormat(format: Buffer | undefined): Omit<Wav, 'sound'> {
  if (!format || format.length < 16) throw unreadable('its header is damaged');
  const code = format.readUInt16LE(format.readUInt16LE(0) === EXTENSIBLE && format.length >= 26 ? 24 : 0);
  const channels = format.readUInt16LE(2);
  const sampleRate = format.readUInt32LE(4);
  if (channels === 0 || channels > MOST_CHANNELS) {
    throw unreadable(`it has ${channels} channels, not 1 to ${MOST_CHANNELS}`);
  }
  if (sampleRate < RATES.least || sampleRate > RATES.most) {
    throw unreadable(`its sample rate, ${sampleRate} Hz, is outside ${RATES.least} to ${RATES.most}`);
  }
  // Samples of 12 or 20 bits are padded with zeros below. ALSA's S24_LE pads 24 bits to 32 above.
  const bytes = Math.ceil(format.readUInt16LE(14) / 8);
  const isPadded = bytes === 3 && format.readUInt16LE(12) === 4 * channels;
  return { encoding: `${code}/${8 * bytes}`, channels, sampleRate, sampleBytes: isPadded ? 4 : bytes };
}

function headOf(bytes: Uint8Array): string {
  return String.fromCharCode(...bytes.subarray(0, 12));
}

function unreadable(cause: string): CompereError {
  return usageError(
    `Cannot read the audio: ${cause}.`,
    'Convert it with `ffmpeg -i FILE -ar 16000 -ac 1 out.wav`.',
  );
}
