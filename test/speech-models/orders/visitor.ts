import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { WebSocket } from 'ws';
import { decodeSpeech, MICROPHONE_RATE } from '../../../src/protocol/audio.ts';
import { PROTOCOL } from '../../../src/protocol/events.ts';
import type { Fields } from './domain.ts';
import type { Scene } from './scene.ts';

const PACKET = 512;
const SAMPLES_A_MS = MICROPHONE_RATE / 1000;
/** Milliseconds after the recording. */
const PATIENCE = 120_000;
/** With nothing under way for this long after the recording, nothing more will come. */
const SETTLED = 3000;

/** Times are milliseconds from the start of the scene. */
export interface Visit {
  turns: string[];
  said: string[];
  calls: Fields[];
  callAt?: number;
  /** The first sound of any kind, which may be an acknowledgement. */
  soundAt?: number;
  /** The first sound of the model's own reply. */
  answerAt?: number;
}

/**
 * Streams a scene through a conversation's socket in real time, and plays what comes back. It leaves once
 * `length` samples have gone and a call is seen, or with `hearsAnswer` once the reply has been played.
 */
export async function visit(
  link: string,
  scene: Scene,
  length: number,
  hearsAnswer: boolean,
): Promise<Visit> {
  const socket = new WebSocket(`${link.replace('http', 'ws')}/socket?after=0`, PROTOCOL);
  const send = (command: object) => socket.send(JSON.stringify(command));
  const seen: Visit = { turns: [], said: [], calls: [] };
  const firstSounds = new Map<number, number>();
  let queue: { reply: number; samples: number; at: number }[] = [];
  let [isBusy, isAnswered, busyAt, start] = [false, false, 0, performance.now()];
  const now = () => performance.now() - start;

  socket.on('message', (data: Buffer, isBinary) => {
    if (isBinary) {
      const { reply, offset, samples, sampleRate } = decodeSpeech(data);
      seen.soundAt ??= now();
      if (!firstSounds.has(reply)) firstSounds.set(reply, now());
      const at = Math.max(now(), queue.at(-1)?.at ?? 0) + (1000 * samples.length) / sampleRate;
      queue.push({ reply, samples: offset + samples.length, at });
      return;
    }
    const event = JSON.parse(String(data));
    if (event.type === 'user') seen.turns.push(event.text);
    if (event.type === 'phrase') seen.said.push(event.text);
    if (event.type === 'hush') queue = queue.filter(({ reply }) => reply !== event.reply);
    if (event.type === 'state') isBusy = event.phase === 'thinking' || event.phase === 'speaking';
    if (event.type === 'notice') console.warn(event.message);
    if (event.type === 'tool_call' && !event.tool.startsWith('compere/')) {
      seen.calls.push(event.arguments);
      seen.callAt ??= now();
    }
    if (event.type === 'reply_end' && seen.calls.length > 0) {
      seen.answerAt ??= firstSounds.get(event.reply);
      isAnswered = true;
    }
  });
  await once(socket, 'message');
  send({ type: 'sound', on: true });

  start = performance.now();
  for (let sent = 0; socket.readyState === socket.OPEN; sent += PACKET) {
    await delay(Math.max(0, (sent + PACKET) / SAMPLES_A_MS - now()));
    socket.send(Int16Array.from({ length: PACKET }, (_, i) => scene(sent + i)));
    while (queue[0] && queue[0].at <= now()) {
      const { reply, samples } = queue.shift()!;
      send({ type: 'played', reply, samples });
    }
    if (isBusy || sent < length) busyAt = now();
    if (sent < length) continue;
    const isDone = hearsAnswer ? isAnswered : seen.calls.length > 0;
    const patience = seen.turns.length > 0 ? SETTLED : 5 * SETTLED;
    if (isDone || now() - busyAt > patience || (sent - length) / SAMPLES_A_MS > PATIENCE) break;
  }
  socket.removeAllListeners('message').close();
  return seen;
}
