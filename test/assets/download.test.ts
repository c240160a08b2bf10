import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, readFile, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { makeOnce } from '../../src/assets/cache.ts';
import { assetContext } from '../../src/assets/context.ts';
import { cachedHubFile, hubFile } from '../../src/assets/download.ts';
import { cachePath, sizeOf } from '../../src/assets/pinned.ts';
import { scratchFolder } from '../support/scratch.ts';
import { CONTENT, FILE, type Handler, listen, serveFile } from './hub.ts';

const HALF = CONTENT.length / 2;

async function setUp(handler: Handler, env: Record<string, string> = {}) {
  const hub = await listen(handler);
  const warnings: string[] = [];
  const progress: (number | 'end')[] = [];
  const abort = new AbortController();
  const context = assetContext({
    env: { COMPERE_CACHE: scratchFolder(), HF_ENDPOINT: `${hub.url}/`, ...env },
    fetch,
    warn: (message) => warnings.push(message),
    task: () => ({ update: (done) => progress.push(done), end: () => progress.push('end') }),
    signal: abort.signal,
  });
  const target = cachePath(FILE, context);
  return { ...hub, context, warnings, progress, abort, target, draft: `${target}.part` };
}

/** Sends half of the file at the first request and then hangs. */
const stallOnce: Handler = (request, response, count) => {
  if (count > 1) return serveFile(request, response, count);
  response.writeHead(200, { 'content-length': CONTENT.length }).write(CONTENT.subarray(0, HALF));
};

const expectContent = async (path: string) => expect((await readFile(path)).equals(CONTENT)).toBe(true);
const waitForHalf = (draft: string) =>
  vi.waitFor(async () => expect(await sizeOf(draft)).toBe(HALF), { timeout: 20_000 });

describe('a download', () => {
  it('is made once, with progress, and then served from the cache', async () => {
    const { context, requests, progress } = await setUp(serveFile);
    expect(await cachedHubFile(FILE, context)).toBeUndefined();
    const path = await hubFile(FILE, context);
    await expectContent(path);
    expect(progress.slice(-2)).toEqual([CONTENT.length, 'end']);
    expect([await hubFile(FILE, context), await cachedHubFile(FILE, context)]).toEqual([path, path]);
    expect(requests.map(({ url }) => url)).toEqual(['/maker/model/resolve/abc123/onnx/model.onnx']);
  });

  it('goes on by itself when the connection drops', async () => {
    let hanging: Parameters<Handler>[1] | undefined;
    const { context, requests, draft } = await setUp((request, response, count) => {
      hanging ??= response;
      stallOnce(request, response, count);
    });
    const download = hubFile(FILE, context);
    await waitForHalf(draft);
    hanging?.destroy();
    await expectContent(await download);
    expect(requests[1]?.headers.range).toBe(`bytes=${HALF}-`);
  });

  it('leaves no whole-looking file when aborted, and resumes', async () => {
    const { context, requests, abort, draft, progress, warnings } = await setUp(stallOnce);
    const download = hubFile(FILE, context);
    await waitForHalf(draft);
    await vi.waitUntil(() => progress.length);
    abort.abort(new Error('enough'));
    await expect(download).rejects.toThrow('enough');
    expect(warnings).toEqual([expect.stringContaining('goes on where')]);
    expect(await cachedHubFile(FILE, context)).toBeUndefined();
    await expectContent(await hubFile(FILE, { ...context, signal: new AbortController().signal }));
    expect(requests[1]?.headers.range).toBe(`bytes=${HALF}-`);
  });

  it('is taken over from a process that was killed', async () => {
    const { context, requests, draft, target } = await setUp(stallOnce);
    const script = `
      const { hubFile } = await import('./dist/assets/download.js');
      const task = () => ({ update() {}, end() {} });
      await hubFile(${JSON.stringify(FILE)}, { ...${JSON.stringify(context)}, fetch, task, signal: new AbortController().signal });`;
    const child = spawn(process.execPath, ['--input-type=module', '-e', script], { stdio: 'inherit' });
    onTestFinished(() => void child.kill('SIGKILL'));
    await waitForHalf(draft);
    const download = hubFile(FILE, context);
    child.kill('SIGKILL');
    await once(child, 'exit');
    // Ages the dead process's lock, to spare the test the wait.
    await utimes(`${target}.lock`, 0, 0);
    await expectContent(await download);
    expect(requests.map(({ headers }) => headers.range)).toEqual([undefined, `bytes=${HALF}-`]);
  });

  it('is shared by all who ask at once', async () => {
    const { context, requests } = await setUp(serveFile);
    const paths = await Promise.all([1, 2, 3, 4].map(() => hubFile(FILE, context)));
    expect(new Set(paths).size).toBe(1);
    expect(requests).toHaveLength(1);
  });

  it.each([
    [
      'the server ignores the range',
      (_: any, response: any) => response.end(CONTENT),
      CONTENT.subarray(0, HALF),
    ],
    ['the part left behind is corrupt', serveFile, Buffer.alloc(HALF)],
    ['the part left behind is too long', serveFile, Buffer.alloc(CONTENT.length + 1)],
  ])('starts afresh when %s', async (_, handler, part) => {
    const { context, draft } = await setUp(handler);
    await mkdir(dirname(draft), { recursive: true });
    await writeFile(draft, part);
    await expectContent(await hubFile(FILE, context));
  });

  it.each([0, 10])('replaces a cached file that was cut to %i bytes', async (size) => {
    const { context } = await setUp(serveFile);
    await writeFile(await hubFile(FILE, context), CONTENT.subarray(0, size));
    await expectContent(await hubFile(FILE, context));
  });

  it.each([100, CONTENT.length, CONTENT.length * 5])(
    'discards %i bytes of the wrong content',
    async (size) => {
      const { context, draft, target } = await setUp((_, response) => response.end(Buffer.alloc(size)));
      await expect(hubFile(FILE, context)).rejects.toThrow('wrong content');
      expect([existsSync(draft), existsSync(target)]).toEqual([false, false]);
    },
  );

  it.each([401, 403, 404])('is refused at HTTP %i, without a second try', async (status) => {
    const { context, requests } = await setUp((_, response) => response.writeHead(status).end());
    await expect(hubFile(FILE, context)).rejects.toMatchObject({
      code: 'refused',
      remedy: expect.stringContaining('COMPERE_MODELS'),
    });
    expect(requests).toHaveLength(1);
  });

  it('outlasts a passing server error', async () => {
    const { context } = await setUp((request, response, count) =>
      count === 1 ? response.writeHead(503).end() : serveFile(request, response, count),
    );
    await expectContent(await hubFile(FILE, context));
  });

  it('says when the hub cannot be reached', async () => {
    const { context } = await setUp((request) => request.socket.destroy());
    await expect(hubFile(FILE, context)).rejects.toMatchObject({
      code: 'unreachable',
      remedy: expect.stringContaining('network'),
    });
  });

  it('sends the token to the hub, and not on to where the hub redirects', async () => {
    const storage = await listen(serveFile);
    const redirect: Handler = (_, response) => response.writeHead(302, { location: storage.url }).end();
    const { context, requests } = await setUp(redirect, { HF_TOKEN: 'secret' });
    await expectContent(await hubFile(FILE, context));
    expect(requests[0]?.headers.authorization).toBe('Bearer secret');
    expect(storage.requests[0]?.headers).not.toHaveProperty('authorization');
  });
});

