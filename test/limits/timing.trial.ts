import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { expect, test, vi } from 'vitest';
import { createLibrary } from '../../src/runtime/retrieval.ts';
import { readWav, writeWav } from '../../src/speech/wav.ts';
import { pdf } from '../retrieval/support.ts';
import { testAssets } from '../support/assets.ts';
import { runCli } from '../support/cli.ts';
import { obedientModel } from '../support/model-server.ts';
import { scratchFolder } from '../support/scratch.ts';
import { fileOf, times } from './support.ts';

/** Prints the CPU time of a whole command, with its threads and the processes that it started. */
async function timed(label: string, args: string[], options = {}) {
  const seconds = () => {
    const [user, system] = readFileSync('/proc/self/stat', 'utf8').split(') ')[1]!.split(' ').slice(13);
    return (Number(user) + Number(system)) / 100;
  };
  const before = seconds();
  const { code, stdout, stderr } = await runCli(args, options);
  console.log(`${label}: ${(seconds() - before).toFixed(1)} s`);
  expect(code, stderr).toBe(0);
  return stdout;
}

const WORDS =
  `visitor museum ticket gallery painting refund member garden winter summer guide entrance library
  archive century bronze portrait river market evening school booking stairs of and for in the`.split(/\s+/);

/** Forty sentences, or about 3,000 characters, on each. */
function pagesOf(count: number): string[][] {
  let seed = 1;
  const word = () => WORDS[(seed = (seed * 48_271) % (2 ** 31 - 1)) % WORDS.length]!;
  return Array.from({ length: count }, () =>
    Array.from({ length: 40 }, () => `The ${times(10, word, ' ')}.`),
  );
}

const WRITERS = {
  md: (pages: string[][]) => pages.map((page) => `# Rooms\n${page.join(' ')}\n`).join(''),
  docx(pages: string[][]) {
    const runs = (texts: string[]) => texts.map((text) => `<w:r><w:t>${text} </w:t></w:r>`).join('');
    const heading = `<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr>${runs(['Rooms'])}</w:p>`;
    const body = pages.map((page) => `${heading}<w:p>${runs(page)}</w:p>`).join('');
    const namespace = 'http://schemas.openxmlformats.org/wordprocessingml/2006/main';
    const xml = `<w:document xmlns:w="${namespace}"><w:body>${body}</w:body></w:document>`;
    return zipSync({ 'word/document.xml': strToU8(xml) });
  },
  pdf: (pages: string[][]) => pdf(pages.map((page) => page.join('\n'))),
};

/** A cache with the models and engines, and no embeddings. */
function newCache(): string {
  const cache = scratchFolder();
  for (const part of ['models', 'engines']) symlinkSync(join(testAssets().cache, part), join(cache, part));
  return cache;
}

test('from the start to the first answer', async () => {
  const chat = ['chat', '--tools', '[]', ...(await obedientModel()).flags];
  const input = 'Where is the bronze portrait?\n';
  await timed('No document', chat, { input });
  for (const count of [5, 500]) {
    const filled = newCache();
    for (const [kind, write] of Object.entries(WRITERS)) {
      const file = fileOf(`guide.${kind}`, write(pagesOf(count)));
      const ask = async (label: string, cache: string) => {
        const options = { input, env: { COMPERE_CACHE: cache } };
        expect(
          await timed(`${count} pages of ${kind}, ${label}`, [...chat, '--document', file], options),
        ).toMatch(/bronze|portrait/);
      };
      await ask('new', newCache());

      const before = process.cpuUsage();
      const library = createLibrary(testAssets({ cache: filled, warn() {} }));
      const shelf = await library.shelf([file]);
      await vi.waitUntil(() => !shelf.isIndexing(), { timeout: 1_800_000, interval: 1000 });
      await library.close();
      console.log(`Embedding what was new: ${(process.cpuUsage(before).user / 1e6).toFixed(0)} s`);
      await ask('cached', filled);
    }
  }
});

test.each([10, 1000])('eval of %i cases', async (count) => {
  const file = fileOf(
    'cases.yml',
    times(count, (at) => `- { say: Question ${at}, tool: none }\n`),
  );
  const args = ['eval', file, '--repeat', '1', '--tools', '[]', ...(await obedientModel()).flags];
  expect(await timed(`${count} cases`, args)).toContain(`${count} of ${count} runs passed`);
});

test('speech stt', async () => {
  const spoken = fileOf('spoken.wav', '');
  await runCli([
    'speech',
    'tts',
    '-t',
    'The museum opens at nine, and the garden closes at six.',
    '-o',
    spoken,
  ]);
  const clip = readWav(readFileSync(spoken));
  for (const seconds of [5, 300]) {
    const samples = new Int16Array(seconds * 16_000).map((_, at) => clip[at % 80_000] ?? 0);
    const file = fileOf('long.wav', writeWav(samples, 16_000));
    expect(await timed(`${seconds} s of speech`, ['speech', 'stt', '-a', file])).toContain('museum');
  }
});
