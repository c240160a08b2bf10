export interface VoiceInfo {
  name: string;
  description: string;
  /** A BCP 47 tag. */
  language: string;
  licence: string;
}

const AMERICAN = { language: 'en-US', licence: 'Public domain' };

/** The embedded voices: Piper models trained by Bryce Beattie. */
export const VOICES = {
  kristin: { name: 'Kristin', description: 'American woman, from LibriVox readings', ...AMERICAN },
  john: { name: 'John', description: 'American man, from LibriVox readings', ...AMERICAN },
  ljspeech: { name: 'Linda', description: 'American woman, from the LJ Speech data set', ...AMERICAN },
} satisfies Record<string, VoiceInfo>;

export type VoiceId = keyof typeof VOICES;

export function isVoiceId(id: string): id is VoiceId {
  return Object.hasOwn(VOICES, id);
}
