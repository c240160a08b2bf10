import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

export const PYTHON_SERVERS = ['mcp-server-time==2026.10.19', 'mcp-server-git==2026.10.19'];

/** Makes a virtual environment in `folder`, and returns the folder of its programs. */
export function installPython(folder: string, ...packages: string[]): string {
  execFileSync('python3', ['-m', 'venv', folder]);
  execFileSync(join(folder, 'bin/pip'), ['install', '--quiet', ...packages]);
  return join(folder, 'bin');
}

/** The folder that holds the official git and time servers. TRIAL_PYTHON may name a ready environment. */
export function pythonServers(folder: string): string {
  const ready = process.env.TRIAL_PYTHON;
  return ready ? join(ready, 'bin') : installPython(folder, ...PYTHON_SERVERS);
}
