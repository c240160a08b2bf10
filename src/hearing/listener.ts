import { branch, DONE } from '../base/abort.ts';
import type { Clock, Ms } from '../base/clock.ts';
import { joinSamples } from '../base/samples.ts';
import { ClipDictation } from './clip-dictation.ts';
import { EchoGate } from './echo-gate.ts';
import {
  type Detector,
  type Dictate,
  type Dictation,
  type Expectation,
  FRAME_DURATION,
  FRAME_SAMPLES,
  frames,
  type Hearing,
  type JudgedFrame,
  type Pcm,
  STILL_VOICED,
} from './types.ts';

/** Being above `STILL_VOICED`, this keeps a wavering voice from flickering. */
const VOICE_ON = 0.5;
/** Kept from before the voice is noticed, for soft first sounds. */
const LEAD_IN = frames(320);
/** The first silence worth recognising at. The turn machine decides if it ends the turn. */
const SHORT_SILENCE = frames(96);
/** The judge is costly, so it is spared the gaps between words. */
const JUDGED_SILENCE = frames(224);
const JUDGED_AUDIO = frames(8000);
const FINISHED = 0.5;
const LONGEST_UTTERANCE = frames(120_000);
const STALLED_MICROPHONE: Ms = 1500;

/** `text` is all the words since `forget`. What belongs to a pause is never sent once the voice is back. */
export type HearingEvent =
  | { type: 'voice_started' }
  | { type: 'voice_paused'; at: Ms }
  | { type: 'words_settled' | 'transcribed'; text: string; since: Ms }
  | { type: 'judged'; finished: boolean }
  | { type: 'unjudged' }
  | { type: 'voice_ended' };

interface ListenerOptions extends Hearing {
  clock: Clock;
  signal: AbortSignal;
  /** Whether the presenter's voice could be in the air. */
  mayEcho(): boolean;
  /** Asked when an utterance begins. */
  expect?(): Expectation;
  onEvent(event: HearingEvent): void;
  onError(error: unknown): void;
}

interface Utterance {
  since: Ms;
  length: number;
  dictation: Dictation;
  /** Set while the person is silent. Aborting it gives up the work that the pause began. */
  pause?: AbortController;
}

/** Turns one microphone into the starts, pauses and words of speech. */
export class Listener {
  readonly #options: ListenerOptions;
  readonly #dictate: Dictate;
  readonly #microphone: ReturnType<Detector['watch']>;
  readonly #watching: AbortController;
  readonly #echo = new EchoGate();
  #partial: Pcm | undefined;
  /** The lead-in, or during an utterance as much of it as the judge wants. */
  #recent: JudgedFrame[] = [];
  #utterance: Utterance | undefined;
  #silentFrames = 0;
  #isHeld = false;
  #lastFrameAt: Ms = 0;
  #stopWatching = () => {};

