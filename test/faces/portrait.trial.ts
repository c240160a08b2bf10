import { expect, it } from 'vitest';
import { runCli } from '../support/cli.ts';
import { loadSharp, presenterPicture, scratchFile } from './support.ts';

it('builds a portrait from a 12-megapixel photo in under 10 seconds', async () => {
  const sharp = await loadSharp();
  const photo = await sharp(await presenterPicture('maya'))
    .resize(3000, 4000)
    .jpeg()
    .toBuffer();
  const started = performance.now();
  const { code } = await runCli(['avatar', 'build', '--name', 'Ada', '--image', scratchFile('a.jpg', photo)]);
  const seconds = (performance.now() - started) / 1000;
  console.table({ portrait: { seconds: +seconds.toFixed(1) } });
  expect(code).toBe(0);
  expect(seconds).toBeLessThan(10);
});
