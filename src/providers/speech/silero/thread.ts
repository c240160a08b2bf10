import { workerData } from 'node:worker_threads';
import { FRAME_SAMPLES } from '../../../hearing/types.ts';
import { MICROPHONE_RATE } from '../../../protocol/audio.ts';
import { toFloats } from '../../../speech/samples.ts';
import type { SileroFiles } from '../files.ts';
import { floatOutput, loadOnnx } from '../workers/onnx.ts';
import { serve, type ThreadData } from '../workers/serve.ts';
import { type Batch, CONTEXT_SAMPLES, LAYER_SIZE, LAYERS, STATE_SIZE, type Verdicts } from './shapes.ts';

const WINDOW_SAMPLES = CONTEXT_SAMPLES + FRAME_SAMPLES;

const { files }: ThreadData<SileroFiles> = workerData;
const onnx = await loadOnnx(files.runtime);
const session = await onnx.open(files.model);
const sampleRate = onnx.integers([MICROPHONE_RATE], []);

/** One microphone's part of a batch. */
interface Lane {
  count: number;
  audio: Float32Array;
  state: Float32Array;
  voices: number[];
}

await serve(async ({ counts, audio, states }: Batch): Promise<Verdicts> => {
  const floats = toFloats(audio);
  let end = 0;
  const lanes = counts.map((count, index): Lane => {
    const start = end;
    end += CONTEXT_SAMPLES + count * FRAME_SAMPLES;
    return {
      count,
      audio: floats.subarray(start, end),
      state: states.subarray(index * STATE_SIZE),
      voices: [],
    };
  });
  for (let going = lanes; going.length > 0; going = going.filter((lane) => lane.voices.length < lane.count)) {
    await judgeNextFrames(going);
  }
  return { voices: lanes.map(({ voices }) => voices), states };
});
await onnx.release();

async function judgeNextFrames(lanes: Lane[]): Promise<void> {
  const input = new Float32Array(lanes.length * WINDOW_SAMPLES);
  const before = new Float32Array(lanes.length * STATE_SIZE);
  // The model keeps its state by layer first.
  const place = (layer: number, index: number) => (layer * lanes.length + index) * LAYER_SIZE;
  for (const [index, { audio, state, voices }] of lanes.entries()) {
    input.set(part(audio, voices.length * FRAME_SAMPLES, WINDOW_SAMPLES), index * WINDOW_SAMPLES);
    for (let layer = 0; layer < LAYERS; layer++) {
      before.set(part(state, layer * LAYER_SIZE, LAYER_SIZE), place(layer, index));
    }
  }
  const outputs = await session.run({
    input: onnx.floats(input, [lanes.length, WINDOW_SAMPLES]),
    state: onnx.floats(before, [LAYERS, lanes.length, LAYER_SIZE]),
    sr: sampleRate,
  });
  const [verdicts, after] = [floatOutput(outputs, 'output'), floatOutput(outputs, 'stateN')];
  for (const [index, { state, voices }] of lanes.entries()) {
    voices.push(verdicts[index] ?? 0);
    for (let layer = 0; layer < LAYERS; layer++) {
      state.set(part(after, place(layer, index), LAYER_SIZE), layer * LAYER_SIZE);
    }
  }
}

function part(numbers: Float32Array, start: number, length: number): Float32Array {
  return numbers.subarray(start, start + length);
}
