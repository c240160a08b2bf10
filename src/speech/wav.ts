import wavefile from 'wavefile';
import { type CompereError, messageOf, usageError } from '../base/errors.ts';
import { MICROPHONE_RATE } from '../protocol/audio.ts';
import { toIntegers } from './samples.ts';

/** The parts of a `WaveFile` that its own types leave vague. */
type Wav = wavefile.WaveFile & {
  fmt: { audioFormat: number; numChannels: number; sampleRate: number; subformat: number[] };
  data: { samples: Uint8Array };
};

const FORMAT = { integer: 1, float: 3, aLaw: 6, muLaw: 7, extensible: 0xfffe };
const RATES = { least: 4000, most: 384_000 };
const MOST_CHANNELS = 64;
const MOST_BYTES = 256 * 2 ** 20;

export function isWav(bytes: Uint8Array): boolean {
  return /^(RIFF|RIFX|RF64).{4}WAVE/s.test(String.fromCharCode(...bytes.subarray(0, 12)));
}

/** The sound in a WAV file, as the microphone would give it: mono, 16-bit, at `MICROPHONE_RATE`. */
export function readWav(bytes: Uint8Array): Int16Array {
  if (bytes.length > MOST_BYTES) throw unreadable(`it is larger than ${MOST_BYTES / 2 ** 20} MB`);
  const wav = parseWav(bytes);
  const { numChannels, sampleRate } = wav.fmt;
  if (wav.data.samples.length === 0) return new Int16Array();

  const mono = new wavefile.WaveFile();
  mono.fromScratch(1, sampleRate, '32f', mixDown(decode(wav), numChannels));
  if (sampleRate !== MICROPHONE_RATE) mono.toSampleRate(MICROPHONE_RATE);
  return toIntegers(mono.getSamples(true));
}

export function writeWav(samples: Int16Array, sampleRate: number): Uint8Array {
  const wav = new wavefile.WaveFile();
  wav.fromScratch(1, sampleRate, '16', samples);
  return wav.toBuffer();
}

/** Reads the header. The sound may be cut short, as it is in the first bytes of a stream. */
export function parseWav(bytes: Uint8Array): Wav {
  if (!isWav(bytes)) throw unreadable('it is not a WAV file');
  let wav: Wav;
  try {
    wav = new wavefile.WaveFile(bytes) as Wav;
  } catch (error) {
    throw unreadable(`its header is damaged (${messageOf(error)})`);
  }
  const { numChannels, sampleRate } = wav.fmt;
  if (!(numChannels >= 1 && numChannels <= MOST_CHANNELS)) throw unreadable(`it has ${numChannels} channels`);
  if (!(sampleRate >= RATES.least && sampleRate <= RATES.most)) {
    throw unreadable(`its sample rate, ${sampleRate} Hz, is outside ${RATES.least} to ${RATES.most}`);
  }
  return wav;
}

/** Interleaved samples from -1 to 1. */
function decode(wav: Wav): Float64Array {
  const extensible = wav.fmt.audioFormat === FORMAT.extensible;
  const format = extensible ? wav.fmt.subformat[0] : wav.fmt.audioFormat;
  if (!Object.values(FORMAT).includes(format ?? 0)) throw unreadable(`it is compressed (format ${format})`);
  try {
    if (format === FORMAT.aLaw) wav.fromALaw();
    if (format === FORMAT.muLaw) wav.fromMuLaw();
    if (format === FORMAT.float && extensible) {
      // The library would take these for integers.
      wav.fmt.audioFormat = FORMAT.float;
      wav.fromBuffer(wav.toBuffer());
    }
    wav.toBitDepth('32f');
    return wav.getSamples(true);
  } catch (error) {
    throw unreadable(`its samples are damaged (${messageOf(error)})`);
  }
}

function mixDown(interleaved: Float64Array, channels: number): Float64Array {
  return new Float64Array(Math.floor(interleaved.length / channels)).map((_, frame) => {
    let sum = 0;
    for (let channel = 0; channel < channels; channel++) sum += interleaved[frame * channels + channel] || 0;
    return sum / channels;
  });
}

function unreadable(cause: string): CompereError {
  return usageError(
    `Cannot read the audio: ${cause}.`,
    'Convert it with `ffmpeg -i FILE -ar 16000 -ac 1 out.wav`.',
  );
}
