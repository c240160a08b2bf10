import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { afterAll, expect, it, onTestFinished } from 'vitest';
import { phoneticVoice } from '../../src/providers/speech/phonetic/voice.ts';
import { speakWhole } from '../../src/speech/recite.ts';
import { writeWav } from '../../src/speech/wav.ts';
import { openingOf, type Sighting } from '../../src/video/build/sightings.ts';
import { correlation } from '../../src/video/build/statistics.ts';
import { mean } from '../../src/video/drawing/numbers.ts';
import { ffmpeg } from '../../src/video/ffmpeg.ts';
import { recordedSpeech, renderVideo } from '../../src/video/render.ts';
import { timedVoiceFiles } from '../../src/video/speech/models.ts';
import { testAssets } from '../support/assets.ts';
import { buildWhileTalking, footageFiles, jitterOf, report, stepsOf } from './footage.ts';
import { tracked } from './tracking.ts';

/** Every fourth sentence is built from and every second one is tested. The remainder are for tuning. */
const sentences = footageFiles(/\.mpg$/, 'grid');
const FILMED = sentences.filter((_, index) => index % 4 === 0).slice(0, 20);
const UNSEEN = sentences.filter((_, index) => index % 2 === 1).slice(0, 40);
/** In spans of the eyes. It is under a pixel and a half of GRID's. */
const CLOSED = 0.02;

const scratch = mkdtempSync(join(tmpdir(), 'compere-trial-'));
const presenter = join(scratch, 'sam');
afterAll(() => rmSync(scratch, { recursive: true }));

/** The corpus's own timings, in frames. */
function wordsOf(sentence: string) {
  return readFileSync(sentence.replace(/mpg$/, 'align'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.trim().split(' '))
    .filter(([, , word]) => word !== 'sil' && word !== 'sp')
    .map(([start, end, word]) => ({
      start: +start! / 1000,
      end: +end! / 1000,
      word: word!.length > 1 ? word! : word!.toUpperCase(),
    }));
}

it('builds from one minute in three, while a conversation goes on, with a loop that has no jump', async () => {
  const minute = join(scratch, 'minute.mp4');
  const pieces = FILMED.map(
    (_, n) => `[${n}:v]setpts=PTS-STARTPTS[v${n}];[${n}:a]asetpts=PTS-STARTPTS,apad=whole_dur=3[a${n}];`,
  );
  const joined = `${pieces.join('')}${FILMED.map((_, n) => `[v${n}][a${n}]`).join('')}concat=n=20:v=1:a=1`;
  await buffer(
    ffmpeg([
      ...FILMED.flatMap((path) => ['-i', path]),
      '-filter_complex',
      joined,
      '-crf',
      '14',
      '-preset',
      'veryfast',
      minute,
    ]),
  );

  const { cost, folder } = await buildWhileTalking(minute);
  cpSync(folder, presenter, { recursive: true });
  const steps = await stepsOf(folder);
  report('GRID', { ...cost, ...steps });
  expect.soft(cost['wall, s']).toBeLessThanOrEqual(3 * cost['footage, s']);
  expect.soft(cost['peak, MB']).toBeLessThan(2000);
  expect.soft(steps.join).toBeLessThanOrEqual(steps['p95 step']);
  expect.soft(steps['largest between clips']).toBeLessThanOrEqual(steps['largest within a clip']);
});

it('follows the real lips through 40 other sentences, closes for p, b and m, and jitters no more', async () => {
  const { signal, ...assets } = testAssets();
  const voice = await phoneticVoice(await timedVoiceFiles({ ...assets, signal }));
  onTestFinished(() => voice.close());
  const results = [];
  for (const sentence of UNSEEN) {
    const words = wordsOf(sentence);
    const real = await tracked(sentence);
    const text = `${words.map(({ word }) => word).join(' ')}.`;
    const speech = await recordedSpeech(writeWav(await real.footage.sound(), 16_000), () =>
      speakWhole(text, async () => voice, signal),
    );
    writeFileSync(join(scratch, 'made.mp4'), await renderVideo(presenter, speech, { signal }));
    results.push({ words, real: real.sightings, made: (await tracked(join(scratch, 'made.mp4'))).sightings });
  }

  const pairs = results.map(({ words, real, made }) =>
    real.flatMap((sighting) => {
      const other = made.find(({ index }) => index === sighting.index);
      const isSpoken = sighting.index >= words[0]!.start && sighting.index <= words.at(-1)!.end;
      return other ? { real: openingOf(sighting), made: openingOf(other), isSpoken } : [];
    }),
  );
  const r = (some: (typeof pairs)[number]) =>
    correlation(
      some.map(({ real }) => real),
      some.map(({ made }) => made),
    );
  // GRID has these sounds only at the start of a word, and at the end of the letter M.
  const closures = (side: 'real' | 'made') =>
    results.flatMap((result) =>
      result.words
        .filter(({ word }) => /^[pbm]/i.test(word))
        .map(({ word, start, end }) => {
          const [first, last] = word === 'M' ? [(start + end) / 2, end + 1] : [start - 1, start + 4];
          return Number(
            result[side].some(
              (sighting: Sighting) =>
                sighting.index >= first && sighting.index <= last && openingOf(sighting) < CLOSED,
            ),
          );
        }),
    );
  const [real, made] = [jitterOf(results.map(({ real }) => real)), jitterOf(results.map(({ made }) => made))];
  const figures = {
    'r, all frames': r(pairs.flat()),
    'r, mean of sentences': mean(pairs.map(r)),
    'r, within the words': r(pairs.flat().filter(({ isSpoken }) => isSpoken)),
    closures: closures('made').length,
    closed: mean(closures('made')),
    'closed in the real footage': mean(closures('real')),
    'jitter of outline': made.outline / real.outline,
    'jitter of colours': made.colours / real.colours,
  };
  report('GRID', figures);
  expect.soft(figures['r, all frames']).toBeGreaterThanOrEqual(0.7);
  expect.soft(figures.closed).toBeGreaterThanOrEqual(0.95);
  expect.soft(Math.max(figures['jitter of outline'], figures['jitter of colours'])).toBeLessThanOrEqual(1.2);
});
