import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { explain } from '../../src/base/errors.ts';
import { usableSightings } from '../../src/video/build/review.ts';
import { openingOf } from '../../src/video/build/sightings.ts';
import { correlation } from '../../src/video/build/statistics.ts';
import type { WatchedFrame } from '../../src/video/build/watch.ts';
import { shapesAround } from '../../src/video/drawing/timing.ts';
import type { Speech } from '../../src/video/render.ts';
import { articulate } from '../../web/face/lips.ts';
import { base64, refusal, testApi } from '../api/support.ts';
import { scratchFile } from '../faces/support.ts';
import { launchBrowser } from '../support/browser.ts';
import { runCli, startCli } from '../support/cli.ts';
import { eventually } from '../support/eventually.ts';
import { testServer } from '../support/host.ts';
import { API_TOKEN } from '../support/node.ts';
import { scratchFolder } from '../support/scratch.ts';
import { scriptedModel } from '../support/scripted.ts';
import { expectAccessible, newPage } from '../web/open-page.ts';
import { drawnFrames, filmed, SWAY, spoken } from './drawn-footage.ts';
import { tracked } from './tracking.ts';

const FILMED =
  'Maybe you would like to book a room, buy a map, or pay a bill. Father parked the car far from the harbour, after half past five. Who moved the two blue boots?';
const UNSEEN = 'Bob has a map of my farm.';
const CONSENT = 'Maya is a drawing, and ours.';

vi.setConfig({ testTimeout: 180_000 });
/** The home in which the first test builds the presenter that the others use. */
const built = mkdtempSync(join(tmpdir(), 'compere-test-'));
let speech: Speech;
let unseen: Speech;
let frames: Buffer[];
beforeAll(async () => {
  [speech, unseen] = (await spoken(FILMED, UNSEEN)) as [Speech, Speech];
  frames = await drawnFrames(speech);
}, 600_000);
afterAll(() => rmSync(built, { recursive: true }));

const build = (video: string) => ['avatar', 'build', '--name', 'Ada', '--video', video, '--consent', CONSENT];

it("builds from a phone's sideways video as a job, and keeps the consent from visitors", async () => {
  const sound = ['-i', scratchFile('sound.wav', speech.wav)];
  const sideways = await filmed(
    frames,
    'sideways.mov',
    ...sound,
    '-vf',
    `${SWAY},transpose=clock,select='mod(n,17)'`,
    '-vsync',
    'vfr',
  );
  // Only the file's header says which way is up. These are the four numbers of its matrix.
  const file = readFileSync(sideways);
  const matrix = file.indexOf('tkhd') + 44;
  for (const [offset, value] of [
    [0, 0],
    [4, -1],
    [12, 1],
    [16, 0],
  ] as const)
    file.writeInt32BE(value << 16, matrix + offset);

  const { api, ok, host, talk } = await testApi();
  const order = { name: 'Ada', video: base64(file), consent: CONSENT, consent_seconds: 1 };
  expect(await api('POST /v1/avatar/async_build_video', { ...order, consent: ' ' })).toMatchObject(
    refusal(422, 'consent'),
  );
  expect(await ok('POST /v1/avatar/async_build_video', order)).toEqual({ avatar_id: 'ada' });
  expect(await api('POST /v1/avatar/async_build_video', order)).toMatchObject(refusal(409, 'being built'));
  expect(await ok('GET /v1/avatar/list')).toHaveLength(3);
  const reports: any[] = [];
  await vi.waitUntil(
    async () => reports[reports.push(await ok('GET /v1/avatar/ada')) - 1].status !== 'BUILDING',
    { timeout: 170_000, interval: 200 },
  );
  expect(reports.at(-1).error).toBeUndefined();
  expect(reports.pop()).toMatchObject({
    status: 'READY',
    kind: 'video',
    consent: { text: CONSENT },
    warnings: [expect.stringContaining('blurred')],
  });
  const progress = reports.map((report) => report.progress);
  expect(progress).toEqual(progress.toSorted());
  expect(progress.at(-1)).toBeGreaterThan(0);
  await eventually(() => expect(readdirSync(join(host.home, 'builds'))).toEqual([]));
  cpSync(join(host.home, 'avatars'), join(built, 'avatars'), { recursive: true });

  const visitor = await talk({ avatar_id: 'ada', tools: [] });
  const status = async (name: string) => (await fetch(`${visitor.url}/face/${name}`)).status;
  expect(existsSync(join(built, 'avatars/ada/consent.webm'))).toBe(true);
  expect(await Promise.all(['film.json', 'face.json', 'consent.webm'].map(status))).toEqual([200, 404, 404]);
});

