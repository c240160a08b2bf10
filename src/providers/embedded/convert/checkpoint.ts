import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { makeOnce } from '../../../assets/cache.ts';
import { hubFile } from '../../../assets/download.ts';
import { cachePath } from '../../../assets/pinned.ts';
import type { AssetContext, Task } from '../../../assets/types.ts';
import { packageFile } from '../../../base/package.ts';
import type { Checkpoint } from '../catalogue.ts';
import type { Conversion } from './smollm.ts';

/** Rename this when the converter's output changes, so that old conversions are not used. */
const FILE_NAME = 'model-q4_0.gguf';

export function convertedPath({ weights }: Checkpoint, assets: AssetContext): string {
  return join(dirname(cachePath(weights[0], assets)), FILE_NAME);
}

/** The path of the checkpoint as GGUF, downloaded and converted if need be. */
export async function converted(name: string, checkpoint: Checkpoint, assets: AssetContext): Promise<string> {
  const path = await makeOnce(convertedPath(checkpoint, assets), assets, async (output, signal) => {
    const scoped = { ...assets, signal };
    const config = await hubFile(checkpoint.config, scoped);
    const tokenizer = await hubFile(checkpoint.tokenizer, scoped);
    const weights: string[] = [];
    for (const shard of checkpoint.weights) weights.push(await hubFile(shard, scoped));
    const bytes = checkpoint.weights.reduce((sum, shard) => sum + shard.bytes, 0);
    const task = assets.task(`Converting ${name}`, bytes);
    await inWorker({ config, tokenizer, weights, output }, task, signal).finally(() => task.end());
  });
  // Only our own download goes. A copy in the user's folder is theirs.
  for (const shard of checkpoint.weights) await rm(cachePath(shard, assets), { force: true });
  return path;
}

async function inWorker(conversion: Conversion, task: Task, signal: AbortSignal): Promise<void> {
  const script = packageFile('dist/providers/embedded/convert/worker.js');
  const worker = new Worker(script, { workerData: conversion, execArgv: [] });
  worker.on('message', (bytes) => task.update(bytes));
  try {
    await once(worker, 'exit', { signal });
  } finally {
    await worker.terminate();
  }
}
