import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { type Archive, noSuchTool } from './package-file.ts';
import { runPackageManager } from './package-manager.ts';

/** An npm package. */
export const TARBALL: Archive = {
  tool: 'npm',
  async read(file, folder, signal) {
    const purpose = `download ${file.project} ${file.version}`;
    const options = ['--ignore-scripts', '--dry-run=false', '--loglevel=error', '--pack-destination', folder];
    const args = ['pack', `${file.project}@${file.version}`, ...options];
    if (!(await runPackageManager('npm', args, { purpose, folder, signal }))) {
      throw noSuchTool('npm', purpose, file);
    }
    const [tarball = ''] = await readdir(folder);
    const { list } = await import('tar');
    const pieces: Uint8Array[] = [];
    await list({
      file: join(folder, tarball),
      filter: (path, { size }) => path === `package/${file.path}` && size === file.bytes,
      onReadEntry: (entry) => entry.on('data', (piece) => pieces.push(piece)),
    });
    return Buffer.concat(pieces);
  },
};
