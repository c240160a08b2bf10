import { createInterface } from 'node:readline';

/** Reads stdin a line at a time, prompting if a person is there. Undefined is the end of input. */
export function lineReader(signal: AbortSignal): (prompt: string) => Promise<string | undefined> {
  const reader = createInterface({ input: process.stdin, terminal: false, signal });
  const lines = reader[Symbol.asyncIterator]();
  return async (prompt) => {
    for (;;) {
      if (process.stdin.isTTY) process.stderr.write(prompt);
      const { done, value } = await lines.next();
      if (done || signal.aborted) return undefined;
      if (value.trim()) return value.trim();
    }
  };
}
