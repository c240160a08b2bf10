import type { SpeechFrame } from '../../src/protocol/audio.ts';
import type { Playback } from '../../src/protocol/events.ts';
import { type Ms, now } from '../base/time.ts';

/** As often as the page looks at its player, and reports its place. */
const TICK: Ms = 33;
const REPORT_EVERY: Ms = 80;

/** One reply, as the visitor heard it. */
export interface Sound {
  reply: number;
  start: Ms;
  /** When its latest frame ran out. */
  end: Ms;
  /** For each phrase after the first, how long the speaker had been waiting for it. */
  gaps: Ms[];
  phrase: number;
}

/** Plays frames back to back in simulated real time, and reports its place as the page's player does. */
export class Speaker {
  readonly sounds: Sound[] = [];
  /** Each time that the voice was ducked, held or stopped. */
  readonly yields: Ms[] = [];
  readonly #report: (reply: number, samples: number) => void;
  readonly #hushed = new Set<number>();
  #queue: { frame: SpeechFrame; played: Ms | undefined }[] = [];
  #playback: Playback = 'normal';
  #playedTo = now();
  #reportedAt = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(report: (reply: number, samples: number) => void) {
    this.#report = report;
  }

  get isIdle(): boolean {
    return this.#queue.length === 0;
  }

  enqueue(frame: SpeechFrame): void {
    if (this.#hushed.has(frame.reply)) return;
    this.#change(() => this.#queue.push({ frame, played: undefined }));
  }

  hush(reply: number): void {
    this.#hushed.add(reply);
    this.#change(() => {
      if (this.#queue[0]?.frame.reply === reply) this.yields.push(now());
      this.#queue = this.#queue.filter(({ frame }) => frame.reply !== reply);
    });
  }

  /** The page ducks by 18 dB. */
  adjust(playback: Playback): void {
    this.#change(() => {
      if (!this.isIdle && this.#playback === 'normal' && playback !== 'normal') this.yields.push(now());
      this.#playback = playback;
    });
  }

  close(): void {
    clearTimeout(this.#timer);
  }

  /** Playback is worked out up to the very moment of each change, so no time depends on the tick. */
  #change(apply: () => void): void {
    this.#play();
    apply();
    this.#play();
    if (this.isIdle) return;
    this.#timer ??= setTimeout(() => this.#change(() => (this.#timer = undefined)), TICK);
  }

  #play(): void {
    const time = now();
    for (let clip = this.#queue[0]; clip && this.#playback !== 'held'; clip = this.#queue[0]) {
      const { frame } = clip;
      if (clip.played === undefined) this.#begin(frame);
      const length = (1000 * frame.samples.length) / frame.sampleRate;
      const played = Math.min(length, (clip.played ?? 0) + time - this.#playedTo);
      this.#playedTo += played - (clip.played ?? 0);
      clip.played = played;
      this.sounds.at(-1)!.end = this.#playedTo;
      if (played === length || time - this.#reportedAt >= REPORT_EVERY) {
        this.#reportedAt = time;
        this.#report(frame.reply, frame.offset + Math.round((played * frame.sampleRate) / 1000));
      }
      if (played < length) break;
      this.#queue.shift();
    }
    this.#playedTo = time;
  }

  #begin({ reply, phrase }: SpeechFrame): void {
    const start = this.#playedTo;
    const sound = this.sounds.at(-1);
    if (sound?.reply !== reply) this.sounds.push({ reply, phrase, start, end: start, gaps: [] });
    else if (sound.phrase !== phrase) {
      sound.gaps.push(start - sound.end);
      sound.phrase = phrase;
    }
  }
}
