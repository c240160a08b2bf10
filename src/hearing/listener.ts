import { branch } from '../base/abort.ts';
import type { Clock, Ms } from '../base/clock.ts';
import { Channel } from '../base/flow.ts';
import { joinSamples } from '../base/samples.ts';
import { MICROPHONE_RATE } from '../protocol/audio.ts';
import { type Detector, FRAME_SAMPLES, type JudgedFrame, type Pcm, type Recognizer } from './types.ts';

const FRAME: Ms = (1000 * FRAME_SAMPLES) / MICROPHONE_RATE;
const frames = (duration: Ms) => Math.round(duration / FRAME);

/** The gap between the two thresholds keeps a wavering voice from flickering. */
const VOICE_ON = 0.5;
const VOICE_OFF = 0.35;
/** Kept from before the voice is noticed, for soft first sounds. */
const LEAD_IN = frames(320);
/** The first silence worth recognising at. The turn machine decides if it ends the turn. */
const SHORT_SILENCE = frames(128);
/** After this much speech, a clear pause closes the clip, so that a long turn is not heard over and over. */
const LONG_CLIP = frames(6000);
const CLEAR_SILENCE = frames(288);
const LONGEST_UTTERANCE = frames(120_000);
/** A client that sends faster than this backlog drains loses the excess. */
const MAX_BACKLOG = frames(30_000);
const STALLED_MICROPHONE: Ms = 1500;

export type HearingEvent =
  | { type: 'voice_started' }
  | { type: 'voice_paused'; at: Ms }
  /** All the words since `forget`. It is never sent once the voice has started again. */
  | { type: 'transcribed'; text: string; since: Ms };

export interface ListenerOptions {
  detector: Detector;
  recognizer: Recognizer;
  clock: Clock;
  signal: AbortSignal;
  onEvent(event: HearingEvent): void;
  onError(error: unknown): void;
}

interface Utterance {
  since: Ms;
  length: number;
  /** The words of clips that are closed, and of the open one if it has been recognised as it stands. */
  earlier: string[];
  latest?: string;
  /** Set while the person is silent. Aborting it gives up the recognition that the pause began. */
  pause?: AbortController;
}

/** Turns one microphone into the starts, pauses and words of speech. */
export class Listener {
  readonly #options: ListenerOptions;
  readonly #frames = new Channel<Pcm>();
  #partial = new Int16Array(0);
  #clip: Pcm[] = [];
  #utterance: Utterance | undefined;
  #silentFrames = 0;
  #judgedAt: Ms = 0;
  #stopWatching = () => {};

  constructor(options: ListenerOptions) {
    this.#options = options;
    void this.#run();
  }

  /** Takes audio in pieces of any length. */
  push(samples: Pcm): void {
    const audio = joinSamples([this.#partial, samples]);
    let start = 0;
    for (; start + FRAME_SAMPLES <= audio.length; start += FRAME_SAMPLES) {
      if (this.#frames.backlog < MAX_BACKLOG) this.#frames.push(audio.subarray(start, start + FRAME_SAMPLES));
    }
    this.#partial = audio.subarray(start);
  }

  /** No more audio is coming for now. */
  flush(): void {
    if (this.#utterance && !this.#utterance.pause) this.#pause(this.#utterance);
  }

  /** Drops the utterance so far. */
  forget(): void {
    this.#stopWatching();
    this.#utterance?.pause?.abort();
    this.#utterance = undefined;
    this.#clip = this.#clip.slice(this.#clip.length - Math.min(this.#silentFrames, LEAD_IN));
  }

  close(): void {
    this.forget();
    this.#frames.close();
  }

  async #run(): Promise<void> {
    const { detector, signal, onError } = this.#options;
    try {
      for await (const frame of detector.detect(this.#frames, signal)) {
        if (!signal.aborted) this.#follow(frame);
      }
    } catch (error) {
      if (!signal.aborted) onError(error);
    }
  }

  #follow({ samples, voice }: JudgedFrame): void {
    const utterance = this.#utterance;
    this.#judgedAt = this.#options.clock.now();
    if (utterance && ++utterance.length > LONGEST_UTTERANCE) return this.flush();

    const speaking = utterance !== undefined && !utterance.pause;
    const voiced = voice >= (speaking ? VOICE_OFF : VOICE_ON);
    if (voiced && !speaking) this.#start();
    this.#silentFrames = voiced ? 0 : this.#silentFrames + 1;
    this.#clip.push(samples);
    if (!this.#utterance && this.#clip.length > LEAD_IN) this.#clip.shift();
    if (this.#silentFrames === SHORT_SILENCE) this.flush();
  }

  #start(): void {
    const utterance = (this.#utterance ??= { since: this.#judgedAt, length: 0, earlier: [] });
    if (utterance.latest && this.#clip.length > LONG_CLIP && this.#silentFrames >= CLEAR_SILENCE) {
      utterance.earlier.push(utterance.latest);
      this.#clip = this.#clip.slice(-CLEAR_SILENCE);
    }
    utterance.pause?.abort();
    utterance.pause = utterance.latest = undefined;
    this.#watchForStall();
    this.#options.onEvent({ type: 'voice_started' });
  }

  /** A client that goes quiet in mid-word must not keep the floor. */
  #watchForStall(): void {
    const { clock } = this.#options;
    const left = this.#judgedAt + STALLED_MICROPHONE - clock.now();
    if (left <= 0) this.flush();
    else this.#stopWatching = clock.after(left, () => this.#watchForStall());
  }

  #pause(utterance: Utterance): void {
    const { recognizer, clock, signal, onEvent, onError } = this.#options;
    const pause = (utterance.pause = branch(signal));
    this.#stopWatching();
    const words = recognizer.transcribe(joinSamples(this.#clip), pause.signal).catch((error) => {
      if (!pause.signal.aborted) onError(error);
      return '';
    });
    onEvent({ type: 'voice_paused', at: clock.now() - this.#silentFrames * FRAME });
    void words.then((latest) => {
      if (pause.signal.aborted) return;
      utterance.latest = latest;
      const text = [...utterance.earlier, latest].join(' ').trim();
      onEvent({ type: 'transcribed', text, since: utterance.since });
    });
  }
}
