import type { SpeechFrame, Viseme } from '../../src/protocol/audio.ts';
import type { Playback } from '../../src/protocol/events.ts';
import { type Shape, shapesOf } from '../../src/protocol/shapes.ts';
import { Resampler } from './resampler.ts';

/** Seconds ahead that a change is scheduled, so that the audio thread has not already passed it. */
const LEAD = 0.015;
/** The time constant of every change of volume: quick, yet without a click. */
const FADE = 0.0015;
/** 18 dB down. */
const DUCKED_GAIN = 0.125;
/** Seconds to each side of now in which shapes bear on the lips. */
const SHAPE_REACH = 0.25;
const TICK_MS = 33;
const REPORT_SECONDS = 0.08;

/** How far the sound that has left the speaker has got. */
export interface Position {
  reply: number;
  phrase: number;
  /** Samples of the reply. */
  samples: number;
  /** Characters of the phrase, unless this frame has voiced no word yet. */
  characters: number | undefined;
}

/** A frame, of which the first `from` seconds have been played already. */
interface Clip {
  frame: SpeechFrame;
  buffer: AudioBuffer;
  shapes: Shape[];
  from: number;
}

/** A clip with its place on the context's clock. Sound, lips and reports all read this one place. */
interface Slot extends Clip {
  start: number;
  end: number;
  source: AudioBufferSourceNode;
  fader: GainNode;
  reportedAt: number;
  done: boolean;
}

/** Firefox asks its audio process each time that `outputLatency` is read, which can hang the page for good. */
const IS_FIREFOX = globalThis.navigator?.userAgent.includes('Firefox/');
/** Seconds. */
const USUAL_LATENCY = 0.04;

/** Plays the frames of all replies in the order they came, back to back. */
export class Player {
  readonly #context: BaseAudioContext & { outputLatency?: number };
  readonly #report: (position: Position) => void;
  readonly #volume: GainNode;
  readonly #hushed = new Set<number>();
  #slots: Slot[] = [];
  #waiting: Clip[] = [];
  #stream: { reply: number; resampler: Resampler; viseme: Viseme } | undefined;
  #playback: Playback = 'normal';

  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(context: BaseAudioContext, report: (position: Position) => void) {
    this.#context = context;
    this.#report = report;
    this.#volume = context.createGain();
    this.#volume.connect(context.destination);
  }