it('renders a recording of new words, with lips that follow them and a mark that it is AI', async () => {
  const output = join(scratchFolder(), 'out.mp4');
  const args = [
    'avatar',
    'render',
    'ada',
    '-t',
    UNSEEN,
    '-o',
    output,
    '--audio',
    scratchFile('a.wav', unseen.wav),
  ];
  expect(await runCli(args, { env: { COMPERE_HOME: built } })).toMatchObject({ code: 0 });
  expect(String(execFileSync('ffmpeg', ['-v', 'error', '-i', output, '-f', 'ffmetadata', '-']))).toContain(
    'comment=AI-generated',
  );

  const { footage, sightings } = await tracked(output);
  expect(footage.seconds).toBeCloseTo(unseen.seconds, 0);
  expect((await footage.sound()).some((sample) => sample > 5000)).toBe(true);
  const drawn = sightings.map(
    ({ index }) => articulate(shapesAround(unseen.shapes, index / footage.rate, 0.25)).open,
  );
  expect(correlation(sightings.map(openingOf), drawn)).toBeGreaterThan(0.7);
});

describe('the page', () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser(['--use-fake-ui-for-media-stream', '--use-fake-device-for-media-stream']);
  });
  afterAll(() => browser.close());

  async function stage(before: (page: Page) => Promise<unknown>) {
    const model = scriptedModel(['Father calmly parks the car afar. '.repeat(20)]);
    const { server, host, agent } = await testServer({ model, agent: { servers: [] } });
    cpSync(join(built, 'avatars'), join(host.home, 'avatars'), { recursive: true });
    const { url } = await server.start({ ...agent, avatar: 'ada' }, 'operator');
    const opened = await newPage(browser, { viewport: { width: 390, height: 700 } });
    await before(opened.page);
    await opened.page.goto(url);
    const canvas = opened.page.locator('.figure canvas');
    return {
      ...opened,
      /** How many pixels around the lips are as dark as the inside of the mouth. */
      dark: () =>
        canvas.evaluate(({ width, height }: any) => {
          const context = document.querySelector<any>('.figure canvas').getContext('2d');
          const { data } = context.getImageData(0.42 * width, 0.5 * height, 0.16 * width, 0.1 * height);
          return (
            (1e6 * data.filter((value: number, at: number) => at % 4 === 1 && value < 45).length) /
            (width * height)
          );
        }),
      picture: () => canvas.evaluate((element: any) => element.toDataURL()),
    };
  }

  it('shows the poster and the AI mark first, then moves, speaks, and closes its mouth when stopped', async () => {
    let release!: () => void;
    const held = new Promise<void>((resolve) => (release = resolve));
    const { page, dark, picture, type, shows } = await stage((page) =>
      page.route(/film\.json/, (route) => held.then(() => route.continue())),
    );
    await shows('AI presenter');
    const [poster, closed] = [await picture(), await dark()];
    release();
    await eventually(async () => expect(await picture()).not.toBe(poster));
    await expectAccessible(page);

    await type('Speak');
    await eventually(async () => expect(await dark()).toBeGreaterThan(closed + 300));
    await page.keyboard.press('Escape');
    await page.getByText('Speaking', { exact: true }).waitFor({ state: 'detached' });
    await eventually(async () => expect(await dark()).toBeLessThan(closed + 100));
  });

  it('still speaks, on the poster, in a browser that cannot decode the clips', async () => {
    const { dark, type } = await stage((page) => page.addInitScript('delete window.VideoDecoder'));
    const closed = await dark();
    await type('Speak');
    await eventually(async () => expect(await dark()).toBeGreaterThan(closed + 300));
  });

  it('records in the console, shows why that was refused, and previews a presenter', async () => {
    const { url, host } = await testApi();
    cpSync(join(built, 'avatars'), join(host.home, 'avatars'), { recursive: true });
    const { page, button, shows } = await newPage(browser, { reducedMotion: 'reduce' });
    const video = () =>
      page.locator('video').evaluate((shown: any) => ({ time: shown.currentTime, width: shown.videoWidth }));
    await page.clock.install();
    await page.goto(`${url}/console#/presenters`);
    await page.getByLabel('API token').fill(API_TOKEN);
    await page.keyboard.press('Enter');
    await button('Film a presenter').click();
    await page.getByLabel('Your full name').fill('Sam Lee');
    await expectAccessible(page);
    await button('Start recording').click();
    await shows('I, Sam Lee, agree');
    const started = (await video()).time;
    await eventually(async () => expect((await video()).time).toBeGreaterThan(started + 1.5));
    while (!(await button('Build the presenter').isVisible())) await page.clock.fastForward(15_000);
    await button('Build the presenter').click();
    await shows('too little speech');

    await page.goto(`${url}/console#/presenters/faces/ada`);
    await shows(CONSENT);
    await page.getByLabel('Text').fill('Hi.');
    await button('Say it').click();
    await eventually(async () => expect((await video()).width).toBeGreaterThan(0));
  });
});