  constructor(options: ListenerOptions) {
    const { detector, recognizer, signal } = options;
    this.#options = options;
    this.#dictate =
      recognizer.listen?.(signal) ?? ((_, expectation) => new ClipDictation(recognizer, expectation));
    this.#watching = branch(signal);
    this.#microphone = detector.watch({
      signal: this.#watching.signal,
      onFrame: (frame) => this.#take(frame),
      onError: (error) => this.#fail(error),
    });
  }

  /** Takes audio in pieces of any length. */
  push(samples: Pcm): void {
    const audio = this.#partial ? joinSamples([this.#partial, samples]) : samples;
    let start = 0;
    for (; start + FRAME_SAMPLES <= audio.length; start += FRAME_SAMPLES) {
      this.#microphone.push(audio.subarray(start, start + FRAME_SAMPLES));
    }
    this.#partial = start < audio.length ? audio.subarray(start) : undefined;
  }

  /** The person has the floor until `flush`, however long they pause. */
  hold(): void {
    this.#isHeld = true;
  }

  /** No more audio is coming for now, so whatever was being said is complete. */
  flush(): void {
    this.#isHeld = false;
    if (!this.#utterance) return;
    this.#pause(this.#utterance);
    this.#options.onEvent({ type: 'voice_ended' });
  }

  /** The utterance so far was the presenter's own voice. */
  markAsEcho(): void {
    this.#echo.learn(this.#recent.map(({ samples }) => samples));
  }

  /** Drops the utterance so far. */
  forget(): void {
    this.#stopWatching();
    this.#utterance?.pause?.abort(DONE);
    this.#utterance?.dictation.end();
    this.#utterance = undefined;
    this.#recent = this.#recent.slice(this.#recent.length - Math.min(this.#silentFrames, LEAD_IN));
  }

  close(): void {
    this.forget();
    this.#watching.abort(DONE);
  }

  #take(frame: JudgedFrame): void {
    try {
      if (!this.#watching.signal.aborted) this.#follow(frame);
    } catch (error) {
      this.#fail(error);
    }
  }

  #fail(error: unknown): void {
    if (!this.#watching.signal.aborted) this.#options.onError(error);
    this.#watching.abort(DONE);
  }

  #follow(frame: JudgedFrame): void {
    this.#lastFrameAt = this.#options.clock.now();
    if (this.#utterance && ++this.#utterance.length > LONGEST_UTTERANCE) return this.flush();

    const speaking = this.#utterance !== undefined && !this.#utterance.pause;
    const isEcho = !this.#utterance && this.#options.mayEcho() && this.#echo.isEcho(frame.samples);
    const voiced = !isEcho && frame.voice >= (speaking ? STILL_VOICED : VOICE_ON);
    if (voiced && !speaking) this.#start();
    this.#silentFrames = voiced ? 0 : this.#silentFrames + 1;

    const utterance = this.#utterance;
    if (this.#recent.push(frame) > (utterance ? JUDGED_AUDIO : LEAD_IN)) this.#recent.shift();
    utterance?.dictation.push(frame);
    if (this.#isHeld) return;
    if (utterance && this.#silentFrames === SHORT_SILENCE) this.#pause(utterance);
    if (utterance?.pause && this.#silentFrames === JUDGED_SILENCE) void this.#judge(utterance.pause.signal);
  }

  #start(): void {
    const utterance = (this.#utterance ??= this.#newUtterance());
    utterance.pause?.abort(DONE);
    utterance.pause = undefined;
    this.#watchForStall();
    this.#options.onEvent({ type: 'voice_started' });
  }

  #newUtterance(): Utterance {
    const since = this.#lastFrameAt;
    const dictation = this.#dictate((text) => {
      if (this.#utterance?.dictation === dictation)
        this.#options.onEvent({ type: 'words_settled', text, since });
    }, this.#options.expect?.());
    for (const frame of this.#recent) dictation.push(frame);
    return { since, length: 0, dictation };
  }

  /** A client that goes quiet in mid-word must not keep the floor. */
  #watchForStall(): void {
    const { clock } = this.#options;
    const left = this.#lastFrameAt + STALLED_MICROPHONE - clock.now();
    if (left <= 0) this.flush();
    else this.#stopWatching = clock.after(left, () => this.#watchForStall());
  }

  #pause(utterance: Utterance): void {
    if (utterance.pause) return;
    const { clock, onEvent } = this.#options;
    const { signal } = (utterance.pause = branch(this.#options.signal));
    this.#stopWatching();
    onEvent({ type: 'voice_paused', at: clock.now() - this.#silentFrames * FRAME_DURATION });
    void this.#orElse('', utterance.dictation.words(signal), signal).then((text) => {
      if (!signal.aborted) onEvent({ type: 'transcribed', text, since: utterance.since });
    });
  }

  async #judge(signal: AbortSignal): Promise<void> {
    const { judge, onEvent } = this.#options;
    const verdict = judge?.judge(joinSamples(this.#recent.map(({ samples }) => samples)), signal);
    const probability = verdict && (await this.#orElse(undefined, verdict, signal));
    if (signal.aborted) return;
    if (probability === undefined) onEvent({ type: 'unjudged' });
    else onEvent({ type: 'judged', finished: probability >= FINISHED });
  }

  /** A model that fails is reported, and the turn goes on without it. */
  #orElse<T>(fallback: T, work: Promise<T>, signal: AbortSignal): Promise<T> {
    return work.catch((error) => {
      if (!signal.aborted) this.#options.onError(error);
      return fallback;
    });
  }
}