  enqueue(frame: SpeechFrame): void {
    if (this.#hushed.has(frame.reply) || frame.samples.length === 0) return;
    const { sampleRate } = this.#context;
    // A browser would resample each buffer by itself, which clicks at every seam.
    if (this.#stream?.reply !== frame.reply || this.#stream.resampler.from !== frame.sampleRate) {
      const resampler = new Resampler(frame.sampleRate, sampleRate);
      this.#stream = { reply: frame.reply, resampler, viseme: 'sil' };
    }
    const samples = this.#stream.resampler.push(new Float32Array(frame.samples).map((x) => x / 32768));
    const buffer = this.#context.createBuffer(1, Math.max(1, samples.length), sampleRate);
    buffer.copyToChannel(samples, 0);
    const shapes = shapesOf(frame, this.#stream.viseme);
    this.#stream.viseme = frame.visemes.at(-1)?.viseme ?? this.#stream.viseme;
    this.#waiting.push({ frame, buffer, shapes, from: 0 });
    this.#schedule();
  }

  /** Drops a reply, with any of its frames that are still on their way. Later replies move up. */
  hush(reply: number): void {
    this.#hushed.add(reply);
    this.#recall((frame) => frame.reply === reply);
    this.#waiting = this.#waiting.filter(({ frame }) => frame.reply !== reply);
    this.#schedule();
  }

  /** Drops everything, and reports nothing more of it. */
  clear(): void {
    this.#recall(() => true);
    this.#slots = [];
    this.#waiting = [];
    this.#stream = undefined;
    this.#hushed.clear();
  }

  adjust(playback: Playback): void {
    if (playback === this.#playback) return;
    this.#playback = playback;

    // Held stays low, so that the last few milliseconds of a ducked voice do not jump out.
    const gain = playback === 'normal' ? 1 : DUCKED_GAIN;
    this.#volume.gain.setTargetAtTime(gain, this.#context.currentTime, FADE);
    if (playback === 'held') this.#recall(() => true);
    else this.#schedule();
  }

  /** The mouth shapes around the sound that is leaving the speaker, timed from now. */
  shapes(): Shape[] {
    const now = this.#heardTime();
    return this.#slots
      .filter((slot) => slot.start < now + SHAPE_REACH && slot.end > now - SHAPE_REACH)
      .flatMap((slot) => {
        const origin = slot.start - slot.from;
        return slot.shapes.map((shape) => ({
          ...shape,
          start: Math.max(origin + shape.start, slot.start) - now,
          end: Math.min(origin + shape.end, slot.end) - now,
        }));
      })
      .filter(({ start, end }) => start < end && start < SHAPE_REACH && end > -SHAPE_REACH);
  }

  #heardTime(): number {
    return this.#context.currentTime - (IS_FIREFOX ? USUAL_LATENCY : (this.#context.outputLatency ?? 0));
  }

  /** The first whole sample at which a change is sure to take effect. */
  #soon(): number {
    const { currentTime, sampleRate } = this.#context;
    return Math.ceil((currentTime + LEAD) * sampleRate) / sampleRate;
  }

  #schedule(): void {
    if (this.#playback === 'held') return;
    for (const clip of this.#waiting.splice(0)) {
      const previousEnd = this.#slots.at(-1)?.end ?? 0;
      const start = previousEnd > this.#context.currentTime ? previousEnd : this.#soon();
      const source = new AudioBufferSourceNode(this.#context, { buffer: clip.buffer });
      const resumes = clip.from > 0;
      const fader = new GainNode(this.#context, { gain: resumes ? 0 : 1 });
      if (resumes) fader.gain.setTargetAtTime(1, start, FADE);
      source.connect(fader).connect(this.#volume);
      source.onended = () => fader.disconnect();
      source.start(start, clip.from);
      const end = start + clip.buffer.duration - clip.from;
      this.#slots.push({ ...clip, start, end, source, fader, reportedAt: -Infinity, done: false });
    }
    this.#timer ??= setTimeout(() => this.#tick(), TICK_MS);
  }

  /** Takes back every clip that has not begun, and the rest of the sounding one if it is to be `cut`. */
  #recall(cut: (frame: SpeechFrame) => boolean): void {
    const at = this.#soon();
    const recalled: Clip[] = [];
    for (const slot of this.#slots) {
      const { frame, buffer, shapes, from } = slot;
      if (slot.start >= at) {
        slot.source.stop();
        recalled.push({ frame, buffer, shapes, from });
      } else if (slot.end > at && cut(frame)) {
        slot.fader.gain.setTargetAtTime(0, at - 5 * FADE, FADE);
        slot.source.stop(at);
        slot.end = at;
        recalled.push({ frame, buffer, shapes, from: from + at - slot.start });
      }
    }
    this.#slots = this.#slots.filter((slot) => slot.start < at);
    this.#waiting.unshift(...recalled);
  }

  #tick(): void {
    const now = this.#heardTime();
    for (const slot of this.#slots) {
      if (slot.start > now) break;
      if (slot.done || (now < slot.end && now - slot.reportedAt < REPORT_SECONDS)) continue;
      slot.done = now >= slot.end;
      slot.reportedAt = now;
      if (!this.#hushed.has(slot.frame.reply)) this.#report(positionIn(slot, now));
    }
    this.#slots = this.#slots.filter((slot) => slot.end > now - SHAPE_REACH);
    this.#timer = this.#slots.length > 0 ? setTimeout(() => this.#tick(), TICK_MS) : undefined;
  }
}

function positionIn({ frame, buffer, from, start, end }: Slot, now: number): Position {
  const share = (from + Math.min(now, end) - start) / buffer.duration;
  const played = Math.round(share * frame.samples.length);
  return {
    reply: frame.reply,
    phrase: frame.phrase,
    samples: frame.offset + played,
    characters: frame.words.findLast((word) => word.at <= played)?.end,
  };
}
