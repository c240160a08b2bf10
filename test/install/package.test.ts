import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { packageFile } from '../../src/base/package.ts';

const read = (path: string) => readFileSync(packageFile(path), 'utf8');
const manifest = JSON.parse(read('package.json'));

test("the package lists every declaration that the library's types lead to", () => {
  const needed = new Set([posix.normalize(manifest.exports['.'].types)]);
  for (const file of needed) {
    for (const [, path] of read(file).matchAll(/['"](\.[^'"]*)\.[jt]s['"]/g)) {
      needed.add(posix.join(posix.dirname(file), `${path}.d.ts`));
    }
  }
  expect(new Set(manifest.files.filter((file: string) => file.endsWith('.d.ts')))).toEqual(needed);
});
