import { constants, getPriority, setPriority } from 'node:os';
import { workerData } from 'node:worker_threads';
import type { Pcm } from '../../../hearing/types.ts';
import type { SmartTurnFiles } from '../files.ts';
import { floatOutput, loadOnnx } from '../workers/onnx.ts';
import { serve, type ThreadData } from '../workers/serve.ts';
import { BANDS, FRAMES, logMel } from './features.ts';

// The detector and the recogniser go first. Only on Linux does a priority belong to one thread.
if (process.platform === 'linux') setPriority(Math.min(getPriority() + 5, constants.priority.PRIORITY_LOW));

const { files }: ThreadData<SmartTurnFiles> = workerData;
const onnx = await loadOnnx(files.runtime);
const model = await onnx.open(files.model);

await serve(async (clip: Pcm): Promise<number> => {
  const outputs = await model.run({ input_features: onnx.floats(logMel(clip), [1, BANDS, FRAMES]) });
  // Despite its name, this output is a probability.
  return floatOutput(outputs, 'logits')[0] ?? 1;
});
await onnx.release();
