import { existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { LlamaSequence } from './llama-types.ts';

/**
 * Gives `sequence` what an earlier run had read, which saves many seconds before the first answer.
 * Returns the way to keep its state for the next run. Both are only shortcuts, so failure is no error.
 */
export async function restoreState(sequence: LlamaSequence, file: string): Promise<() => Promise<void>> {
  if (existsSync(file)) await sequence.loadStateFromFile(file, { acceptRisk: true }).catch(() => {});
  const restored = sequence.contextTokens.join();

  return async () => {
    if (sequence.contextTokens.join() === restored) return;
    const draft = `${file}.${process.pid}`;
    try {
      await mkdir(dirname(file), { recursive: true, mode: 0o700 });
      await sequence.saveStateToFile(draft);
      await rename(draft, file);
    } catch {
      await rm(draft, { force: true }).catch(() => {});
    }
  };
}
