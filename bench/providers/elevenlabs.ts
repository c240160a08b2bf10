import type { WebSocket } from 'ws';
import { now } from '../base/time.ts';
import { Outbox } from './outbox.ts';
import { VOICE } from './timing.ts';
import { CHARACTER, soundOf } from './voice.ts';

/** Outside `auto_mode`, ElevenLabs waits for this many characters or a flush. */
const DEFAULT_CHUNK = 120;

interface Input {
  text?: string;
  context_id?: string;
  flush?: boolean;
  close_context?: boolean;
  close_socket?: boolean;
}

/** ElevenLabs' multi-context socket. In `auto_mode` it voices each piece of text as it comes, however short. */
export function elevenLabs(socket: WebSocket, { searchParams: query }: URL): void {
  const sampleRate = Number(query.get('output_format')?.replace('pcm_', ''));
  const least = query.get('auto_mode') === 'true' ? 1 : DEFAULT_CHUNK;
  const outbox = new Outbox(socket);
  const unspoken = new Map<string | undefined, string>();

  socket.on('message', (data) => {
    const { context_id: contextId, ...input }: Input = JSON.parse(data.toString());
    const text = ((unspoken.get(contextId) ?? '') + (input.text ?? '')).trimStart();
    const speaks = text.length >= (input.flush || input.close_context ? 1 : least);
    unspoken.set(contextId, speaks ? '' : text);
    if (speaks) outbox.send(now() + VOICE, { contextId, isFinal: null, ...voiced(text, sampleRate) });
    if (input.close_context) {
      unspoken.delete(contextId);
      outbox.send(now(), { contextId, isFinal: true });
    }
    if (input.close_socket) outbox.close();
  });
}

function voiced(text: string, sampleRate: number) {
  const chars = [...text];
  const alignment = {
    chars,
    charStartTimesMs: chars.map((_, i) => i * CHARACTER),
    charDurationsMs: chars.map(() => CHARACTER),
  };
  return { audio: soundOf(text, sampleRate).toString('base64'), alignment, normalizedAlignment: alignment };
}
