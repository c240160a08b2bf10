import { ReadableStream } from 'node:stream/web';
import { voice } from '@livekit/agents';
import { AudioFrame } from '@livekit/rtc-node';
import type { WebSocket } from 'ws';
import { encodeSpeech, MICROPHONE_RATE, toSamples } from '../../../src/protocol/audio.ts';
import type { Command } from '../../../src/protocol/commands.ts';
// The package does not export this class.
import { TextOutput, type TimedString } from '../../node_modules/@livekit/agents/dist/voice/io.js';
import { sendEvent } from '../peer.ts';

/** Stands in for a room: joins the session to a socket that speaks Compere's protocol. */
export function attach(session: voice.AgentSession, socket: WebSocket): void {
  const microphone = new SocketMicrophone();
  const speaker = new SocketSpeaker(socket);
  session.input.audio = microphone;
  session.output.audio = speaker;
  session.output.transcription = new Captions((text) => speaker.caption(text));
  socket.on('message', (data: Buffer, isBinary) => {
    // LiveKit's Deepgram plugin sends a frame's whole buffer, so each needs one of its own.
    if (isBinary) return microphone.hear(toSamples(data).slice());
    const command: Command = JSON.parse(data.toString());
    if (command.type === 'played') speaker.played(command.reply, command.samples);
    if (command.type === 'interrupt') session.interrupt();
  });
}

class SocketMicrophone extends voice.AudioInput {
  hear: (samples: Int16Array) => void = () => {};

  constructor() {
    super();
    const frames = new ReadableStream<AudioFrame>({
      start: (stream) => {
        this.hear = (samples) => stream.enqueue(new AudioFrame(samples, MICROPHONE_RATE, 1, samples.length));
      },
    });
    this.multiStream.addInputStream(frames);
  }
}

const segment = (reply: number) => ({
  reply,
  sent: 0,
  played: 0,
  sampleRate: 1,
  started: false,
  flushed: false,
});

/** Each of LiveKit's playback segments is one reply. Frames leave at once, with no buffer or pacing. */
class SocketSpeaker extends voice.AudioOutput {
  readonly #socket: WebSocket;
  #segment = segment(1);
  #paused = false;

  constructor(socket: WebSocket) {
    super(undefined, undefined, { pause: true });
    this.#socket = socket;
  }

  override async captureFrame(frame: AudioFrame): Promise<void> {
    void super.captureFrame(frame);
    const { reply, sent: offset } = this.#segment;
    const { data: samples, sampleRate } = frame;
    this.#socket.send(
      encodeSpeech({ reply, phrase: 0, offset, sampleRate, samples, visemes: [], words: [] }),
    );
    this.#segment.sent += samples.length;
    this.#segment.sampleRate = sampleRate;
    this.#start();
  }

  override flush(): void {
    super.flush();
    this.#segment.flushed = this.#segment.sent > 0;
    this.played(this.#segment.reply, this.#segment.played);
  }

  override clearBuffer(): void {
    if (this.#segment.sent === 0) return;
    sendEvent(this.#socket, { type: 'hush', reply: this.#segment.reply });
    this.#finish(true);
  }

  override pause(): void {
    this.#paused = true;
    sendEvent(this.#socket, { type: 'state', phase: 'listening', playback: 'held' });
  }

  override resume(): void {
    sendEvent(this.#socket, { type: 'state', phase: 'speaking', playback: 'normal' });
    this.#paused = false;
    this.#start();
  }

  caption(text: string): void {
    sendEvent(this.#socket, { type: 'phrase', reply: this.#segment.reply, phrase: 0, text, voiced: true });
  }

  played(reply: number, samples: number): void {
    if (reply !== this.#segment.reply) return;
    this.#segment.played = samples;
    if (this.#segment.flushed && samples >= this.#segment.sent) this.#finish(false);
  }

  /** As in a room, a reply that comes during a pause has not started until the pause is over. */
  #start(): void {
    if (this.#paused || this.#segment.started || this.#segment.sent === 0) return;
    this.#segment.started = true;
    this.onPlaybackStarted(Date.now());
  }

  #finish(interrupted: boolean): void {
    const { reply, played, sampleRate } = this.#segment;
    this.#segment = segment(reply + 1);
    this.abandonOpenSegment();
    this.onPlaybackFinished({ playbackPosition: played / sampleRate, interrupted });
  }
}

/** One caption for each reply, once it has all been written. */
class Captions extends TextOutput {
  readonly #send: (text: string) => void;
  #text = '';

  constructor(send: (text: string) => void) {
    super();
    this.#send = send;
  }

  override async captureText(text: string | TimedString): Promise<void> {
    this.#text += typeof text === 'string' ? text : text.text;
  }

  override flush(): void {
    if (this.#text) this.#send(this.#text);
    this.#text = '';
  }
}
