import { toSamples } from '../../src/protocol/audio.ts';
import { sleepUntil } from '../base/time.ts';
import { Ear, type Marks, written } from './ear.ts';
import { type Exchange, sendJson } from './http.ts';
import { RECOGNITION } from './timing.ts';

/** OpenAI's transcriptions, for a WAV file at the microphone's rate. */
export async function transcribe({ body, response, at }: Exchange, marks: Marks): Promise<void> {
  const ear = new Ear(marks);
  // A WAV header's length is even, and the ear passes over whatever is not speech, so the form needs no parsing.
  ear.hear(toSamples(body.subarray(body.indexOf('RIFF'))));
  await sleepUntil(at + RECOGNITION);
  sendJson(response, { text: written(ear.words(), true).join(' ') });
}
