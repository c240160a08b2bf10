import { PassThrough } from 'node:stream';
import { expect, it } from 'vitest';
import { progressBars } from '../../src/cli/progress.ts';

function watch(isTTY: boolean): string {
  const stream = Object.assign(new PassThrough(), { isTTY, columns: 100 });
  const task = progressBars(stream);
  const install = task('Installing an engine');
  const download = task('Downloading a model', 50e6);
  for (let done = 0; done <= 50e6; done += 1e5) download.update(done);
  install.end();
  download.end();
  return String(stream.read());
}

it('writes a few plain lines to a log', () => {
  expect(watch(false).trimEnd().split('\n')).toEqual([
    'Installing an engine...',
    'Downloading a model (50 MB)',
    ...[25, 50, 75, 100].map((percent) => `Downloading a model: ${percent}%`),
  ]);
});

it('draws bars on a terminal', () => {
  const drawn = watch(true);
  expect(drawn).toContain('Installing an engine...');
  expect(drawn).toMatch(/█{24} 100% {2}Downloading a model \(50 MB\)/);
});
