import { randomUUID } from 'node:crypto';
import type { WebSocket } from 'ws';
import { MICROPHONE_RATE, toSamples } from '../../src/protocol/audio.ts';
import { type Ms, now } from '../base/time.ts';
import { SAMPLES_PER_MS } from '../script/sound.ts';
import { Ear, type Marks, written } from './ear.ts';
import { Outbox } from './outbox.ts';
import { RECOGNITION } from './timing.ts';

const DEFAULT_ENDPOINTING: Ms = 10;
/** Deepgram hangs up after this long with neither audio nor KeepAlive. */
const IDLE: Ms = 10_000;

const seconds = (samples: number) => samples / MICROPHONE_RATE;

/** Deepgram's live transcription. */
export function deepgram(socket: WebSocket, { searchParams: query }: URL, marks: Marks): void {
  const endpointing = query.get('endpointing') === 'false' ? Infinity : Number(query.get('endpointing'));
  const silenceNeeded = SAMPLES_PER_MS * (endpointing || DEFAULT_ENDPOINTING);
  const utteranceGap = SAMPLES_PER_MS * Number(query.get('utterance_end_ms') ?? Infinity);
  const metadata = { request_id: randomUUID() };
  const ear = new Ear(marks);
  const outbox = new Outbox(socket);
  const idle = setTimeout(() => socket.close(1011, 'NET-0001'), IDLE);
  let segmentStart = 0;
  let speaking = false;
  let utteranceOpen = false;

  function result(time: Ms, flags: { is_final: boolean; speech_final?: true; from_finalize?: true }): void {
    const heard = ear.words();
    const text = written(heard, flags.is_final);
    const words = heard.map(({ start, end }, i) => ({
      word: text[i]!.toLowerCase().replace(/[.?]$/, ''),
      punctuated_word: text[i],
      start: seconds(start),
      end: seconds(end),
      confidence: 0.99,
    }));
    outbox.send(time, {
      type: 'Results',
      channel_index: [0, 1],
      start: seconds(segmentStart),
      duration: seconds(ear.position - segmentStart),
      speech_final: false,
      from_finalize: false,
      ...flags,
      channel: { alternatives: [{ transcript: text.join(' '), confidence: 0.99, words }] },
      metadata,
    });
    if (!flags.is_final) return;
    ear.forget();
    segmentStart = ear.position;
  }

  function hear(samples: Int16Array): void {
    const arrival = now();
    // The lag counts from when the sound was made, so that sending audio in large pieces costs little.
    const due = () => arrival - Math.max(0, ear.position - ear.speechEnd) / SAMPLES_PER_MS + RECOGNITION;
    const before = ear.speechEnd;
    ear.hear(samples, () => query.get('interim_results') === 'true' && result(due(), { is_final: false }));
    if (ear.speechEnd > before && !speaking) {
      speaking = utteranceOpen = true;
      const started = { type: 'SpeechStarted', channel: [0, 1], timestamp: seconds(ear.speechEnd) };
      if (query.get('vad_events') === 'true') outbox.send(due(), started);
    }
    const silence = ear.position - ear.speechEnd;
    if (speaking && silence >= silenceNeeded) {
      speaking = false;
      result(due(), { is_final: true, speech_final: true });
    }
    if (utteranceOpen && silence >= utteranceGap) {
      utteranceOpen = false;
      outbox.send(due(), { type: 'UtteranceEnd', channel: [0, 1], last_word_end: seconds(ear.speechEnd) });
    }
  }

  socket.on('message', (data: Buffer, isBinary) => {
    idle.refresh();
    if (isBinary) return hear(toSamples(data));
    const { type } = JSON.parse(data.toString());
    if (type === 'Finalize') result(now() + RECOGNITION, { is_final: true, from_finalize: true });
    if (type === 'CloseStream') {
      result(now() + RECOGNITION, { is_final: true });
      outbox.close();
    }
  });
  socket.on('close', () => clearTimeout(idle));
}
