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

/** A hub on loopback with a checkpoint and a ready-made model. */
async function setUp(checkpoint = tinyCheckpoint()) {
  const files: Record<string, Buffer> = { ...checkpoint, ready: Buffer.from('ready-made') };
  const hub = { statuses: {} as Record<string, number>, requests: [] as string[] };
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
  const pinned = { config: pin('config'), tokenizer: pin('tokenizer'), weights: [pin('weights')] };
  const builtIn = [
    { name: 'usual', chatTemplate: '', source: { checkpoint: pinned } },
    { name: 'ready', chatTemplate: '', source: { gguf: pin('ready') } },
  ];
  const progress = new Map<string, number>();
  const assets = testAssets({
    cache: folder(),
    modelsFolder: folder(),
    hub: { url: `http://127.0.0.1:${(server.address() as any).port}` },
    task: (label, total) => ({ update: (done) => progress.set(label, done / total!), end() {} }),
  });
  return { hub, wish: { builtIn }, assets, progress };
}

test('the first model is the default, and is converted', async () => {
  const { wish, assets, progress } = await setUp();
  const { name, path } = await modelFile(wish, assets);
  expect(name).toBe('usual');
  expect(readFileSync(path).toString('ascii', 0, 4)).toBe('GGUF');
  expect(progress.get('Converting usual')).toBeGreaterThan(0.9);
  expect(filesIn(assets.cache)).not.toContain('weights');
});

test('a cached model needs no network', async () => {
  const { hub, wish, assets } = await setUp();
  expect(await localModelName(wish, assets)).toBeUndefined();
  expect(hub.requests).toEqual([]);
  await modelFile(wish, assets);

  hub.requests.length = 0;
  expect(await localModelName(wish, assets)).toBe('usual');
  expect((await modelFile(wish, assets)).name).toBe('usual');
  expect(hub.requests).toEqual([]);
});

test("a checkpoint in the user's folder is converted offline and left there", async () => {
  const { hub, wish, assets } = await setUp();
  for (const [name, bytes] of Object.entries(tinyCheckpoint()))
    writeFileSync(join(assets.modelsFolder!, name), bytes);
  expect((await modelFile(wish, assets)).name).toBe('usual');
  expect(hub.requests).toEqual([]);
  expect(filesIn(assets.modelsFolder!)).toContain('weights');
});

test('another model is used only by name, and never because the default was refused', async () => {
  const { hub, wish, assets } = await setUp();
  hub.statuses.config = 403;
  await expect(modelFile(wish, assets)).rejects.toMatchObject({ code: 'refused' });
  expect(hub.requests).not.toContain('ready');
  expect(readFileSync((await modelFile({ ...wish, name: 'ready' }, assets)).path, 'utf8')).toBe('ready-made');
  expect(await localModelName(wish, assets)).toBeUndefined();
});

test('an unknown name or a missing file is a usage error', async () => {
  const { wish, assets } = await setUp();
  await expect(modelFile({ ...wish, name: 'third' }, assets)).rejects.toMatchObject({
    code: 'usage',
    remedy: expect.stringContaining('usual, ready'),
  });
  const name = join(assets.cache, 'none.gguf');
  await expect(modelFile({ ...wish, name }, assets)).rejects.toMatchObject({ code: 'usage' });
});

test('a conversion that fails or is interrupted leaves no model', async () => {
  const whole = tinyCheckpoint();
  const cut = await setUp({ ...whole, weights: whole.weights.subarray(0, -10) });
  await expect(modelFile(cut.wish, cut.assets)).rejects.toThrow('cut short');
  expect(filesIn(cut.assets.cache).filter((name) => name.endsWith('.gguf'))).toEqual([]);

  const { hub, wish, assets } = await setUp();
  const stop = new AbortController();
  const task = (label: string) => ({
    update: () => label.startsWith('Converting') && stop.abort(new Error('stop')),
    end() {},
  });
  await expect(modelFile(wish, { ...assets, task, signal: stop.signal })).rejects.toThrow('stop');
  expect(filesIn(assets.cache).filter((name) => name.endsWith('.gguf'))).toEqual([]);
  expect((await modelFile(wish, assets)).name).toBe('usual');
  expect(hub.requests.filter((name) => name === 'weights')).toHaveLength(1);
});
