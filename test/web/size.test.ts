import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { packageFile } from '../../src/base/package.ts';

const built = (path: string) => readFileSync(packageFile(`dist/web/${path}`));
const gzipped = (paths: string[]) => paths.reduce((sum, path) => sum + gzipSync(built(path)).length, 0);

test('the loader is at most 10 KB gzipped', () => {
  expect(gzipped(['embed.js'])).toBeLessThanOrEqual(10_000);
});

test('the page, with its heaviest presenter, is at most 100 KB gzipped and names no other site', () => {
  const files = [
    ...built('index.html')
      .toString()
      .matchAll(/(?:src|href)="(.*?)"/g),
  ].map(([, path]) => path!);
  expect(files.filter((path) => !path.startsWith('/assets/'))).toEqual([]);
  const presenters = files.flatMap(
    (path) =>
      built(path)
        .toString()
        .match(/assets\/(maya|leo|amara)[\w-]+\.svg/g) ?? [],
  );
  expect(presenters).toHaveLength(3);
  const heaviest = Math.max(...presenters.map((path) => gzipped([path])));
  expect(gzipped(['index.html', ...files]) + heaviest).toBeLessThanOrEqual(100_000);
});
