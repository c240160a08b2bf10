import { readFile } from 'node:fs/promises';
import { workerData } from 'node:worker_threads';
import { Tokenizer } from '@huggingface/tokenizers';
import type { Expectation } from '../../../hearing/types.ts';
import { MICROPHONE_RATE } from '../../../protocol/audio.ts';
import type { MoonshineFiles } from '../files.ts';
import { loadOnnx, output } from '../workers/onnx.ts';
import { serve, type ThreadData } from '../workers/serve.ts';
import { Favour } from './favour.ts';
import { search } from './search.ts';
import { respelled } from './spellings.ts';
import { stepsOf } from './steps.ts';

export interface Listening {
  audio: Float32Array;
  expectation: Expectation;
  /** Whether to look for words even where the model hears none. */
  insists: boolean;
}

/** Faster than anyone speaks. The model can loop on a sound that it does not know, and this ends that. */
const TOKENS_PER_SECOND = 8;
const SPARE_TOKENS = 6;

const { files }: ThreadData<MoonshineFiles> = workerData;
const onnx = await loadOnnx(files.runtime);
const encoder = await onnx.open(files.encoder);
const decoder = await onnx.open(files.decoder);
const tokenizer = new Tokenizer(JSON.parse(await readFile(files.tokenizer, 'utf8')), {});
/** An utterance is heard again at each of its pauses, with the same expectation. */
let latest: { key: string; favour: Favour } | undefined;

await serve(async ({ audio, expectation, insists }: Listening): Promise<string> => {
  const encoded = await encoder.run({ input_values: onnx.floats(audio, [1, audio.length]) });
  const next = stepsOf(onnx, decoder, output(encoded, 'last_hidden_state'));
  const limit = (audio.length / MICROPHONE_RATE) * TOKENS_PER_SECOND + SPARE_TOKENS;
  const tokens = await search({ next, piece }, favourFor(expectation), limit, insists);
  const text = tokens.length > 0 ? tokenizer.decode(tokens, { skip_special_tokens: true }).trim() : '';
  return respelled(text, expectation.phrases);
});
await onnx.release();

function favourFor(expectation: Expectation): Favour {
  const key = JSON.stringify(expectation);
  const tokensIn = (word: string) => tokenizer.encode(word, { add_special_tokens: false }).ids.length;
  if (latest?.key !== key) latest = { key, favour: new Favour(expectation, tokensIn) };
  return latest.favour;
}

function piece(token: number): string {
  return tokenizer.id_to_token(token) ?? '';
}