describe('refusals', () => {
  it.each([
    ['no face', ['-t', '8.1', '-vf', 'crop=256:60:0:228'], /No face can be seen in this video\. Record/],
    ['a slow camera', ['-r', '6'], /only 6 frames a second\. .*add light/],
    ['a few seconds', ['-t', '5'], /5\.0 seconds, which holds too little speech\. Record about a minute/],
  ])('says what to record again after %s, and leaves nothing', async (_, args, words) => {
    const home = scratchFolder();
    const video = await filmed(frames, 'a.mp4', ...args, '-preset', 'ultrafast');
    const { code, stderr } = await runCli(build(video), { env: { COMPERE_HOME: home } });
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringMatching(words) });
    expect(readdirSync(home)).toEqual([]);
  });

  // Watching is the slow part, so a second of each fault is watched and then repeated.
  it('names each fault in the footage, and only warns of a brief one', async () => {
    const watched = async (pictures: Buffer[], filter = 'null') =>
      tracked(await filmed(pictures, 'a.mp4', '-vf', filter, '-preset', 'ultrafast'));
    const second = async (filter: string) => (await watched(frames.slice(25, 50), filter)).frames;
    const times = (count: number, piece: WatchedFrame[]) => Array(count).fill(piece).flat();
    const { footage, frames: good } = await watched(frames.slice(0, 100));
    const review = (...pieces: WatchedFrame[][]) => {
      const said: string[] = [];
      try {
        usableSightings(pieces.flat(), footage, (warning) => said.push(warning));
      } catch (error) {
        said.push(`Refused: ${explain(error)}`);
      }
      return said.join('\n');
    };

    const pair = await second('split[a][b];[a][b]hstack');
    const hand = await second('drawbox=x=100:y=146:w=56:h=36:color=0xd9a07c:t=fill');
    const turned = good.map(({ tracing, ...frame }) => {
      const points = tracing!.points.map(([x, y, z]) => [
        128 + 0.8 * (x! - 128) + 0.6 * z!,
        y!,
        0.8 * z! - 0.6 * (x! - 128),
      ]);
      return { ...frame, tracing: { ...tracing!, points } };
    });
    const gaping = await drawnFrames({ ...speech, seconds: 2 }, (mouth) => ({
      ...mouth,
      wide: 0,
      round: 0,
      press: 0,
      open: 0.35 + 0.65 * mouth.open,
    }));
    expect(review(good, good)).not.toContain('Refused');
    expect(review(times(8, pair))).toMatch(
      /Refused: There is more than one face in this video\. Record one person/,
    );
    expect(review(good, good, times(4, await second('eq=brightness=-0.25')))).toMatch(
      /Refused: .*another scene .* at 0:08\. .*one take/,
    );
    expect(review(good, good, times(4, hand))).toMatch(/Refused: Something covers the mouth .* Keep hands/);
    expect(review(good, good, hand)).toMatch(
      /covers the mouth for 1\.\d seconds, first at 0:07\. That part is left out/,
    );
    expect(review(good, good, turned)).toMatch(/Refused: The head is turned too far .* Face the camera/);
    expect(review(times(200, good.slice(0, 1)))).toMatch(/Refused: .*too little speech/);
    expect(review(times(4, (await watched(gaping)).frames))).toMatch(
      /Refused: The lips never close.* lips together/,
    );
  });

  it('asks for consent, and for FFmpeg', async () => {
    expect(await runCli(build('a.mp4').slice(0, -2))).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--consent'),
    });
    const { stderr } = await runCli(build('a.mp4'), {
      env: { COMPERE_FFMPEG: join(scratchFolder(), 'none') },
    });
    expect(stderr).toContain('apt-get install ffmpeg');
  });

  it('opens no file that a playlist names, and reports the failure of a job', async () => {
    const video = await filmed(frames, 'a.ts', '-preset', 'ultrafast');
    const playlist = `#EXTM3U\n#EXT-X-TARGETDURATION:10\n#EXTINF:10,\nfile:${video}\n#EXT-X-ENDLIST\n`;
    const { api, ok } = await testApi();
    await ok('POST /v1/avatar/async_build_video', { name: 'Bo', video: base64(playlist), consent: CONSENT });
    await eventually(async () =>
      expect(await ok('GET /v1/avatar/bo')).toMatchObject({
        status: 'ERROR',
        error: expect.stringContaining('not a video'),
      }),
    );
    await ok('DELETE /v1/avatar/bo');
    expect((await api('GET /v1/avatar/bo')).status).toBe(404);
  });

  it('leaves nothing when it is killed', async () => {
    const [home, temporary] = [scratchFolder(), scratchFolder()];
    const video = await filmed(frames, 'a.mp4', '-preset', 'ultrafast');
    const { child, output, exited } = startCli(build(video), {
      env: { COMPERE_HOME: home, TMPDIR: temporary },
    });
    await vi.waitUntil(() => output.stderr.includes('Building Ada'), 60_000);
    child.kill('SIGKILL');
    await exited;
    expect([...readdirSync(home), ...readdirSync(temporary)]).toEqual([]);
  });
});
