import { packageFile } from '../../../base/package.ts';
import type { Pcm, Recognizer } from '../../../hearing/types.ts';
import { MICROPHONE_RATE } from '../../../protocol/audio.ts';
import type { MoonshineFiles } from '../files.ts';
import { type Closable, ModelWorker } from '../workers/model-worker.ts';
import { padded, splitAtPauses, trimmed } from './clips.ts';

/** Less than any word. */
const SHORTEST = MICROPHONE_RATE / 10;

/**
 * Seconds of silence before and after. With none after, the model repeats a short word; with much, it
 * drops it. A word that comes back empty with one padding is often heard with another.
 */
const PADDINGS = [
  [0, 0.2],
  [0.3, 0.3],
  [0.1, 0.5],
] as const;

export async function moonshineRecognizer(files: MoonshineFiles): Promise<Recognizer & Closable> {
  const script = packageFile('dist/providers/speech/moonshine/thread.js');
  const worker = new ModelWorker<Float32Array, string>('The speech recogniser', script, files);
  await worker.warmUp(new Float32Array(MICROPHONE_RATE));

  async function hear(piece: Pcm, signal: AbortSignal): Promise<string> {
    if (piece.length < SHORTEST) return '';
    for (const [before, after] of PADDINGS) {
      const text = await worker.run(padded(piece, before, after), signal);
      if (/[\p{L}\p{N}]/u.test(text)) return text;
    }
    return '';
  }

  return {
    close: () => worker.close(),

    async transcribe(clip, signal) {
      signal.throwIfAborted();
      const texts: string[] = [];
      for (const piece of splitAtPauses(clip)) texts.push(await hear(trimmed(piece), signal));
      return texts.filter(Boolean).join(' ');
    },
  };
}
