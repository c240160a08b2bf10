import { workerData } from 'node:worker_threads';
import { toFloats } from '../../../speech/samples.ts';
import type { SileroFiles } from '../files.ts';
import { floatOutput, loadOnnx } from '../workers/onnx.ts';
import { serve, type ThreadData } from '../workers/serve.ts';
import { type Batch, STATE_SIZE, type Verdicts, WINDOW_SAMPLES } from './shapes.ts';

const { files }: ThreadData<SileroFiles> = workerData;
const onnx = await loadOnnx(files.runtime);
const session = await onnx.open(files.model);
const sampleRate = onnx.integers([16_000], []);

await serve(async ({ windows, states }: Batch): Promise<Verdicts> => {
  const count = windows.length / WINDOW_SAMPLES;
  const outputs = await session.run({
    input: onnx.floats(toFloats(windows), [count, WINDOW_SAMPLES]),
    state: onnx.floats(states, [2, count, STATE_SIZE]),
    sr: sampleRate,
  });
  return { voices: floatOutput(outputs, 'output'), states: floatOutput(outputs, 'stateN') };
});
await onnx.release();
