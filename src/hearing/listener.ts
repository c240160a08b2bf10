import { branch, DONE } from '../base/abort.ts';
import type { Clock, Ms } from '../base/clock.ts';
import { joinSamples } from '../base/samples.ts';
import { ClipDictation } from './clip-dictation.ts';
import { EchoGate } from './echo-gate.ts';
import { type EchoShare, echoIn, type Played } from './echo-match.ts';
import { type MeasuredFrame, Nearness } from './nearness.ts';
import {
  type Detector,
  type Dictate,
  type Expectation,
  FRAME_DURATION,
  FRAME_SAMPLES,
  frames,
  type Hearing,
  type JudgedFrame,
  type Pcm,
  STILL_VOICED,
  VOICE_ON,
} from './types.ts';
import { VisitorDictation } from './visitor-dictation.ts';

/** Clatter wavers below this, and is sometimes recognised as a word. Even one short word reaches it. */
const SURELY_VOICE = 0.75;
/** The first silence worth recognising at. The turn machine decides if it ends the turn. */
const SHORT_SILENCE = frames(96);
/** How much of an utterance is compared with what was played. */
const COMPARED = frames(3000);
/** How far back an utterance may turn out to have begun. */
const SOFT_START = frames(1500);
const LONGEST_UTTERANCE = frames(120_000);
const STALLED_MICROPHONE: Ms = 3000;
/** What is left of a sentence that a stall cut in two ends at a silence this long. */
const END_OF_REMAINDER = frames(512);

/** All the words since `forget`, with what is needed to read them. */
export interface Words {
  text: string;
  since: Ms;
  echo: EchoShare;
  expected: Expectation | undefined;
}

/** What belongs to a pause is never sent once the voice is back. */
export type HearingEvent =
  | { type: 'voice_started' }
  | { type: 'voice_paused'; at: Ms }
  | { type: 'silence_heard'; length: Ms }
  | ({ type: 'words_settled' | 'transcribed' } & Words)
  | { type: 'voice_ended' }
  | { type: 'voice_lost' };

interface ListenerOptions extends Hearing {
  clock: Clock;
  signal: AbortSignal;
  /** Whether the presenter's voice could be in the air. */
  mayEcho(): boolean;
  played: Played;
  /** Whether the presenter is working on a reply or saying it. */
  isReplying(): boolean;
  /** Asked when an utterance begins. */
  expect?(): Expectation;
  onEvent(event: HearingEvent): void;
  onError(error: unknown): void;
}

interface Utterance {
  since: Ms;
  /** When its last frame was heard, going by the one that came soonest. */
  until: Ms;
  length: number;
  /** Whether the detector was sure of any of it, or the person held the button. */
  isSpeech: boolean;
  expected: Expectation | undefined;
  dictation: VisitorDictation;
  /** Set while the person is silent. Aborting `work` gives up what the pause began. */
  pause?: { work: AbortController; isRecognising: boolean };
}

/** Turns one microphone into the starts, pauses and words of the visitor's speech. */
export class Listener {
  readonly #options: ListenerOptions;
  readonly #dictate: Dictate;
  readonly #microphone: ReturnType<Detector['watch']>;
  readonly #watching: AbortController;
  readonly #echo = new EchoGate();
  readonly #nearness = new Nearness();
  #partial: Pcm | undefined;
  #recent: MeasuredFrame[] = [];
  #utterance: Utterance | undefined;
  #silentFrames = 0;
  #isHeld = false;
  /** Frames that are still with the detector, and how many of them came before the microphone closed. */
  #unjudged = 0;
  #beforeClosing = 0;
  /** After a stall in mid-sentence, the silent frames that must come before anything is heard again. */
  #toSkip = 0;
  #lastFrameAt: Ms = 0;
  #stopWatching = () => {};

