import { copyFile, symlink } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { sileroFiles } from '../../src/providers/speech/files.ts';
import { loadHearing } from '../../src/providers/speech/index.ts';
import { FRAMES, logMel } from '../../src/providers/speech/smart-turn/features.ts';
import { testAssets } from '../support/assets.ts';
import { scratchFolder } from '../support/scratch.ts';
import { LOADING, never } from './audio.ts';

const CHIRP = new Int16Array(24_000).map(
  (_, i) => 8000 * Math.sin((i * i) / 20_000) + 3000 * Math.sin(i / 3),
);
const SERVER = { provider: 'compatible', origin: 'operator', baseUrl: 'http://stt.test/v1' } as const;

it("computes the features that the makers' Python does", () => {
  // Band, frame and value, from compute_whisper_log_mel_features in pipecat-ai 1.19.0.
  // biome-ignore format: a table
  const expected = [[0, 0, 0.2656], [1, 300, -0.0085], [40, 649, 0.1276], [12, 660, 1.4402], [22, 700, 1.5965], [45, 700, 1.7113], [60, 750, 0.1708], [79, 799, 0.1823], [5, 799, 0.2991]];
  const features = logMel(CHIRP);
  for (const [band, frame, value] of expected)
    expect(features[band! * FRAMES + frame!]).toBeCloseTo(value!, 3);
});

it('judges clips of any length by their last eight seconds', { timeout: LOADING }, async () => {
  const { judge, close } = await loadHearing(SERVER, testAssets());
  onTestFinished(close);
  const long = new Int16Array(160_000).map((_, i) => CHIRP[i % CHIRP.length]!);
  const clips = [new Int16Array(), CHIRP, long, long.slice(-128_000)];
  const scores: number[] = [];
  for (const clip of clips) scores.push((await judge!.judge(clip, never))!);
  expect(scores.every((score) => score >= 0 && score <= 1)).toBe(true);
  expect(scores[2]).toBe(scores[3]);
  await expect(judge!.judge(CHIRP, AbortSignal.abort('spoke again'))).rejects.toBe('spoke again');
});

it('declines when it is backed up, and judges again once it is free', { timeout: LOADING }, async () => {
  const { judge, close } = await loadHearing(SERVER, testAssets());
  onTestFinished(close);
  const scores = await Promise.all(Array.from({ length: 200 }, () => judge!.judge(CHIRP, never)));
  expect([scores[0], scores.at(-1)]).toEqual([expect.any(Number), undefined]);
  expect(await judge!.judge(CHIRP, never)).toBe(scores[0]);
});

it('warns and goes on when the model cannot be had', { timeout: LOADING }, async () => {
  const { cache } = testAssets();
  const { model } = await sileroFiles(testAssets());
  const bare = scratchFolder();
  await symlink(join(cache, 'engines'), join(bare, 'engines'), 'junction');
  await copyFile(model, join(bare, basename(model)));
  const warnings: string[] = [];
  const fetch = () => Promise.reject(new Error('offline'));
  const assets = testAssets({
    cache: bare,
    modelsFolder: bare,
    fetch,
    warn: (text) => void warnings.push(text),
  });

  const hearing = await loadHearing(SERVER, assets);
  onTestFinished(hearing.close);
  expect(hearing.judge).toBeUndefined();
  expect(warnings).toEqual([expect.stringMatching(/^Without Smart Turn.*offline/)]);
});
