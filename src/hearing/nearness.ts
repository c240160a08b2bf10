import { levelOf } from '../base/samples.ts';
import { frames, type JudgedFrame, STILL_VOICED, VOICE_ON } from './types.ts';

/** Loudness is taken over about a syllable. */
const SMOOTHING = frames(192);
/** A syllable 9 dB below a speaker's median may be theirs. A voice that is 18 dB down stays under that. */
const NEAR = 10 ** (-9 / 10);
/** An utterance whose median is 14 dB below the visitor's is somebody else's. */
const FAINT = 10 ** (-14 / 10);
/** An utterance is its own measure once it has this much voice, and the latest of it counts. */
const ENOUGH = frames(512);
const REMEMBERED = frames(4000);
/** A speaker's median is seldom more than 4 dB below their loudest half second. */
const PEAKS = 10 ** (-4 / 10);
/** How far a softer or shorter turn moves the visitor's level towards its own, in decibels. */
const SHIFT = 1 / 4;

/** How long a sentence may trail off after its last clear syllable, alone and with others talking. */
export const REACH = frames(768);
const REACH_AMONG_OTHERS = frames(128);
/** This much faint voice beyond that reach shows that others are talking, for a while. */
const OTHERS_VOICE = frames(384);
const OTHERS_STAY = frames(3000);

/** The visitor is taken to have gone after this long with no voice at all, or this long with only faint ones. */
const GONE_IN_SILENCE = frames(8000);
const GONE_AMONG_OTHERS = frames(30_000);

export interface MeasuredFrame extends JudgedFrame {
  /** The mean square of the syllable that ends with this frame. */
  power: number;
}

/** Tells the visitor's voice from those further off, by how loud the visitor has been. */
export class Nearness {
  readonly #syllable: number[] = [];
  /** The visitor's median power in earlier turns, or zero if there is no visitor yet. */
  #usual = 0;
  /** The powers of the utterance's own frames, and its speaker's median among them. */
  #powers: number[] = [];
  #level = 0;
  #faintVoice = 0;
  /** Frames since each of these was last so. */
  readonly #since = { near: Infinity, others: Infinity, voice: 0, exchange: 0 };

  /** Whether the last frame could begin an utterance. */
  get isNear(): boolean {
    return this.#since.near === 0;
  }

  /** For how many frames nothing could have belonged to the utterance under way. */
  get outOfReach(): number {
    return Math.max(0, this.#since.near - (this.hasOthers ? REACH_AMONG_OTHERS : REACH));
  }

  get hasOthers(): boolean {
    return this.#since.others < OTHERS_STAY;
  }

  /** Whether the utterance began loud enough, but is on the whole too faint to be the visitor's. */
  get isFaint(): boolean {
    return this.#level < FAINT * this.#usual;
  }

  get #isMeasured(): boolean {
    return this.#powers.length >= ENOUGH;
  }

  /** How loud the speaker should be. A loud start is not held against them, and a soft one counts at once. */
  get #expected(): number {
    if (this.#powers.length === 0 || this.isFaint) return this.#usual;
    return this.#isMeasured ? this.#level : Math.min(this.#level, this.#usual);
  }

  /** Call for every frame, in order. The visitor is not forgotten while `isAnswered`. */
  measure(frame: JudgedFrame, isAnswered: boolean): MeasuredFrame {
    const since = this.#since;
    if (this.#syllable.push(levelOf(frame.samples) ** 2) > SMOOTHING) this.#syllable.shift();
    const power = this.#syllable.reduce((sum, each) => sum + each) / SMOOTHING;
    const isVoice = frame.voice >= STILL_VOICED;
    const isNear = isVoice && power >= NEAR * this.#expected;

    since.near = isNear ? 0 : since.near + 1;
    since.voice = isVoice || isAnswered ? 0 : since.voice + 1;
    since.exchange = this.#powers.length > 0 || isAnswered ? 0 : since.exchange + 1;
    if (isNear || since.voice > REACH) this.#faintVoice = 0;
    else if (isVoice) this.#faintVoice++;
    since.others = isVoice && this.outOfReach > 0 && this.#faintVoice >= OTHERS_VOICE ? 0 : since.others + 1;
    if (since.voice > GONE_IN_SILENCE || since.exchange > GONE_AMONG_OTHERS) this.forgetVisitor();
    return { ...frame, power };
  }

  /** The frame last measured is speech in the utterance. */
  count({ power }: MeasuredFrame): void {
    if (!this.isNear) return;
    if (this.#powers.push(power) > REMEMBERED) this.#powers.shift();
    const sorted = this.#powers.toSorted((a, b) => b - a);
    // A louder speaker who comes in takes over before they have said half of the utterance.
    this.#level = Math.max(sorted[sorted.length >> 1] ?? 0, PEAKS * (sorted[ENOUGH] ?? 0));
  }

  /** Whether a frame is a clear part of the utterance, by all that is now known of its speaker. */
  isClear({ voice, power, samples }: MeasuredFrame): boolean {
    return voice >= VOICE_ON && Math.min(power, levelOf(samples) ** 2) >= NEAR * this.#level;
  }

  /** The utterance was a turn. */
  learn(): void {
    const isLouder = this.#isMeasured && this.#level > this.#usual;
    this.#usual =
      isLouder || this.#usual === 0 ? this.#level : this.#usual * (this.#level / this.#usual) ** SHIFT;
  }

  forgetUtterance(): void {
    this.#powers = [];
    this.#level = 0;
  }

  forgetVisitor(): void {
    this.#usual = 0;
    this.#since.others = Infinity;
  }
}