  constructor(options: ListenerOptions) {
    const { detector, recognizer } = options;
    this.#options = options;
    const { signal } = (this.#watching = branch(options.signal));
    this.#dictate =
      recognizer.listen?.(signal) ?? ((_, expectation) => new ClipDictation(recognizer, expectation));
    this.#microphone = detector.watch({
      signal,
      onFrame: (frame) => this.#take(frame),
      onError: (error) => this.#fail(error),
    });
  }

  /** Takes audio in pieces of any length. */
  push(samples: Pcm): void {
    const audio = this.#partial ? joinSamples([this.#partial, samples]) : samples;
    let start = 0;
    for (; start + FRAME_SAMPLES <= audio.length; start += FRAME_SAMPLES) {
      this.#unjudged++;
      this.#microphone.push(audio.subarray(start, start + FRAME_SAMPLES));
    }
    this.#partial = start < audio.length ? audio.subarray(start) : undefined;
  }

  /** The person has the floor until `flush`, however long they pause and however softly they speak. */
  hold(): void {
    this.#isHeld = true;
    this.#beforeClosing = this.#toSkip = 0;
    this.#nearness.forgetVisitor();
  }

  /** The person has closed the microphone, so whatever was being said is complete. */
  flush(): void {
    this.#beforeClosing = this.#unjudged;
    if (this.#beforeClosing === 0) this.#end();
  }

  /** The utterance so far was the presenter's own voice. */
  markAsEcho(): void {
    this.#echo.learn(this.#ownFrames().map(({ samples }) => samples));
  }

  /** Drops the utterance so far. If it `wasTurn`, that is how loud the visitor is. */
  forget(wasTurn = false): void {
    if (wasTurn && this.#utterance) this.#nearness.learn();
    this.#nearness.forgetUtterance();
    this.#stopWatching();
    this.#utterance?.pause?.work.abort(DONE);
    this.#utterance?.dictation.end();
    this.#utterance = undefined;
    this.#recent = this.#recent.slice(Math.max(0, this.#recent.length - this.#silentFrames));
  }

  close(): void {
    this.forget();
    this.#watching.abort(DONE);
  }

  #take(frame: JudgedFrame): void {
    if (this.#watching.signal.aborted) return;
    try {
      this.#unjudged = Math.max(0, this.#unjudged - 1);
      if (this.#toSkip > 0) this.#skip(frame);
      else this.#follow(frame);
      if (this.#beforeClosing > 0 && --this.#beforeClosing === 0) this.#end();
    } catch (error) {
      this.#fail(error);
    }
  }

  #fail(error: unknown): void {
    if (this.#watching.signal.aborted) return;
    this.#options.onError(error);
    this.#options.onEvent({ type: 'voice_lost' });
    this.close();
  }

  /** A sentence whose start was lost may mean the opposite without it. */
  #skip({ voice }: JudgedFrame): void {
    this.#toSkip = voice >= VOICE_ON ? END_OF_REMAINDER : this.#toSkip - 1;
  }

  #follow(judged: JudgedFrame): void {
    const { clock, mayEcho, isReplying, onEvent } = this.#options;
    const nearness = this.#nearness;
    this.#lastFrameAt = clock.now();
    if (this.#utterance && ++this.#utterance.length > LONGEST_UTTERANCE) return this.#end();

    const isEcho = !this.#utterance && mayEcho() && this.#echo.isEcho(judged.samples);
    const frame = nearness.measure(isEcho ? { ...judged, voice: 0 } : judged, isReplying());
    const speaking = this.#utterance !== undefined && !this.#utterance.pause;
    const isVisitor = this.#utterance ? nearness.outOfReach === 0 : nearness.isNear;
    const voiced = isVisitor && frame.voice >= (speaking ? STILL_VOICED : VOICE_ON);
    if (voiced) nearness.count(frame);
    if (voiced && !speaking) this.#start();
    // Faint voice that turns out to be somebody else's was the visitor's silence all along.
    this.#silentFrames = voiced ? 0 : Math.max(this.#silentFrames + 1, nearness.outOfReach);
    if (this.#recent.push(frame) > COMPARED) this.#recent.shift();

    const utterance = this.#utterance;
    if (!utterance) return;
    utterance.until = Math.min(utterance.until + FRAME_DURATION, this.#lastFrameAt);
    utterance.isSpeech ||= this.#isHeld || (voiced && frame.voice >= SURELY_VOICE);
    utterance.dictation.push(frame);
    if (this.#isHeld || this.#silentFrames < SHORT_SILENCE) return;
    this.#pause(utterance);
    onEvent({ type: 'silence_heard', length: this.#silentFrames * FRAME_DURATION });
  }

  #start(): void {
    const utterance = (this.#utterance ??= this.#newUtterance());
    utterance.pause?.work.abort(DONE);
    utterance.pause = undefined;
    this.#stopWatching();
    this.#watchForStall();
    this.#options.onEvent({ type: 'voice_started' });
  }

  #newUtterance(): Utterance {
    const since = this.#lastFrameAt;
    const expected = this.#options.expect?.();
    const begin = () =>
      this.#dictate((text) => {
        if (this.#utterance?.dictation === dictation && this.#isVisitors(this.#utterance))
          this.#tell('words_settled', text, this.#utterance);
      }, expected);
    const dictation = new VisitorDictation(begin, this.#nearness, this.#recent.slice(-SOFT_START));
    return { since, until: since, length: 0, isSpeech: false, expected, dictation };
  }

  /** A microphone that stops must not keep the floor, and what it cut short must not be acted on. */
  #watchForStall(): void {
    const { clock, onEvent } = this.#options;
    const left = this.#lastFrameAt + STALLED_MICROPHONE - clock.now();
    // Words that are still to come may end the turn with the silence that has been heard.
    if (left > 0 || this.#utterance?.pause?.isRecognising) {
      this.#stopWatching = clock.after(left > 0 ? left : STALLED_MICROPHONE, () => this.#watchForStall());
      return;
    }
    // A detector that was flooded has dropped some frames, which will never come back.
    this.#unjudged = 0;
    if (this.#beforeClosing > 0) return this.#end();
    this.#toSkip = 1;
    onEvent({ type: 'voice_lost' });
  }

  #end(): void {
    this.#isHeld = false;
    this.#beforeClosing = 0;
    if (!this.#utterance) return;
    this.#stopWatching();
    this.#pause(this.#utterance);
    this.#options.onEvent({ type: 'voice_ended' });
  }

  #pause(utterance: Utterance): void {
    if (utterance.pause) return;
    const { clock, onEvent, onError } = this.#options;
    const pause = { work: branch(this.#watching.signal), isRecognising: true };
    utterance.pause = pause;
    const { signal } = pause.work;
    onEvent({ type: 'voice_paused', at: clock.now() - this.#silentFrames * FRAME_DURATION });
    const words = this.#isVisitors(utterance) ? utterance.dictation.words(signal) : Promise.resolve('');
    void words
      .catch((error) => {
        // A recogniser that fails is reported, and the conversation goes on.
        if (!signal.aborted) onError(error);
        return '';
      })
      .then((text) => {
        pause.isRecognising = false;
        if (!signal.aborted) this.#tell('transcribed', text, utterance);
      });
  }

  #isVisitors({ isSpeech }: Utterance): boolean {
    return isSpeech && !this.#nearness.isFaint;
  }

  #tell(type: 'words_settled' | 'transcribed', text: string, { since, until, expected }: Utterance): void {
    const { played, onEvent } = this.#options;
    const echo = text ? echoIn(this.#ownFrames(), until, played) : 'none';
    onEvent({ type, text, since, echo, expected });
  }

  #ownFrames(): MeasuredFrame[] {
    return this.#recent.slice(-1 - (this.#utterance?.length ?? 0));
  }
}
