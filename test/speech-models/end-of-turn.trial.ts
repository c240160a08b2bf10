import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { collect } from '../../src/base/flow.ts';
import { FRAME_SAMPLES } from '../../src/hearing/types.ts';
import { loadHearing, loadVoice } from '../../src/providers/speech/index.ts';
import { levels } from '../../src/speech/samples.ts';
import { readWav, writeWav } from '../../src/speech/wav.ts';
import { testAssets } from '../support/assets.ts';
import { inRoom, join, LOADING, never, silence, voicesIn } from './audio.ts';
import { SENTENCES } from './sentences.ts';

const DATA = '/usr/share/pocketsphinx/test/data';
/** The listener asks after 224 ms of silence. */
const SILENT_FRAMES = 7;
const THRESHOLDS = [0.1, 0.3, 0.5, 0.7, 0.9, 0.95];

let hearing: Awaited<ReturnType<typeof loadHearing>>;
beforeAll(async () => {
  hearing = await loadHearing({ provider: 'embedded' }, testAssets());
}, LOADING);
afterAll(() => hearing.close());

async function voicedPart(clip: Int16Array) {
  const voices = await voicesIn(clip, hearing.detector);
  const first = voices.findIndex((voice) => voice >= 0.5);
  const last = voices.findLastIndex((voice) => voice >= 0.35);
  return { start: first * FRAME_SAMPLES, end: (last + 1) * FRAME_SAMPLES };
}

/** Fades over 10 ms, since nobody stops with a click. */
function cutAt(clip: Int16Array, end: number): Int16Array {
  return clip.slice(0, end).map((sample, i) => sample * Math.min(1, (end - i) / 160));
}

/** Prints how many clips count as finished at each threshold, and gives that share at one half. */
async function report(title: string, clips: Int16Array[]): Promise<number> {
  const scores: number[] = [];
  let cpu = 0;
  for (const clip of clips) {
    const heard = inRoom(join(silence(0.3), clip, silence(1)), 0.5, 30);
    const { end } = await voicedPart(heard);
    const before = process.cpuUsage();
    scores.push((await hearing.judge!.judge(heard.slice(0, end + SILENT_FRAMES * FRAME_SAMPLES), never))!);
    const { user, system } = process.cpuUsage(before);
    cpu += (user + system) / 1000 / clips.length;
  }
  const over = (threshold: number) => scores.filter((score) => score >= threshold).length;
  const median = scores.toSorted((a, b) => a - b)[scores.length >> 1]!;
  const counts = THRESHOLDS.map((threshold) => `${over(threshold)} at ${threshold}`).join(', ');
  console.log(
    `${title}: ${scores.length} clips, median ${median.toFixed(2)}; ${counts}; ${cpu.toFixed(0)} ms of CPU each`,
  );
  return over(0.5) / scores.length;
}

it('tells finished from cut-off human sentences', async () => {
  const gaps: Record<string, number> = {};
  for (const folder of ['cards', 'librivox']) {
    const [whole, cut]: Int16Array[][] = [[], []];
    for (const name of readdirSync(`${DATA}/${folder}`).filter((file) => file.endsWith('.wav'))) {
      const clip = readWav(readFileSync(`${DATA}/${folder}/${name}`));
      const { start, end } = await voicedPart(clip);
      whole!.push(clip);
      // The recordings have no word times, so each is cut at the quietest 20 ms of three stretches.
      const loudness = levels(clip, 320);
      for (const share of [0.3, 0.45, 0.6]) {
        const [from, to] = [share, share + 0.15].map((part) =>
          Math.round((start + part * (end - start)) / 320),
        );
        const stretch = loudness.slice(from, to);
        cut!.push(cutAt(clip, (from! + stretch.indexOf(Math.min(...stretch)) + 1) * 320));
      }
    }
    gaps[folder] = (await report(`${folder}, finished`, whole!)) - (await report(`${folder}, cut off`, cut!));
  }
  // Any part of a list of cards may be all of it, so only the readings are held to this.
  expect(gaps.librivox).toBeGreaterThan(0);
});

it("tells finished from cut-off sentences in Piper's voices", async () => {
  const [whole, cut]: Int16Array[][] = [[], []];
  for (const id of ['kristin', 'john']) {
    const voice = await loadVoice({ provider: 'embedded', voice: id }, testAssets());
    for (const text of SENTENCES) {
      const { samples, sampleRate, words } = (await collect(voice.speak(text, never))).at(-1)!;
      const clip = readWav(writeWav(samples, sampleRate));
      whole!.push(clip);
      cut!.push(cutAt(clip, Math.round((words[(words.length >> 1) - 1]!.at * 16_000) / sampleRate)));
    }
    await voice.close();
  }
  expect(await report('Piper, finished', whole!)).toBeGreaterThan(await report('Piper, cut off', cut!));
});
