import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { workerData } from 'node:worker_threads';
import { z } from 'zod';
import type { SpokenWord } from '../../../speech/spoken-words.ts';
import type { SpeechChunk } from '../../../speech/voice.ts';
import type { PiperFiles } from '../files.ts';
import { toChunk, toUnits } from '../phonetic/alignment.ts';
import { floatOutput, loadOnnx, withOutput } from '../workers/onnx.ts';
import { serve, type ThreadData } from '../workers/serve.ts';
import { toPhonemes } from './phonemes.ts';

const Settings = z.object({
  audio: z.object({ sample_rate: z.number() }),
  phoneme_id_map: z.record(z.string(), z.array(z.number())),
});

/** The tensor inside the model that holds how many frames each id lasts. */
const DURATIONS = '/Ceil_output_0';
const FRAME = 256;
const PAD = '_';

/** Without variation, a text sounds the same each time, as tests need. */
const VARIATION = process.env.COMPERE_REPEATABLE_VOICE ? 0 : 1;
/** Variation in tone, slowness, and variation in timing. Less variation than the voices' own slurs fewer words. */
const SCALES = Float32Array.of(0.4 * VARIATION, 1, 0.333 * VARIATION);
/** A second thread is sooner done but costs more in all, so it needs a processor to spare. */
const THREADS = availableParallelism() >= 4 ? 2 : 1;

const { files }: ThreadData<PiperFiles> = workerData;
const settings = Settings.parse(JSON.parse(await readFile(files.settings, 'utf8')));
const onnx = await loadOnnx(files.runtime);
const session = await onnx.open(withOutput(await readFile(files.model), DURATIONS), THREADS);

await serve(async (words: SpokenWord[]): Promise<SpeechChunk> => {
  const units = toUnits(words, toPhonemes(words));
  const ids = units.flatMap(({ symbol }) => [idOf(symbol), idOf(PAD)]).slice(0, -1);
  const outputs = await session.run({
    input: onnx.integers(ids, [1, ids.length]),
    input_lengths: onnx.integers([ids.length], [1]),
    scales: onnx.floats(SCALES, [3]),
  });
  const frames = floatOutput(outputs, DURATIONS);
  const timed = units.map((unit, index) => ({
    ...unit,
    samples: ((frames[2 * index] ?? 0) + (frames[2 * index + 1] ?? 0)) * FRAME,
  }));
  return toChunk(floatOutput(outputs, 'output'), settings.audio.sample_rate, timed);
});
await onnx.release();

function idOf(symbol: string): number {
  return settings.phoneme_id_map[symbol]?.[0] ?? 0;
}
