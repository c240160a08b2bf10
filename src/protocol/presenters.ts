/** The built-in faces, and the built-in voice each has unless another is chosen. */
export const PRESENTERS = {
  maya: { name: 'Maya', voice: 'kristin' },
  leo: { name: 'Leo', voice: 'john' },
  amara: { name: 'Amara', voice: 'ljspeech' },
} as const;

export type PresenterId = keyof typeof PRESENTERS;

export const PRESENTER_IDS = Object.keys(PRESENTERS) as [PresenterId, ...PresenterId[]];
export const DEFAULT_PRESENTER: PresenterId = 'maya';

/** An imported face has the default presenter's. */
export function usualVoiceOf(face: string): string {
  return PRESENTERS[PRESENTER_IDS.find((id) => id === face) ?? DEFAULT_PRESENTER].voice;
}
