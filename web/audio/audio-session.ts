/** Safari takes a page's own sound for an effect, which an iPhone on silent does not play, unless it is told otherwise. */
export function setAudioSession(type: 'playback' | 'play-and-record'): void {
  const { audioSession } = navigator as Navigator & { audioSession?: { type: string } };
  if (audioSession) audioSession.type = type;
}
