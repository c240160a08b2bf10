import type { InferenceSession, Tensor } from 'onnxruntime-common';
import { floatOutput, type loadOnnx, output } from '../workers/onnx.ts';
import type { Choice, Decoder } from './search.ts';

const START = 1;
const [HEADS, HEAD_SIZE] = [8, 52];
/** A token further behind the best than this, in log probability, is beyond the help of a bonus. */
const HOPELESS = 14;
const MOST_CHOICES = 200;

type Onnx = Awaited<ReturnType<typeof loadOnnx>>;

/** Runs the decoder on one clip, a token at a time. Several transcripts in a batch cost little more than one. */
export function stepsOf(onnx: Onnx, session: InferenceSession, encoded: Tensor): Decoder['next'] {
  const names = session.inputNames.filter((name) => name.startsWith('past_key_values'));
  const present = (name: string) => name.replace('past_key_values', 'present');
  let first: InferenceSession.ReturnType | undefined;
  let last: { outputs: InferenceSession.ReturnType; rows: string[] } | undefined;

  function past(name: string, transcripts: readonly (readonly number[])[]): Tensor {
    if (!first || !last) return onnx.floats(new Float32Array(), [0, HEADS, 1, HEAD_SIZE]);
    // The attention to the audio is worked out in the first step only, and serves the whole batch.
    if (name.includes('.encoder.')) return output(first, present(name));
    const length = transcripts[0]?.length ?? 0;
    const size = HEADS * length * HEAD_SIZE;
    const before = floatOutput(last.outputs, present(name));
    const cache = new Float32Array(transcripts.length * size);
    for (const [at, tokens] of transcripts.entries()) {
      const row = last.rows.indexOf(tokens.slice(0, -1).join());
      cache.set(before.subarray(row * size, (row + 1) * size), at * size);
    }
    return onnx.floats(cache, [transcripts.length, HEADS, length, HEAD_SIZE]);
  }

  return async (transcripts) => {
    const latest = transcripts.map((tokens) => tokens.at(-1) ?? START);
    const outputs = await session.run({
      input_ids: onnx.integers(latest, [latest.length, 1]),
      encoder_hidden_states: encoded,
      use_cache_branch: onnx.flag(first !== undefined),
      ...Object.fromEntries(names.map((name) => [name, past(name, transcripts)])),
    });
    first ??= outputs;
    last = { outputs, rows: transcripts.map((tokens) => tokens.join()) };
    const logits = floatOutput(outputs, 'logits');
    const size = logits.length / latest.length;
    return latest.map((_, row) => likeliest(logits.subarray(row * size, (row + 1) * size)));
  };
}

function likeliest(logits: Float32Array): Choice[] {
  let best = Number.NEGATIVE_INFINITY;
  for (let token = 0; token < logits.length; token++) best = Math.max(best, logits[token] ?? 0);
  const choices: Choice[] = [];
  let sum = 0;
  for (let token = 0; token < logits.length; token++) {
    const behind = (logits[token] ?? 0) - best;
    if (behind < -HOPELESS) continue;
    choices.push([token, behind]);
    sum += Math.exp(behind);
  }
  return choices
    .sort((a, b) => b[1] - a[1])
    .slice(0, MOST_CHOICES)
    .map(([token, behind]) => [token, behind - Math.log(sum)]);
}
