import { once } from 'node:events';
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { CompereError, explain } from '../../base/errors.ts';
import { VERSION } from '../../base/package.ts';
import {
  type Control,
  type ControlRequest,
  type ControlResponse,
  identityOf,
  serversFolder,
} from './protocol.ts';

export async function serveControl(home: string, control: Control): Promise<{ close(): Promise<void> }> {
  // The folder is made owner-only. The home would do, but a socket's path may be only about 100 bytes.
  const folder = await mkdtemp(join(tmpdir(), 'compere-'));
  const path = process.platform === 'win32' ? join('\\\\.\\pipe', folder) : join(folder, 'control');
  const server = createServer((socket) => {
    socket.on('error', () => {});
    createInterface(socket).once('line', async (line) =>
      socket.end(JSON.stringify(await answer(control, line))),
    );
  });
  const notice = join(serversFolder(home), String(process.pid));
  const stopListening = async () => {
    await new Promise((resolve) => server.close(resolve));
    await rm(folder, { recursive: true, force: true });
  };
  try {
    await once(server.listen(path), 'listening');
    await mkdir(serversFolder(home), { recursive: true, mode: 0o700 });
    await writeFile(`${notice}.new`, `${path}\n${await identityOf(home)}`, { mode: 0o600 });
    await rename(`${notice}.new`, notice);
  } catch (error) {
    await stopListening();
    throw error;
  }
  // A notice that cannot be removed is cleared away by whoever next finds it dead.
  return { close: () => rm(notice).then(stopListening, stopListening) };
}

async function answer(control: Control, line: string): Promise<ControlResponse> {
  try {
    // The sender is this same program, run by this same user, so its request is taken as typed.
    const { version, method, argument }: ControlRequest = JSON.parse(line);
    if (method === 'start' && version !== VERSION) {
      throw new CompereError(
        'refused',
        `The running server is Compere ${VERSION}, not ${version}. Restart it.`,
      );
    }
    return { result: await control[method](argument as never) };
  } catch (error) {
    return {
      error: { code: error instanceof CompereError ? error.code : 'failed', message: explain(error) },
    };
  }
}
