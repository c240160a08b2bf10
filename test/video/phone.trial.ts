import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { findCuts } from '../../src/video/build/cuts.ts';
import { measureSightings } from '../../src/video/build/sightings.ts';
import { renderVideo } from '../../src/video/render.ts';
import { spoken } from './drawn-footage.ts';
import { buildWhileTalking, footageFiles, jitterOf, report, stepsOf } from './footage.ts';
import { showInBrowser } from './in-browser.ts';
import { chooseStills, type Still, stillsOf, writeBlindSet } from './stills.ts';
import { tracked } from './tracking.ts';

const TEXT =
  'Your table is booked for seven on Friday, under the name Murphy. If anything changes, just ask and I will move it. Would you also like directions from the station, or a look at our menu?';
const STILLS = 40;

const videos = footageFiles(/\.(mp4|mov|webm)$/i, '1080p');
const scratch = mkdtempSync(join(tmpdir(), 'compere-trial-'));
const stills: Still[] = [];
afterAll(() => {
  rmSync(scratch, { recursive: true });
  if (stills.length === 2 * STILLS) writeBlindSet(stills, join(process.env.COMPERE_FOOTAGE!, 'blind'));
});

describe.each(videos.map((path) => [basename(path), path]))('%s', (name, path) => {
  const presenter = join(scratch, name);

  it('builds in three times its length, while a conversation goes on, with loops that have no jump', async () => {
    const { cost, folder } = await buildWhileTalking(path);
    cpSync(folder, presenter, { recursive: true });
    const steps = await stepsOf(folder);
    report(name, { ...cost, ...steps });
    expect.soft(cost['wall, s']).toBeLessThanOrEqual(3 * cost['footage, s']);
    expect.soft(cost['peak, MB']).toBeLessThan(2000);
    expect.soft(steps.join).toBeLessThanOrEqual(steps['p95 step']);
    expect.soft(steps['largest between clips']).toBeLessThanOrEqual(steps['largest within a clip']);
  });

  it('jitters no more than the real mouth, and gives stills for a blind judge', async () => {
    const [speech] = await spoken(TEXT);
    const output = join(scratch, 'made.mp4');
    writeFileSync(output, await renderVideo(presenter, speech!, { signal: new AbortController().signal }));
    const { frames } = await tracked(path);
    const real = measureSightings(frames, findCuts(frames.map(({ thumbnail }) => thumbnail)));
    const { footage, sightings } = await tracked(output);
    const words = speech!.shapes.filter(({ viseme }) => viseme !== 'sil');
    const made = sightings.filter(
      ({ index }) => index >= words[0]!.start * footage.rate && index <= words.at(-1)!.end * footage.rate,
    );
    const chosen = chooseStills(made, real, STILLS / videos.length);
    stills.push(
      ...(await stillsOf(path, chosen.real, 'real')),
      ...(await stillsOf(output, chosen.made, 'made')),
    );

    const [own, theirs] = [jitterOf([made]), jitterOf([real])];
    const figures = {
      'jitter of outline': own.outline / theirs.outline,
      'jitter of colours': own.colours / theirs.colours,
    };
    report(name, figures);
    expect(Math.max(...Object.values(figures))).toBeLessThanOrEqual(1.2);
  });

  it('is drawn at its full rate and size on one core, in time with the sound, from a small download', async () => {
    const figures = await showInBrowser(presenter);
    report(name, figures);
    expect.soft(figures['pixels across']).toBe(720);
    expect.soft(Math.round(figures['speaking, frames a second'])).toBeGreaterThanOrEqual(25);
    expect.soft(figures['lips from sound, worst ms']).toBeLessThanOrEqual(40);
    expect.soft(figures['before it speaks, MB']).toBeLessThanOrEqual(3);
    expect.soft(figures['in all, MB']).toBeLessThanOrEqual(10);
  });
});
