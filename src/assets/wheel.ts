import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Archive, noSuchTool, type PackageFile } from './package-file.ts';
import { runPackageManager } from './package-manager.ts';

/** A Python package. */
export const WHEEL: Archive = {
  tool: 'pip',
  async read(file, folder, signal) {
    const { unzipSync } = await import('fflate');
    const files = unzipSync(await downloadWheel(file, folder, signal), {
      filter: ({ name, originalSize }) => name === file.path && originalSize === file.bytes,
    });
    return files[file.path] ?? new Uint8Array();
  },
};

async function downloadWheel(file: PackageFile, folder: string, signal: AbortSignal): Promise<Uint8Array> {
  const purpose = `download ${file.project} ${file.version}`;
  // `--only-binary`, because pip would run a source package's build script to learn its name.
  const options = ['--no-deps', '--only-binary=:all:', '--ignore-requires-python', '--no-input'];
  const args = ['download', ...options, '--dest', folder, `${file.project}==${file.version}`];
  for (const pip of ['pip3', 'pip']) {
    if (!(await runPackageManager(pip, args, { purpose, folder, signal }))) continue;
    const [wheel = ''] = await readdir(folder);
    return readFile(join(folder, wheel));
  }
  throw noSuchTool('pip', purpose, file);
}
