import type { Ms } from '../../../base/clock.ts';
import { packageFile } from '../../../base/package.ts';
import type { Pcm, TurnJudge } from '../../../hearing/types.ts';
import { MICROPHONE_RATE } from '../../../protocol/audio.ts';
import type { SmartTurnFiles } from '../files.ts';
import { type Closable, ModelWorker } from '../workers/model-worker.ts';

/** Behind more work than this, a verdict would come after the moment at which the turn could have ended. */
const LONGEST_BACKLOG: Ms = 100;

export async function smartTurnJudge(files: SmartTurnFiles): Promise<TurnJudge & Closable> {
  const script = packageFile('dist/providers/speech/smart-turn/thread.js');
  const worker = new ModelWorker<Pcm, number>('The end-of-turn model', script, files);
  await worker.warmUp(new Int16Array(8 * MICROPHONE_RATE));
  return {
    judge: async (clip, signal) => (worker.backlog > LONGEST_BACKLOG ? undefined : worker.run(clip, signal)),
    close: () => worker.close(),
  };
}
