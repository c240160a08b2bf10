import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { localModelName, modelFile } from '../../src/providers/embedded/model-file.ts';
import { testAssets } from '../support/assets.ts';
import { tinyCheckpoint } from './tiny-model.ts';

function folder(): string {
  const path = mkdtempSync(join(tmpdir(), 'compere-'));
  onTestFinished(() => rmSync(path, { recursive: true }));
  return path;
}

const filesIn = (path: string) =>
  readdirSync(path, { recursive: true, encoding: 'utf8' }).map((name) => basename(name));

/** A hub on loopback with a ready-made model, which it refuses at first, and a checkpoint. */
async function setUp(checkpoint = tinyCheckpoint()) {
  const files: Record<string, Buffer> = { ...checkpoint, best: Buffer.from('ready-made') };
  const hub = { statuses: { best: 403 } as Record<string, number>, requests: [] as string[] };
  const server = createServer((request, response) => {
    const name = basename(request.url!);
    hub.requests.push(name);
    response.writeHead(hub.statuses[name] ?? 200).end(files[name]);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());

  const pin = (path: string) => {
    const sha256 = createHash('sha256').update(files[path]).digest('hex');
    return { repo: 'maker/model', revision: 'main', path, sha256, bytes: files[path].length };
  };
  const pinned = { config: pin('config'), tokenizer: pin('tokenizer'), weights: pin('weights') };
  const builtIn = [
    { name: 'best', chatTemplate: '', source: { gguf: pin('best') } },
    { name: 'second', chatTemplate: '', source: { checkpoint: pinned } },
  ];
  const warnings: string[] = [];
  const progress = new Map<string, number>();
  const assets = testAssets({
    cache: folder(),
    modelsFolder: folder(),
    hub: { url: `http://127.0.0.1:${(server.address() as any).port}` },
    warn: (message) => warnings.push(message),
    task: (label, total) => ({ update: (done) => progress.set(label, done / total!), end() {} }),
  });
  return { hub, wish: { builtIn }, assets, warnings, progress };
}

test('a refused model gives way to the next, which is converted', async () => {
  const { wish, assets, warnings, progress } = await setUp();
  const { name, path } = await modelFile(wish, assets, false);
  expect(name).toBe('second');
  expect(readFileSync(path).toString('ascii', 0, 4)).toBe('GGUF');
  expect(warnings).toEqual([expect.stringMatching(/HTTP 403.*Taking second instead/)]);
  expect(progress.get('Converting second')).toBeGreaterThan(0.9);
  expect(filesIn(assets.cache)).not.toContain('weights');
});

test('a cached model needs no network, until a pull tries the better one again', async () => {
  const { hub, wish, assets } = await setUp();
  expect(await localModelName(wish, assets)).toBeUndefined();
  expect(hub.requests).toEqual([]);
  await modelFile(wish, assets, false);

  hub.requests.length = 0;
  expect(await localModelName(wish, assets)).toBe('second');
  expect((await modelFile(wish, assets, false)).name).toBe('second');
  expect((await modelFile(wish, assets, true)).name).toBe('second');
  expect(hub.requests).toEqual(['best']);

  hub.statuses.best = 503;
  expect((await modelFile(wish, assets, true)).name).toBe('second');

  hub.statuses = {};
  expect((await modelFile(wish, assets, false)).name).toBe('second');
  expect((await modelFile(wish, assets, true)).name).toBe('best');
  expect(await localModelName(wish, assets)).toBe('best');
});

test("a checkpoint in the user's folder is converted offline and left there", async () => {
  const { hub, wish, assets } = await setUp();
  for (const [name, bytes] of Object.entries(tinyCheckpoint()))
    writeFileSync(join(assets.modelsFolder!, name), bytes);
  expect((await modelFile(wish, assets, false)).name).toBe('second');
  expect(hub.requests).toEqual([]);
  expect(filesIn(assets.modelsFolder!)).toContain('weights');
});

test('neither a named model nor an outage leads to another model', async () => {
  const { hub, wish, assets } = await setUp();
  await expect(modelFile({ ...wish, name: 'best' }, assets, false)).rejects.toMatchObject({
    code: 'refused',
  });
  hub.statuses.best = 503;
  await expect(modelFile(wish, assets, false)).rejects.toMatchObject({ code: 'unreachable' });
  expect(hub.requests).not.toContain('weights');
});

test('an unknown name or a missing file is a usage error', async () => {
  const { wish, assets } = await setUp();
  await expect(modelFile({ ...wish, name: 'third' }, assets, false)).rejects.toMatchObject({
    code: 'usage',
    remedy: expect.stringContaining('best, second'),
  });
  const name = join(assets.cache, 'none.gguf');
  await expect(modelFile({ ...wish, name }, assets, false)).rejects.toMatchObject({ code: 'usage' });
});

test('a conversion that fails or is interrupted leaves no model', async () => {
  const whole = tinyCheckpoint();
  const cut = await setUp({ ...whole, weights: whole.weights.subarray(0, -10) });
  await expect(modelFile(cut.wish, cut.assets, false)).rejects.toThrow('cut short');
  expect(filesIn(cut.assets.cache).filter((name) => name.endsWith('.gguf'))).toEqual([]);

  const { hub, wish, assets } = await setUp();
  const stop = new AbortController();
  const task = (label: string) => ({
    update: () => label.startsWith('Converting') && stop.abort(new Error('stop')),
    end() {},
  });
  await expect(modelFile(wish, { ...assets, task, signal: stop.signal }, false)).rejects.toThrow('stop');
  expect(filesIn(assets.cache).filter((name) => name.endsWith('.gguf'))).toEqual([]);
  expect((await modelFile(wish, assets, false)).name).toBe('second');
  expect(hub.requests.filter((name) => name === 'weights')).toHaveLength(1);
});
