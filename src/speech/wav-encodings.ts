/** By the format's number and the bits in a sample. Each gives the sample at an offset, from -1 to 1. */
export const DECODERS: Record<string, (sound: Buffer, at: number) => number> = {
  '1/8': (sound, at) => sound.readUInt8(at) / 2 ** 7 - 1,
  '1/16': (sound, at) => sound.readInt16LE(at) / 2 ** 15,
  '1/24': (sound, at) => sound.readIntLE(at, 3) / 2 ** 23,
  '1/32': (sound, at) => sound.readInt32LE(at) / 2 ** 31,
  '3/32': (sound, at) => sound.readFloatLE(at) || 0,
  '3/64': (sound, at) => sound.readDoubleLE(at) || 0,
  '6/8': (sound, at) => fromALaw(sound.readUInt8(at)),
  '7/8': (sound, at) => fromMuLaw(sound.readUInt8(at)),
};

/** By the format's number. */
const COMPRESSIONS: Record<string, string> = { 2: 'ADPCM', 17: 'IMA ADPCM', 49: 'GSM', 85: 'MP3' };

/** How the files begin that people take for WAV. */
const OTHER_KINDS = Object.entries({
  MP3: /^(ID3|\xff[\xe2\xe3\xf2\xf3\xfa\xfb])/,
  AAC: /^\xff[\xf1\xf9]/,
  'MP4 or M4A': /^.{4}ftyp/s,
  Ogg: /^OggS/,
  FLAC: /^fLaC/,
  WebM: /^.E\xdf\xa3/s,
  AIFF: /^FORM/,
  CAF: /^caff/,
  AMR: /^#!AMR/,
  'Sun AU': /^\.snd/,
  RIFX: /^RIFX/,
  Wave64: /^riff/,
});

export function describeEncoding(encoding: string): string {
  const [format = '', bits] = encoding.split('/');
  const compression = COMPRESSIONS[format];
  return compression
    ? `compressed as ${compression}`
    : `compressed or unusual (format ${format}, ${bits} bits)`;
}

/** `head` is a file's first bytes, one character each. */
export function describeOtherFile(head: string): string {
  const kind = OTHER_KINDS.find(([, start]) => start.test(head))?.[0];
  return kind ? `${kind}, not WAV` : head ? 'not a WAV file' : 'empty';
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
