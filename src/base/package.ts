import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** The absolute path of a file shipped in this package. Workers are always run from `dist/`. */
export function packageFile(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

export const VERSION: string = JSON.parse(readFileSync(packageFile('package.json'), 'utf8')).version;
