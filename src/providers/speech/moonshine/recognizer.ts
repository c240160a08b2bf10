import { packageFile } from '../../../base/package.ts';
import type { Expectation, Pcm, Recognizer } from '../../../hearing/types.ts';
import { MICROPHONE_RATE } from '../../../protocol/audio.ts';
import type { MoonshineFiles } from '../files.ts';
import { type Closable, ModelWorker } from '../workers/model-worker.ts';
import { padded, splitAtPauses, trimmed } from './clips.ts';
import type { Listening } from './thread.ts';

/** Less than any word. */
const SHORTEST = MICROPHONE_RATE / 10;
const SENTENCE = 1.5 * MICROPHONE_RATE;

/**
 * Seconds of silence before and after. With none after, the model repeats a short word; with much, it
 * drops it. A word that comes back empty with one padding is often heard with another.
 */
const PADDINGS = [
  [0, 0.2],
  [0.3, 0.3],
  [0.1, 0.5],
] as const;

const NOTHING: Expectation = { phrases: [] };

export async function moonshineRecognizer(files: MoonshineFiles): Promise<Recognizer & Closable> {
  const script = packageFile('dist/providers/speech/moonshine/thread.js');
  const worker = new ModelWorker<Listening, string>('The speech recogniser', script, files);
  await worker.warmUp({ audio: new Float32Array(MICROPHONE_RATE), expectation: NOTHING, insists: false });

  async function hear(piece: Pcm, expectation: Expectation, signal: AbortSignal): Promise<string> {
    if (piece.length < SHORTEST) return '';
    for (const [attempt, [before, after]] of PADDINGS.entries()) {
      // In noise the model often takes a whole sentence for silence, however it is padded.
      const insists = attempt === 1 && piece.length >= SENTENCE;
      const text = await worker.run({ audio: padded(piece, before, after), expectation, insists }, signal);
      if (/[\p{L}\p{N}]/u.test(text)) return text;
    }
    return '';
  }

  return {
    close: () => worker.close(),

    async transcribe(clip, signal, expectation = NOTHING) {
      signal.throwIfAborted();
      const texts: string[] = [];
      for (const piece of splitAtPauses(clip)) texts.push(await hear(trimmed(piece), expectation, signal));
      return texts.filter(Boolean).join(' ');
    },
  };
}
