import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { startCli } from '../support/cli.ts';
import { scratchFolder } from '../support/scratch.ts';

const HEAP_MB = 256;
/** Buffers and native libraries lie outside the heap. */
const MEMORY_MB = 600;
const SECONDS = 60;

/** The built CLI with a small heap. It is killed when its time is up. `ended` checks its peak memory. */
export function startCapped(args: string[], env = {}) {
  const folder = scratchFolder();
  const [hook, peak] = [join(folder, 'hook.cjs'), join(folder, 'peak')];
  // Not `maxRSS`, which starts from that of the parent.
  const note = `fs.writeFileSync(${JSON.stringify(peak)}, fs.readFileSync('/proc/self/status'))`;
  // The processes that it starts keep to their own limits.
  writeFileSync(
    hook,
    `const fs = require('fs'); delete process.env.NODE_OPTIONS; process.on('exit', () => ${note});`,
  );
  const NODE_OPTIONS = `--max-old-space-size=${HEAP_MB} --require ${JSON.stringify(hook)}`;
  const cli = startCli(args, { env: { ...env, NODE_OPTIONS } });
  const timer = setTimeout(() => cli.child.kill('SIGKILL'), SECONDS * 1000);
  const ended = async () => {
    const result = await cli.exited.finally(() => clearTimeout(timer));
    expect(result.code, `It ran out of time or memory. ${result.stderr.slice(0, 300)}`).not.toBeNull();
    expect(Number(/VmHWM:\s*(\d+)/.exec(readFileSync(peak, 'utf8'))?.[1]) / 1000).toBeLessThan(MEMORY_MB);
    return result;
  };
  return { ...cli, ended };
}

export function runCapped(args: string[], input = '') {
  const cli = startCapped(args);
  cli.child.stdin.end(input);
  return cli.ended();
}

export async function expectRefusal(args: string[], cause: string | RegExp) {
  const { code, stderr } = await runCapped(args);
  expect(stderr).toMatch(cause);
  expect(code).toBe(2);
}

/** A number gives a file of that many zeros, which takes no room on disk. */
export function fileOf(name: string, content: string | Uint8Array | number): string {
  const path = join(scratchFolder(), name);
  writeFileSync(path, typeof content === 'number' ? '' : content);
  if (typeof content === 'number') truncateSync(path, content);
  return path;
}

export const times = (count: number, item: (at: number) => string, between = '') =>
  Array.from({ length: count }, (_, at) => item(at)).join(between);
