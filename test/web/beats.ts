import { SAMPLE_RATE } from '../support/scripted.ts';

export const HALF_BEAT = SAMPLE_RATE / 2;

/** Each phrase is two beats of one second: silent with the lips at rest, then loud with them wide open. */
export const beats = {
  async *speak(text: string) {
    const samples = Int16Array.from(
      { length: 4 * HALF_BEAT },
      (_, i) => (Math.floor(i / HALF_BEAT) % 2) * 12_000 * Math.cos(i / 6),
    );
    const visemes = [0, 1, 2, 3].map((half) => ({ viseme: half % 2 ? 'aa' : 'sil', at: half * HALF_BEAT }));
    yield { samples, sampleRate: SAMPLE_RATE, visemes, words: [{ at: 0, end: text.length }] };
  },
};

/** Notes, on the audio clock, when each beat is scheduled to sound. It reads Web Audio, and none of the page's own sums. */
export const SOUND_PROBE = `
  window.onsets = []; window.mouths = []; window.gaps = 0;
  let end = 0;
  const { start } = AudioBufferSourceNode.prototype;
  AudioBufferSourceNode.prototype.start = function (when, offset) {
    window.audio = this.context;
    if (end && when - end > 0.3) gaps++;
    end = when + this.buffer.duration;
    const samples = this.buffer.getChannelData(0);
    for (let i = 0, quiet = 0; i < samples.length; i++) {
      if (Math.abs(samples[i]) < 0.1) quiet++;
      else { if (quiet > 4000) onsets.push(when + i / this.buffer.sampleRate); quiet = 0; }
    }
    start.call(this, when, offset);
  };
`;
