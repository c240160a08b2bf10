import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, onTestFinished, vi } from 'vitest';
import { writeWav } from '../../src/speech/wav.ts';
import { fakeMicrophone, launchBrowser } from '../support/browser.ts';
import { testServer } from '../support/host.ts';
import { MODERN } from '../support/mcp.ts';
import { call, scriptedModel } from '../support/scripted.ts';

export const DARK_PHONE = {
  viewport: { width: 360, height: 740 },
  colorScheme: 'dark',
  hasTouch: true,
  isMobile: true,
} as const;

/** A rising and falling pitch, since noise suppression removes a steady tone. */
export function warble(seconds: number, isOn = (_: number) => true) {
  const sample = (i: number) => (isOn(i / 16_000) ? 12_000 * Math.sin(i / 12 + 60 * Math.sin(i / 900)) : 0);
  return writeWav(
    Int16Array.from({ length: seconds * 16_000 }, (_, i) => sample(i)),
    16_000,
  );
}

/** One browser for a file's tests. Its microphone says something for 1.5 s soon after it opens. */
export function sharedBrowser(args: string[] = [], options = {}): () => Browser {
  let browser: Browser;
  let folder: string;
  vi.setConfig({ testTimeout: 90_000 });
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'compere-page-'));
    const wav = join(folder, 'voice.wav');
    writeFileSync(
      wav,
      warble(3, (second) => second > 0.5 && second < 2),
    );
    browser = await launchBrowser([...fakeMicrophone(wav), ...args], options);
  });
  afterAll(async () => {
    await browser?.close();
    rmSync(folder, { recursive: true });
  });
  return () => browser;
}

export const withoutTools = (rounds: any[], options: any = {}) =>
  testServer({ model: scriptedModel(rounds), ...options, agent: { servers: [], ...options.agent } });

export async function withTools(rounds: any[], { approval = 'never', ...options }: any = {}) {
  const model = scriptedModel(rounds);
  const tools = JSON.stringify([
    { name: 'shop', command: process.execPath, args: [MODERN], require_approval: approval },
  ]);
  const server = await testServer({ model, flags: { tools }, ...options });
  const results = () => model.prompts.at(-1).messages.flatMap((message) => message.results ?? []);
  return { ...server, model, results };
}

/** A call to the tool that returns whatever it is given. */
export const returning = (value: unknown) => call('shop/echo', { message: JSON.stringify(value) });

/** Another origin on loopback. It serves `files`, by path, which may be filled in later. */
export async function otherSite() {
  const files: Record<string, string | Uint8Array> = {};
  const types = {
    js: 'text/javascript',
    wav: 'audio/wav',
    json: 'application/json',
    css: 'text/css',
    svg: 'image/svg+xml',
  };
  const server = createHttpServer(({ url = '' }, response) => {
    const file = files[url.split('?')[0]!];
    response
      .writeHead(file ? 200 : 404, { 'Content-Type': types[url.split('.').at(-1)!] ?? 'text/html' })
      .end(file);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { files, origin: `http://localhost:${(server.address() as AddressInfo).port}` };
}

/** A TCP proxy before the server, whose sockets can be cut, refused or deadened while HTTP goes on. */
export async function tunnelTo(url: string) {
  const link = new URL(url);
  const port = Number(link.port);
  const pairs: { near: Socket; far: Socket }[] = [];
  const tunnel = {
    blocked: false,
    cut: () => pairs.forEach(({ near, far }) => void [near.destroy(), far.destroy()]),
    /** The open sockets stay open, but carry nothing more in that direction. */
    deaden(direction: 'up' | 'down') {
      for (const { near, far } of pairs) direction === 'up' ? near.unpipe(far) : far.unpipe(near);
    },
  };
  const server = createServer((near) => {
    near.on('error', () => {});
    near.once('data', (head) => {
      if (tunnel.blocked && head.includes('/socket')) return void near.destroy();
      const far = connect(port, '127.0.0.1').on('error', () => {});
      pairs.push({ near, far });
      far.write(head);
      near.pipe(far).pipe(near);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    tunnel.cut();
  });
  link.port = String((server.address() as AddressInfo).port);
  return Object.assign(tunnel, { url: link.href });
}
