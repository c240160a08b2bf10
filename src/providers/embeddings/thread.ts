import { readFile } from 'node:fs/promises';
import { workerData } from 'node:worker_threads';
import { Tokenizer } from '@huggingface/tokenizers';
import { floatOutput, loadOnnx } from '../speech/workers/onnx.ts';
import { serve, type ThreadData } from '../speech/workers/serve.ts';
import type { EmbedderFiles } from './files.ts';

export interface Request {
  text: string;
  tokens: number;
}

const { files }: ThreadData<EmbedderFiles> = workerData;
const onnx = await loadOnnx(files.runtime);
const model = await onnx.open(files.model);
const tokenizer = new Tokenizer(JSON.parse(await readFile(files.tokenizer, 'utf8')), {});

// One text at a time: the model is quantised by the batch, so a neighbour would change the vector.
await serve(async ({ text, tokens }: Request): Promise<Float32Array> => {
  const all: number[] = tokenizer.encode(text).ids;
  const ids = [...all.slice(0, -1).slice(0, tokens), ...all.slice(-1)];
  const row = (values: number[]) => onnx.integers(values, [1, ids.length]);
  const outputs = await model.run({
    input_ids: row(ids),
    attention_mask: row(ids.map(() => 1)),
    token_type_ids: row(ids.map(() => 0)),
  });
  return meanDirection(floatOutput(outputs, 'last_hidden_state'), ids.length);
});
await onnx.release();

function meanDirection(states: Float32Array, count: number): Float32Array {
  const sum = new Float32Array(states.length / count);
  for (let i = 0; i < states.length; i++) sum[i % sum.length] = (sum[i % sum.length] ?? 0) + (states[i] ?? 0);
  const length = Math.hypot(...sum);
  return sum.map((value) => value / length);
}
