import { EventEmitter, once } from 'node:events';
import { WebSocket } from 'ws';
import { decodeSpeech } from '../../src/protocol/audio.ts';
import type { Command } from '../../src/protocol/commands.ts';
import { PROTOCOL, type ServerEvent } from '../../src/protocol/events.ts';
import { eventually, type Ms, now, sleepUntil } from '../base/time.ts';
import { opens } from '../script/lines.ts';
import type { Session, Setup, Side } from '../sides/side.ts';
import { Microphone, type Span } from './microphone.ts';
import { type Sound, Speaker } from './speaker.ts';

/** An answer that takes longer than this counts as having taken this long, and is reported as missing. */
export const PATIENCE: Ms = 6000;
/** A silence this long is not a gap within a reply. */
const END_OF_REPLY: Ms = 600;

/** A client of one conversation. It cannot tell which side serves it. */
export class Visitor {
  readonly speaker = new Speaker((reply, samples) => this.send({ type: 'played', reply, samples }));
  readonly #session: Session;
  readonly #socket: WebSocket;
  readonly #events = new EventEmitter();
  readonly #captions = new Map<number, string>();
  #microphone: Microphone | undefined;

  static async arrive(side: Side, setup: Setup): Promise<Visitor> {
    const visitor = new Visitor(await side.open(setup));
    await visitor.#next('hello');
    return visitor;
  }

  private constructor(session: Session) {
    this.#session = session;
    this.#socket = new WebSocket(`${session.link.replace('http', 'ws')}/socket`, PROTOCOL);
    this.#socket.on('error', (error) => console.error(error.message));
    this.#socket.on('message', (data: Buffer, isBinary) =>
      isBinary ? this.speaker.enqueue(decodeSpeech(data)) : this.#follow(JSON.parse(data.toString())),
    );
  }

  /** Turns on the sound and the microphone. */
  goLive(): void {
    this.send({ type: 'sound', on: true });
    this.#microphone = new Microphone((frame) => this.#socket.send(frame));
  }

  say(samples: Int16Array, start: Ms): Span {
    return this.#microphone!.say(samples, start);
  }

  /** Waits for the sound of `reply`, begun after the end of `speech`. */
  async answerTo(speech: Span, reply: string): Promise<Sound | undefined> {
    await sleepUntil(speech.end);
    return eventually(speech.end + PATIENCE, () =>
      this.soundsSince(speech.end).find((sound) => opens(reply, this.#captions.get(sound.reply) ?? '')),
    );
  }

  soundsSince(time: Ms): Sound[] {
    return this.speaker.sounds.filter(({ start }) => start >= time);
  }

  /** Waits until the voice has played all that it has to say. */
  async heardOut(): Promise<void> {
    const isOver = () => this.speaker.isIdle && (this.speaker.sounds.at(-1)?.end ?? 0) + END_OF_REPLY < now();
    await eventually(now() + 3 * PATIENCE, () => isOver() || undefined);
  }

  /** Stops the voice, as the page's button does. This keeps a run short. */
  async cutShort(): Promise<void> {
    this.send({ type: 'interrupt' });
    await eventually(now() + PATIENCE, () => this.speaker.isIdle || undefined);
  }

  /** Takes a typed turn, and gives the reply's captions. */
  async type(text: string): Promise<string> {
    this.send({ type: 'text', text });
    const { reply } = await this.#next('reply_end');
    return this.#captions.get(reply) ?? '';
  }

  send(command: Command): void {
    this.#socket.send(JSON.stringify(command));
  }

  async leave(): Promise<void> {
    this.#microphone?.close();
    if (!this.#session.end) this.send({ type: 'end' });
    this.#socket.removeAllListeners('message').close();
    this.speaker.close();
    await this.#session.end?.();
  }

  async #next<Type extends ServerEvent['type']>(type: Type): Promise<Extract<ServerEvent, { type: Type }>> {
    const [event] = await once(this.#events, type, { signal: AbortSignal.timeout(5 * PATIENCE) }).catch(
      () => {
        throw new Error(`No "${type}" event came.`);
      },
    );
    return event;
  }

  #follow(event: ServerEvent): void {
    if (event.type === 'state') this.speaker.adjust(event.playback);
    if (event.type === 'hush') this.speaker.hush(event.reply);
    if (event.type === 'notice') console.error(event.message);
    if (event.type === 'phrase') {
      // A caption numbered 0 opens its reply.
      const earlier = event.phrase === 0 ? '' : (this.#captions.get(event.reply) ?? '');
      this.#captions.set(event.reply, `${earlier} ${event.text}`);
    }
    this.#events.emit(event.type, event);
  }
}
