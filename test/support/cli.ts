import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { onTestFinished, vi } from 'vitest';
import { packageFile } from '../../src/base/package.ts';
import { scratchFolder } from './scratch.ts';

const CREDENTIAL = /_(KEY|KEY_ID|TOKEN|BASE_URL)$/;

/** The built CLI, on a new home unless `env` names one. It is stopped when the running test ends. */
export function startCli(args: string[], { env = {}, cwd }: { env?: any; cwd?: string } = {}) {
  const inherited = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !CREDENTIAL.test(name)),
  );
  const child = spawn(process.execPath, [packageFile('dist/cli/main.js'), ...args], {
    cwd,
    env: { ...inherited, ...env, COMPERE_HOME: env.COMPERE_HOME ?? scratchFolder() },
  });
  const output = { stdout: '', stderr: '', events: [] as any[] };
  child.stdin.on('error', () => {});
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  createInterface(child.stdout).on('line', (line) => {
    output.stdout += `${line}\n`;
    if (args.includes('--json')) output.events.push(JSON.parse(line));
  });
  const exited = once(child, 'close').then(([code]) => ({ code, ...output }));
  onTestFinished(async () => {
    child.kill();
    await exited;
  });

  let seen = 0;
  /** The next JSON line, or the next of this type. */
  const next = (type?: string, timeout = 25_000) =>
    vi.waitUntil(
      () => {
        const index = output.events.findIndex((event, i) => i >= seen && (!type || event.type === type));
        if (index < 0 && child.stdout.closed) throw new Error(`The command ended: ${output.stderr}`);
        if (index >= 0) seen = index + 1;
        return output.events[index];
      },
      { timeout, interval: 10 },
    );
  return { child, output, exited, next, type: (line: string) => child.stdin.write(`${line}\n`) };
}

/** Runs the CLI to its end. With `--json`, `events` has each line of stdout. */
export function runCli(
  args: string[],
  { input = '', ...options }: { input?: string; env?: any; cwd?: string } = {},
) {
  const cli = startCli(args, options);
  cli.child.stdin.end(input);
  return cli.exited;
}
