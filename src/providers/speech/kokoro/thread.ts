import { readFile } from 'node:fs/promises';
import { workerData } from 'node:worker_threads';
import { z } from 'zod';
import type { SpokenWord } from '../../../speech/spoken-words.ts';
import type { SpeechChunk } from '../../../speech/voice.ts';
import type { KokoroFiles } from '../files.ts';
import { toChunk, toUnits } from '../phonetic/alignment.ts';
import { floatOutput, loadOnnx, withOutput } from '../workers/onnx.ts';
import { serve, type ThreadData } from '../workers/serve.ts';
import { thisMachine } from './machine.ts';
import { toPhonemes } from './phonemes.ts';

const Tokenizer = z.object({ model: z.object({ vocab: z.record(z.string(), z.number()) }) });

/** The tensor inside the model that holds how many frames each id lasts. */
const DURATIONS = '/encoder/Clip_output_0';
const FRAME = 600;
/** Each sound comes this many samples sooner than the durations say, going by the closures of p and b. */
const LEAD = 1500;
const SAMPLE_RATE = 24_000;
/** The id that opens and closes the input. */
const EDGE = 0;
const MOST_IDS = 510;
const STYLE = 256;
const THREADS = Math.max(1, Math.min(4, Math.floor(thisMachine().cores)));

const { files }: ThreadData<KokoroFiles> = workerData;
const { vocab } = Tokenizer.parse(JSON.parse(await readFile(files.tokenizer, 'utf8'))).model;
/** One style for each length of input. */
const styles = new Float32Array(new Uint8Array(await readFile(files.styles)).buffer);
const onnx = await loadOnnx(files.runtime);
const session = await onnx.open(withOutput(await readFile(files.model), DURATIONS), THREADS);

await serve(async (words: SpokenWord[]): Promise<SpeechChunk> => {
  // Only words that are no words overrun the model. Their end is left unsaid.
  const units = toUnits(words, toPhonemes(words)).slice(0, MOST_IDS);
  const ids = units.map(({ symbol }) => vocab[symbol] ?? EDGE);
  const style = (ids.length - 2) * STYLE;
  const outputs = await session.run({
    input_ids: onnx.integers(ids, [1, ids.length]),
    style: onnx.floats(styles.slice(style, style + STYLE), [1, STYLE]),
    speed: onnx.floats(Float32Array.of(1), [1]),
  });
  const frames = floatOutput(outputs, DURATIONS);
  const timed = units.map((unit, index) => ({
    ...unit,
    samples: (frames[index] ?? 0) * FRAME - (index === 0 ? LEAD : 0),
  }));
  return toChunk(floatOutput(outputs, 'waveform'), SAMPLE_RATE, timed);
});
await onnx.release();
