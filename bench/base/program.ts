import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { sum } from './statistics.ts';
import type { Ms } from './time.ts';

/** Linux reports CPU time in hundredths of a second. */
const TICK: Ms = 10;
const PATIENCE_AT_EXIT: Ms = 15_000;

const running = new Set<ChildProcess>();
process.on('exit', () => {
  for (const child of running) child.kill();
});

/** A server in a process of its own. */
export interface Program {
  url: string;
  /** Of the process and all its descendants. */
  usage(): { cpu: Ms; megabytes: number };
  stop(): Promise<void>;
}

/** Runs Node with these arguments, and waits for a line of JSON that holds `url`. */
export async function startProgram(args: string[], env: NodeJS.ProcessEnv): Promise<Program> {
  const child = spawn(process.execPath, args, { env, stdio: ['ignore', 'pipe', 'pipe'] });
  // Compere pays for its usual log, but only what is out of the ordinary is shown.
  createInterface(child.stderr).on(
    'line',
    (line) => line.startsWith('{"level":"info"') || console.error(line),
  );
  running.add(child);
  const exited = once(child, 'exit').then(() => running.delete(child));
  const url = await new Promise<string>((resolve, reject) => {
    createInterface(child.stdout).on('line', (line) =>
      line.startsWith('{"url"') ? resolve(JSON.parse(line).url) : console.error(line),
    );
    void exited.then(() => reject(new Error(`node ${args.join(' ')} ended before it was ready.`)));
  });
  return {
    url,
    usage() {
      const tree = treeOf(child.pid!);
      return { cpu: sum(tree.map(cpuOf)), megabytes: sum(tree.map(megabytesOf)) };
    },
    async stop() {
      const timer = setTimeout(() => child.kill('SIGKILL'), PATIENCE_AT_EXIT);
      child.kill();
      await exited;
      clearTimeout(timer);
    },
  };
}

/** Runs one of the benchmark's own servers. It inherits no key, and so can use no cloud service. */
export function startScript(path: string, ...args: string[]): Promise<Program> {
  const file = fileURLToPath(new URL(`../${path}`, import.meta.url));
  const env = { PATH: process.env.PATH, NODE_ENV: 'production', ORT_DISABLE_TELEMETRY: '1' };
  return startProgram(['--import', import.meta.resolve('tsx'), file, ...args], env);
}

function treeOf(pid: number): number[] {
  const children = readdirSync(`/proc/${pid}/task`).flatMap(
    (thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, 'utf8').match(/\d+/g) ?? [],
  );
  return [pid, ...children.map(Number).flatMap(treeOf)];
}

/** User and system time, with that of children that have ended. */
function cpuOf(pid: number): Ms {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return TICK * sum(fields.slice(11, 15).map(Number));
}

function megabytesOf(pid: number): number {
  return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) / 1024;
}
