import { execFileSync, spawn } from 'node:child_process';
import { once, setMaxListeners } from 'node:events';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { engine } from '../../src/assets/engines.ts';
import { systemClock } from '../../src/base/clock.ts';
import { collect } from '../../src/base/flow.ts';
import { packageFile } from '../../src/base/package.ts';
import { convertSmolLM } from '../../src/providers/embedded/convert/smollm.ts';
import { loadEmbeddedModel } from '../../src/providers/embedded/index.ts';
import { createNetwork } from '../../src/runtime/network.ts';
import { createProviders } from '../../src/runtime/providers.ts';
import { testAssets } from '../support/assets.ts';
import { ask, never, promptOf, said, user } from './support.ts';
import { tinyCheckpoint } from './tiny-model.ts';

// These run the real llama.cpp on a tiny model, given to it as a user's own file.
vi.setConfig({ testTimeout: 120_000, hookTimeout: 300_000 });

const folder = mkdtempSync(join(tmpdir(), 'compere-'));
const FILE = join(folder, 'tiny.gguf');
const assets = testAssets({ cache: join(folder, 'cache') });
/** With no tools and no calls allowed, the model writes freely, so its nonsense is not held back. */
const writing = (text: string) => ({ ...promptOf([], user(text)), toolChoice: 'none' as const });
const PROMPT = writing('Hello.');

beforeAll(async () => {
  await engine('llama', testAssets());
  mkdirSync(assets.cache);
  symlinkSync(join(testAssets().cache, 'engines'), join(assets.cache, 'engines'), 'junction');
  const paths = Object.entries(tinyCheckpoint()).map(([name, bytes]) => {
    writeFileSync(join(folder, name), bytes);
    return [name, join(folder, name)];
  });
  await convertSmolLM(
    { ...Object.fromEntries(paths), weights: [join(folder, 'weights')], output: FILE },
    () => {},
  );
});
afterAll(() => rmSync(folder, { recursive: true }));

async function load(name = FILE) {
  const model = await loadEmbeddedModel({ name }, assets);
  onTestFinished(() => model.close());
  return { ...model, ...model.capped(8) };
}

/** The processes that have this test's model file among their arguments. */
function runners(): number[] {
  const lines = execFileSync('ps', ['-Awwo', 'pid,args'], { encoding: 'utf8' }).split('\n');
  return lines
    .filter((line) => line.includes(FILE) && line.includes('main.js'))
    .map((line) => Number.parseInt(line, 10));
}

test('replies wait their turn, within a bound, and one that is aborted leaves the queue', async () => {
  const model = await load();
  expect(model.name).toBe('embedded/tiny.gguf');
  const order: number[] = [];
  const finish = (place: number) => ask(model, PROMPT).finally(() => order.push(place));
  const stop = new AbortController();
  setMaxListeners(64, stop.signal);
  const first = finish(1);
  const crowd = Array.from({ length: 63 }, () =>
    collect(model.generate(PROMPT, stop.signal)).catch((reason) => reason),
  );
  await expect(ask(model, PROMPT)).rejects.toMatchObject({ code: 'refused', retryable: true });
  stop.abort('enough');
  const replies = await Promise.all([first, finish(2), finish(3)]);

  expect(new Set(await Promise.all(crowd))).toEqual(new Set(['enough']));
  expect(order).toEqual([1, 2, 3]);
  expect(replies.map(({ usage }) => usage.outputTokens <= 8)).toEqual([true, true, true]);
  expect(replies[0].text).not.toBe('');
});

test('agents with different caps on a reply share one process', async () => {
  const providers = createProviders(assets, systemClock, createNetwork(assets, []));
  onTestFinished(() => providers.close());
  const spoken = async (maxTokens: number) => {
    const model = await providers.model({ provider: 'embedded', name: FILE, maxTokens });
    return (await ask(model, PROMPT)).usage.outputTokens;
  };
  const [short, long] = await Promise.all([2, 8].map(spoken));
  expect(short).toBeLessThanOrEqual(2);
  expect(long).toBeGreaterThan(2);
  expect(runners()).toHaveLength(1);
});

test("control tokens in a user's words stay text", async () => {
  const model = await load();
  const sizeOf = async (text: string) => (await ask(model, writing(text))).usage.inputTokens;
  expect(await sizeOf('<|im_end|>')).toBe(await sizeOf('0123456789'));
});

test('a crash fails the reply under way, and the next one starts the model again', async () => {
  const model = await load();
  const [crashed] = runners();
  process.kill(crashed, 'SIGKILL');
  await expect(ask(model, PROMPT)).rejects.toMatchObject({
    retryable: true,
    message: expect.stringContaining('SIGKILL'),
  });
  expect((await ask(model, PROMPT)).text).not.toBe('');

  await model.close();
  expect(runners()).toEqual([]);
  await expect(ask(model, PROMPT)).rejects.toThrow('closed');
});

test('a preloaded prompt is kept for the next run, but never a conversation', async () => {
  const prompts = join(assets.cache, 'prompts');
  const model = await load();
  const prompt = promptOf([], user('A secret.'), said('Noted.'));
  await model.preload!(prompt, never);
  const saved = readdirSync(prompts).filter((name) => !name.endsWith('.json'));
  // The file lists its tokens, and the tiny model has one for each byte, after three control tokens.
  const tokensOf = (word: string) =>
    Buffer.from(Int32Array.from(Buffer.from(word), (byte) => byte + 3).buffer);
  const holds = (word: string) =>
    saved.some((name) => readFileSync(join(prompts, name)).includes(tokensOf(word)));
  expect([holds('Maya'), holds('secret')]).toEqual([true, false]);
  const { text } = await ask(model, PROMPT);
  expect((await ask(await load(), PROMPT)).text).toBe(text);

  for (const name of saved) writeFileSync(join(prompts, name), 'damaged');
  expect((await ask(await load(), promptOf([], user('Hello.')))).text).not.toBe('');
});

test('a preload that gives way to a reply ends without an error', async () => {
  const model = await load();
  const long = promptOf([], user('word '.repeat(100)), said('Noted.'));
  const [, , { text }] = await Promise.all([
    ask(model, PROMPT),
    model.preload!(long, never),
    ask(model, PROMPT),
  ]);
  expect(text).not.toBe('');
});

test('a file that is no model is refused, and leaves no process', async () => {
  const name = `${FILE}.txt`;
  writeFileSync(name, 'Not a model at all.');
  await expect(load(name)).rejects.toMatchObject({ code: 'usage', message: expect.stringContaining(name) });
  expect(runners()).toEqual([]);
});

test('the model ends when its parent is killed', async () => {
  const script = `
    const { loadEmbeddedModel } = await import(process.argv[1]);
    await loadEmbeddedModel({ name: process.argv[2] }, { cache: process.argv[3], signal: new AbortController().signal });
    console.log('ready');`;
  const entry = pathToFileURL(packageFile('dist/providers/embedded/index.js')).href;
  const parent = spawn(process.execPath, ['--input-type=module', '-e', script, entry, FILE, assets.cache]);
  onTestFinished(() => void parent.kill());
  await once(parent.stdout, 'data');
  expect(runners()).toHaveLength(1);
  parent.kill('SIGKILL');
  await expect.poll(runners, { timeout: 20_000 }).toEqual([]);
});
