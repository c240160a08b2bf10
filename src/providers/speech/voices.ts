export interface VoiceInfo {
  name: string;
  description: string;
  /** A BCP 47 tag. */
  language: string;
  licence: string;
}

const PIPER = { language: 'en-US', licence: 'Public domain' };
const KOKORO = { language: 'en-US', licence: 'Apache-2.0' };

/** Trained by Bryce Beattie. They are quick on any machine. */
const PIPER_VOICES = {
  kristin: { name: 'Kristin', description: 'American woman, from LibriVox readings', ...PIPER },
  john: { name: 'John', description: 'American man, from LibriVox readings', ...PIPER },
  ljspeech: { name: 'Linda', description: 'American woman, from the LJ Speech data set', ...PIPER },
} satisfies Record<string, VoiceInfo>;

const KOKORO_VOICES = {
  heart: { name: 'Heart', description: 'American woman, by Kokoro: needs more CPU', ...KOKORO },
  michael: { name: 'Michael', description: 'American man, by Kokoro: needs more CPU', ...KOKORO },
  bella: { name: 'Bella', description: 'American woman, by Kokoro: needs more CPU', ...KOKORO },
} satisfies Record<string, VoiceInfo>;

/** The embedded voices. */
export const VOICES = { ...PIPER_VOICES, ...KOKORO_VOICES };

export type PiperVoiceId = keyof typeof PIPER_VOICES;
export type KokoroVoiceId = keyof typeof KOKORO_VOICES;

export function isPiperVoice(id: string): id is PiperVoiceId {
  return Object.hasOwn(PIPER_VOICES, id);
}

export function isKokoroVoice(id: string): id is KokoroVoiceId {
  return Object.hasOwn(KOKORO_VOICES, id);
}
