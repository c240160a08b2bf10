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
    return ROOM.subarray(inRoom, inRoom + FRAME).map((room, i) => this.#speech.samples[inSpeech + i] ?? room);
  }
}
