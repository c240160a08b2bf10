import { type ChildProcess, type ChildProcessWithoutNullStreams, execFile } from 'node:child_process';
import type { Socket } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import spawn from 'cross-spawn';
import type { StdioTransport } from '../../config/agent.ts';

const WINDOWS = process.platform === 'win32';

/** All that a server sees of our environment. */
const INHERITED = (
  WINDOWS
    ? 'APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATH PATHEXT PROCESSOR_ARCHITECTURE PROGRAMDATA PROGRAMFILES SYSTEMDRIVE SYSTEMROOT TEMP USERNAME USERPROFILE WINDIR'
    : 'HOME LANG LC_ALL LOGNAME PATH SHELL TERM TMPDIR TZ USER'
).split(' ');

const WAIT_AFTER_EOF_MS = 500;
const WAIT_AFTER_TERM_MS = 1000;

/**
 * Each line that we write lists the live process groups. The pipe closes however we end, SIGKILL
 * included, and the watcher then ends the groups of the last line. So no signal handler is needed.
 */
const WATCHER = `while read -r line; do groups=$line; done
[ -z "$groups" ] && exit
for group in $groups; do kill -s TERM -- "-$group"; done
sleep 0.5
for group in $groups; do kill -s KILL -- "-$group"; done`;

const groups = new Set<number>();
let watcher: ChildProcess | undefined;

function startWatcher(): ChildProcess {
  const child = spawn('/bin/sh', ['-c', WATCHER], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    env: { PATH: '/usr/bin:/bin' },
  });
  const forget = () => {
    if (watcher === child) watcher = undefined;
  };
  child.on('error', forget).on('exit', forget).unref();
  (child.stdin as Socket | null)?.on('error', forget).unref();
  return child;
}

function tellWatcher(): void {
  watcher?.stdin?.write(`${[...groups].join(' ')}\n`);
  if (groups.size > 0) return;
  watcher?.stdin?.end();
  watcher = undefined;
}

/** Starts a server as the leader of a process group of its own. */
export function startTree({ command, args, env, cwd }: StdioTransport): ChildProcessWithoutNullStreams {
  if (!WINDOWS) watcher ??= startWatcher();
  const inherited = Object.fromEntries(INHERITED.map((name) => [name, process.env[name]]));
  const options = { cwd, env: { ...inherited, ...env }, detached: !WINDOWS, windowsHide: true };
  try {
    const child = spawn(command, args, options);
    if (child.pid !== undefined) groups.add(child.pid);
    return child as ChildProcessWithoutNullStreams;
  } finally {
    tellWatcher();
  }
}

/** Closes the server's input, then asks its whole group to end, then makes it. */
export async function endTree(child: ChildProcess): Promise<void> {
  const { pid } = child;
  if (pid === undefined) return;
  const running = () => child.exitCode === null && child.signalCode === null;
  if (WINDOWS) {
    // The tree can be found only while its root lives.
    if (running()) await new Promise((done) => execFile('taskkill', ['/pid', `${pid}`, '/t', '/f'], done));
  } else {
    child.stdin?.end();
    await waitWhile(running, WAIT_AFTER_EOF_MS);
    if (signalGroup(pid, 'SIGTERM')) await waitWhile(() => signalGroup(pid, 0), WAIT_AFTER_TERM_MS);
    if (signalGroup(pid, 'SIGKILL')) await waitWhile(running, WAIT_AFTER_TERM_MS);
  }
  groups.delete(pid);
  tellWatcher();
}

/** Whether the group still had a member. */
function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}

/** In real time, since it is the operating system that we wait for. */
async function waitWhile(condition: () => boolean, limitMs: number): Promise<void> {
  for (let waited = 0; waited < limitMs && condition(); waited += 10) await delay(10);
}
