import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { packageFile } from '../../src/base/package.ts';

const built = (path: string) => readFileSync(packageFile(`dist/web/${path}`));
const gzipped = (paths: string[]) => paths.reduce((sum, path) => sum + gzipSync(built(path)).length, 0);
const namedIn = (page: string) =>
  [...String(built(page)).matchAll(/(?:src|href)="(.*?)"/g)].map(([, path]) => path!);

test('the loader is at most 10 KB gzipped', () => {
  expect(gzipped(['embed.js'])).toBeLessThanOrEqual(10_000);
});

test('the page, with its heaviest presenter, is at most 100 KB gzipped and names no other site', () => {
  const files = namedIn('index.html');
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

test("the console is at most 60 KB gzipped, and the visitor's page loads none of it", () => {
  const files = namedIn('console.html');
  expect(files.filter((path) => !path.startsWith('/assets/'))).toEqual([]);
  expect(gzipped(['console.html', ...files])).toBeLessThanOrEqual(60_000);
  const callsTheApi = (path: string) => built(path).includes('/v1/agents');
  expect(files.some(callsTheApi)).toBe(true);
  expect(namedIn('index.html').filter(callsTheApi)).toEqual([]);
});
