import { readFile } from 'node:fs/promises';
import { workerData } from 'node:worker_threads';
import { Tokenizer } from '@huggingface/tokenizers';
import type { Tensor } from 'onnxruntime-common';
import { MICROPHONE_RATE } from '../../../protocol/audio.ts';
import type { MoonshineFiles } from '../files.ts';
import { floatOutput, loadOnnx, output } from '../workers/onnx.ts';
import { serve, type ThreadData } from '../workers/serve.ts';

const START = 1;
const END = 2;
const EMPTY_CACHE_SHAPE = [0, 8, 1, 52];

/** Faster than anyone speaks. The model can loop on a sound that it does not know, and this ends that. */
const TOKENS_PER_SECOND = 8;
const SPARE_TOKENS = 6;

const { files }: ThreadData<MoonshineFiles> = workerData;
const onnx = await loadOnnx(files.runtime);
const encoder = await onnx.open(files.encoder);
const decoder = await onnx.open(files.decoder);
const tokenizer = new Tokenizer(JSON.parse(await readFile(files.tokenizer, 'utf8')), {});
const cacheNames = decoder.inputNames.filter((name) => name.startsWith('past_key_values'));

await serve(async (audio: Float32Array): Promise<string> => {
  const encoded = await encoder.run({ input_values: onnx.floats(audio, [1, audio.length]) });
  const limit = (audio.length / MICROPHONE_RATE) * TOKENS_PER_SECOND + SPARE_TOKENS;
  const tokens = await decode(output(encoded, 'last_hidden_state'), limit);
  return tokens.length > 0 ? tokenizer.decode(tokens, { skip_special_tokens: true }).trim() : '';
});
await onnx.release();

/** Greedy decoding. */
async function decode(encoded: Tensor, limit: number): Promise<number[]> {
  const empty = onnx.floats(new Float32Array(), EMPTY_CACHE_SHAPE);
  const cache: Record<string, Tensor> = Object.fromEntries(cacheNames.map((name) => [name, empty]));
  const tokens: number[] = [];
  while (tokens.length < limit) {
    const first = tokens.length === 0;
    const outputs = await decoder.run({
      input_ids: onnx.integers([tokens.at(-1) ?? START], [1, 1]),
      encoder_hidden_states: encoded,
      use_cache_branch: onnx.flag(!first),
      ...cache,
    });
    const token = likeliest(floatOutput(outputs, 'logits'));
    if (token === END) break;
    tokens.push(token);
    // The attention to the audio is worked out in the first step only.
    for (const name of cacheNames) {
      if (first || name.includes('.decoder.'))
        cache[name] = output(outputs, name.replace('past_key_values', 'present'));
    }
  }
  return tokens;
}

function likeliest(logits: Float32Array): number {
  let best = 0;
  for (let token = 1; token < logits.length; token++) {
    if ((logits[token] ?? 0) > (logits[best] ?? 0)) best = token;
  }
  return best;
}
