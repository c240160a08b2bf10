import { until } from '../../../base/abort.ts';
import { systemClock } from '../../../base/clock.ts';
import { CompereError } from '../../../base/errors.ts';
import { packageFile } from '../../../base/package.ts';
import { type Detector, FRAME_SAMPLES } from '../../../hearing/types.ts';
import type { SileroFiles } from '../files.ts';
import { type Closable, ModelWorker } from '../workers/model-worker.ts';
import { Batcher, emptyBatch, Microphone } from './batcher.ts';
import { SilenceGate } from './gate.ts';
import { type Batch, CONTEXT_SAMPLES, type Verdicts } from './shapes.ts';

/** Silero VAD, on a thread of its own so that it never waits behind recognition or synthesis. */
export async function sileroDetector(files: SileroFiles): Promise<Detector & Closable> {
  const script = packageFile('dist/providers/speech/silero/thread.js');
  const worker = new ModelWorker<Batch, Verdicts>('The voice detector', script, files);
  await worker.warmUp(emptyBatch(1));

  // A failure ends every microphone in the batch, so a thread that died gets a second try.
  const batcher = new Batcher((batch) => worker.run(batch).catch(() => worker.run(batch)), systemClock);

  return {
    close: () => worker.close(),

    async *detect(frames, signal) {
      const microphone = new Microphone();
      const gate = new SilenceGate();
      try {
        for await (const samples of frames) {
          signal.throwIfAborted();
          if (samples.length !== FRAME_SAMPLES) {
            throw new CompereError('failed', `A frame has ${samples.length} samples, not ${FRAME_SAMPLES}.`);
          }
          microphone.window.copyWithin(0, FRAME_SAMPLES).set(samples, CONTEXT_SAMPLES);
          let voice = 0;
          if (gate.isSilent(samples)) batcher.rest(microphone);
          else voice = await until(batcher.judge(microphone), signal);
          gate.heard(voice);
          yield { samples, voice };
        }
      } finally {
        batcher.rest(microphone);
      }
    },
  };
}