describe('the cache', () => {
  it('explains a full disk', async () => {
    const { context, target } = await setUp(serveFile);
    const full = Object.assign(new Error('no space left on device'), { code: 'ENOSPC' });
    await expect(makeOnce(target, context, () => Promise.reject(full))).rejects.toMatchObject({
      message: expect.stringContaining('is full'),
      remedy: expect.stringContaining('COMPERE_CACHE'),
    });
  });

  it('takes nothing of a file that cannot fit', async () => {
    const { context, draft } = await setUp(serveFile);
    await expect(hubFile({ ...FILE, bytes: 1e18 }, context)).rejects.toThrow(
      /needs \d+ MB, and \d+ MB is free/,
    );
    expect(existsSync(draft)).toBe(false);
  });

  it('explains a place that cannot be written to', async () => {
    const file = join(scratchFolder(), 'file');
    await writeFile(file, '');
    const { context } = await setUp(serveFile, { COMPERE_CACHE: file });
    await expect(hubFile(FILE, context)).rejects.toThrow('Cannot write to the cache');
  });
});

describe("the user's model folder", () => {
  it.each(['model.onnx', 'maker/model/onnx/model.onnx'])('is used with no network: %s', async (place) => {
    const folder = scratchFolder();
    await mkdir(dirname(join(folder, place)), { recursive: true });
    await writeFile(join(folder, place), CONTENT);
    const { context, requests } = await setUp(serveFile, { COMPERE_MODELS: folder });
    expect(await hubFile(FILE, context)).toBe(join(folder, place));
    expect(requests).toEqual([]);
  });

  it('is passed over, with a warning, when its file has other content', async () => {
    const folder = scratchFolder();
    await writeFile(join(folder, 'model.onnx'), Buffer.alloc(CONTENT.length));
    const { context, warnings, target } = await setUp(serveFile, { COMPERE_MODELS: folder });
    expect(await hubFile(FILE, context)).toBe(target);
    expect(warnings).toEqual([expect.stringContaining(FILE.sha256)]);
  });
});
