import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { quantile } from '../../src/video/build/statistics.ts';
import { sum } from '../../src/video/drawing/numbers.ts';
import { launchBrowser } from '../support/browser.ts';
import { testServer } from '../support/host.ts';
import { scriptedModel } from '../support/scripted.ts';
import { beats, SOUND_PROBE } from '../web/beats.ts';
import { newPage } from '../web/open-page.ts';

const SECONDS = { listening: 6, speaking: 16 };

/** Counts the frames drawn, and notes how much each painted mouth differs from the closed one beneath it. */
const PROBE = `${SOUND_PROBE}
  window.drawn = 0;
  const canvas = CanvasRenderingContext2D.prototype, { drawImage, getImageData, putImageData } = canvas;
  const sampled = ({ data }) => Array.from({ length: data.length / 52 }, (_, index) => data[52 * index + 1]);
  let closed;
  canvas.drawImage = function (...args) { drawn++; drawImage.apply(this, args); };
  canvas.getImageData = function (...args) { const image = getImageData.apply(this, args); closed = sampled(image); return image; };
  canvas.putImageData = function (image, ...args) {
    const change = sampled(image).reduce((total, level, index) => total + Math.abs(level - closed[index]), 0);
    mouths.push([audio.currentTime - audio.outputLatency, change]);
    putImageData.call(this, image, ...args);
  };`;

/** Chromium, with all its processes held to one core. Linux only. */
async function browserOnOneCore() {
  const taskset = (...args: string[]) => String(execFileSync('taskset', ['-p', ...args, `${process.pid}`]));
  const usual = taskset().trim().split(' ').at(-1)!;
  taskset('1');
  const browser = await launchBrowser().finally(() => taskset(usual));
  onTestFinished(() => browser.close());
  return browser;
}

/** What the presenter in `folder` costs a visitor with no GPU, in a window of 1280 by 720. */
export async function showInBrowser(folder: string) {
  const model = scriptedModel([Array(SECONDS.speaking).fill('Here is one more beat. ')]);
  const { server, host, agent } = await testServer({ model, voice: beats, agent: { servers: [] } });
  cpSync(folder, join(host.home, 'avatars/sam'), { recursive: true });
  const { url } = await server.start({ ...agent, avatar: 'sam' }, 'operator');
  const browser = await browserOnOneCore();
  const { page, type } = await newPage(browser, { viewport: { width: 1280, height: 720 } });
  await page.addInitScript(`{${PROBE}}`);
  await page.goto(url, { waitUntil: 'networkidle' });

  const devTools = await browser.newBrowserCDPSession();
  const read = async () => {
    const { processInfo } = await devTools.send('SystemInfo.getProcessInfo');
    const [drawn, time] = await page.evaluate<number[]>('[drawn, performance.now() / 1000]');
    return { cpu: sum(processInfo.map(({ cpuTime }) => cpuTime)), drawn: drawn!, time: time! };
  };
  const measure = async (seconds: number) => {
    await sleep(2000);
    const [before, , after] = [await read(), await sleep(1000 * seconds), await read()];
    const elapsed = after.time - before.time;
    return { rate: (after.drawn - before.drawn) / elapsed, cpu: (100 * (after.cpu - before.cpu)) / elapsed };
  };
  const listening = await measure(SECONDS.listening);
  await type('Speak');
  const speaking = await measure(SECONDS.speaking);

  const { onsets, mouths, files, width } = await page.evaluate<any>(`({
    onsets, mouths, width: document.querySelector('.figure canvas').width,
    files: performance.getEntries().flatMap(({ name, transferSize }) => transferSize ? { name, transferSize } : []),
  })`);
  const changes = mouths.map(([, change]) => change);
  const half = (quantile(changes, 0.2) + quantile(changes, 0.8)) / 2;
  // A frame reaches the screen one refresh after it is drawn.
  const lag = (time: number, opens: boolean) =>
    mouths
      .filter(([, change], index) => change >= half === opens && changes[index - 1] >= half !== opens)
      .map(([drawnAt]) => 1000 * (drawnAt + 1 / 60 - time))
      .sort((a, b) => Math.abs(a) - Math.abs(b))[0];
  // Where "half open" is put makes an opening as late as it makes a closing early, so each beat has the mean of both.
  const lags: number[] = onsets
    .filter((onset: number) => onset < mouths.at(-1)[0] - 0.7)
    .map((onset: number) => (lag(onset, true) + lag(onset + 0.5, false)) / 2);
  const megabytes = (some: any[]) => sum(some.map(({ transferSize }) => transferSize)) / 1e6;
  return {
    'pixels across': width,
    'listening, frames a second': listening.rate,
    'listening, % of the core': listening.cpu,
    'speaking, frames a second': speaking.rate,
    'speaking, % of the core': speaking.cpu,
    'lips behind sound, median ms': quantile(lags, 0.5),
    'lips from sound, worst ms': Math.max(...lags.map(Math.abs)),
    'before it speaks, MB': megabytes(files.filter(({ name }) => !name.endsWith('clips.ivf'))),
    'in all, MB': megabytes(files),
  };
}
