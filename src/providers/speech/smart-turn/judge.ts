import { packageFile } from '../../../base/package.ts';
import type { Pcm, TurnJudge } from '../../../hearing/types.ts';
import { MICROPHONE_RATE } from '../../../protocol/audio.ts';
import type { SmartTurnFiles } from '../files.ts';
import { type Closable, ModelWorker } from '../workers/model-worker.ts';

export async function smartTurnJudge(files: SmartTurnFiles): Promise<TurnJudge & Closable> {
  const script = packageFile('dist/providers/speech/smart-turn/thread.js');
  const worker = new ModelWorker<Pcm, number>('The end-of-turn model', script, files);
  await worker.warmUp(new Int16Array(8 * MICROPHONE_RATE));
  return { judge: (clip, signal) => worker.run(clip, signal), close: () => worker.close() };
}
