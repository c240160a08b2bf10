import { type Ms, sleepUntil } from '../base/time.ts';
import type { Exchange } from './http.ts';
import { VOICE } from './timing.ts';

/** About 160 words a minute. */
export const CHARACTER: Ms = 65;
const OPENAI_RATE = 24_000;

const hums = new Map<number, Buffer>();

/** A hum with a speaker's rhythm, as long as the text would take to say, and loud from its first sample. */
export function soundOf(text: string, sampleRate: number): Buffer {
  if (!hums.has(sampleRate)) hums.set(sampleRate, secondOfHum(sampleRate));
  return Buffer.alloc(2 * Math.round((text.length * CHARACTER * sampleRate) / 1000), hums.get(sampleRate));
}

function secondOfHum(sampleRate: number): Buffer {
  const samples = Int16Array.from({ length: sampleRate }, (_, i) => {
    const phase = (2 * Math.PI * i) / sampleRate;
    return (4000 + 2500 * Math.cos(4 * phase)) * (Math.cos(140 * phase) + 0.5 * Math.cos(700 * phase));
  });
  return Buffer.from(samples.buffer);
}

/** OpenAI's speech, as PCM. It comes all at once, so a client that waits for the last byte loses nothing. */
export async function speak({ body, response, at }: Exchange): Promise<void> {
  const sound = soundOf(JSON.parse(body.toString()).input, OPENAI_RATE);
  await sleepUntil(at + VOICE);
  response.writeHead(200, { 'content-type': 'audio/pcm' }).end(sound);
}
