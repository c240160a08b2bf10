import { systemClock } from '../../../base/clock.ts';
import { packageFile } from '../../../base/package.ts';
import { type Detector, FRAME_SAMPLES } from '../../../hearing/types.ts';
import type { SileroFiles } from '../files.ts';
import { type Closable, ModelWorker } from '../workers/model-worker.ts';
import { Batcher, batchOf, Memory } from './batcher.ts';
import { Microphone } from './microphone.ts';
import type { Batch, Verdicts } from './shapes.ts';

/** Silero VAD, on a thread of its own so that it never waits behind recognition or synthesis. */
export async function sileroDetector(files: SileroFiles): Promise<Detector & Closable> {
  const script = packageFile('dist/providers/speech/silero/thread.js');
  const worker = new ModelWorker<Batch, Verdicts>('The voice detector', script, files);
  await worker.warmUp(batchOf([{ memory: new Memory(), frames: [new Int16Array(FRAME_SAMPLES)] }]));

  // A failure ends every microphone in the batch, so a thread that died gets a second try.
  const batcher = new Batcher((batch) => worker.run(batch).catch(() => worker.run(batch)), systemClock);
  return { watch: (watcher) => new Microphone(batcher, watcher), close: () => worker.close() };
}
