import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { lstat, readdir, readFile, rm } from 'node:fs/promises';
import { createConnection } from 'node:net';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { CompereError } from '../../base/errors.ts';
import { VERSION } from '../../base/package.ts';
import {
  type Control,
  type ControlRequest,
  type ControlResponse,
  identityOf,
  serversFolder,
} from './protocol.ts';

/** The servers that this user is running on this home. Traces of dead ones are cleared away. */
export async function runningServers(home: string): Promise<Control[]> {
  const folder = serversFolder(home);
  const pids = existsSync(folder) ? (await readdir(folder)).filter((name) => /^\d+$/.test(name)) : [];
  const servers: Control[] = [];
  for (const pid of pids) {
    const path = await livePath(home, pid);
    if (path)
      servers.push({ start: remote(path, 'start'), list: remote(path, 'list'), stop: remote(path, 'stop') });
    else await rm(join(folder, pid), { force: true });
  }
  return servers;
}

/** Once a server has died, someone else could listen at its old path and be handed our keys. */
async function livePath(home: string, pid: string): Promise<string | undefined> {
  try {
    process.kill(Number(pid), 0);
    const [path = '', identity] = (await readFile(join(serversFolder(home), pid), 'utf8')).split('\n');
    // A copy of a live home has the notice of the original's server.
    if (identity && identity !== (await identityOf(home))) return undefined;
    if (process.getuid && (await lstat(dirname(path))).uid !== process.getuid()) return undefined;
    const socket = createConnection(path);
    await once(socket, 'connect');
    socket.destroy();
    return path;
  } catch {
    return undefined;
  }
}

function remote<Result>(path: string, method: keyof Control) {
  return async (argument: unknown): Promise<Result> => {
    const socket = createConnection(path);
    socket.write(`${JSON.stringify({ version: VERSION, method, argument } satisfies ControlRequest)}\n`);
    const reply = await text(socket);
    if (!reply)
      throw new CompereError('unreachable', 'The running server stopped.', { remedy: 'Try again.' });
    const response: ControlResponse = JSON.parse(reply);
    if ('error' in response) throw new CompereError(response.error.code, response.error.message);
    return response.result as Result;
  };
}
