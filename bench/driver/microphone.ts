import { type Ms, now } from '../base/time.ts';
import { durationOf, noise, SAMPLES_PER_MS } from '../script/sound.ts';

/** 32 ms, as the page sends. */
const FRAME = 512;
const ROOM = noise(FRAME * 125, 1);

/** When an utterance's first sample begins and its last one ends. */
export interface Span {
  start: Ms;
  end: Ms;
}

/** Sends sound in real time, each frame once its last sample has been made. Between utterances it is the room's. */
export class Microphone {
  readonly #send: (frame: Int16Array) => void;
  readonly #opened = now();
  #sent = 0;
  #speech = { from: 0, samples: new Int16Array() as Int16Array };
  #timer: NodeJS.Timeout | undefined;

  constructor(send: (frame: Int16Array) => void) {
    this.#send = send;
    this.#tick();
  }

  /** Starts at `start`, or now if that has passed. */
  say(samples: Int16Array, start: Ms): Span {
    const from = Math.ceil((Math.max(start, now()) - this.#opened) * SAMPLES_PER_MS);
    this.#speech = { from, samples };
    return { start: this.#timeOf(from), end: this.#timeOf(from) + durationOf(samples) };
  }

  close(): void {
    clearTimeout(this.#timer);
  }

  #timeOf(sample: number): Ms {
    return this.#opened + sample / SAMPLES_PER_MS;
  }

  #tick(): void {
    for (; this.#timeOf(this.#sent + FRAME) <= now(); this.#sent += FRAME) this.#send(this.#nextFrame());
    this.#timer = setTimeout(() => this.#tick(), Math.ceil(this.#timeOf(this.#sent + FRAME) - now()));
  }

  #nextFrame(): Int16Array {
    const inRoom = this.#sent % ROOM.length;
    const inSpeech = this.#sent - this.#speech.from;
    const room = ROOM.subarray(inRoom, inRoom + FRAME);
    const speech = this.#speech.samples.subarray(Math.max(0, inSpeech), Math.max(0, inSpeech + FRAME));
    if (speech.length === 0) return room;
    if (speech.length === FRAME) return speech;
    const frame = room.slice();
    frame.set(speech, Math.max(0, -inSpeech));
    return frame;
  }
}
