import { describe, expect, it } from 'vitest';
import { eventually } from '../support/eventually.ts';
import { testServer } from '../support/host.ts';
import { call, scriptedHearing, scriptedModel, WORD_SAMPLES } from '../support/scripted.ts';
import { expectAccessible, newPage, openPage } from './open-page.ts';
import { DARK_PHONE, sharedBrowser, tunnelTo, withoutTools, withTools } from './support.ts';

const LONG_REPLY = `${'Here is one more of the many things that I have to say. '.repeat(12)}The end.`;

const browser = sharedBrowser();

describe('a conversation', () => {
  it('plays a tool’s video beside a presenter whose lips follow the voice', async () => {
    const { url } = await testServer({
      model: scriptedModel([call('video/get_video'), 'Here is a whale who plays ball.']),
    });
    const { page, sent, button, shows } = await openPage(browser(), url);
    await expectAccessible(page);
    await page.evaluate(() => {
      const mouth = document.querySelector<SVGPathElement>('path[id$="mouth-interior"]')!;
      const heights: number[] = ((globalThis as any).heights = []);
      new MutationObserver(() => heights.push(mouth.getBBox().height)).observe(mouth, { attributes: true });
    });
    await page.getByRole('list', { name: 'Suggestions' }).getByRole('button').first().click();

    await eventually(async () =>
      expect(await page.locator('video').evaluate((video: any) => video.currentTime)).toBeGreaterThan(0),
    );
    await eventually(() => expect(sent.at(-1)).toMatchObject({ type: 'played', samples: 7 * WORD_SAMPLES }));
    expect(sent.filter(({ type }) => type === 'sound' || type === 'text')).toMatchObject([
      { type: 'sound', on: true },
      { type: 'text' },
    ]);
    expect(await page.evaluate('Math.max(...heights)')).toBeGreaterThan(18);
    await shows('Here is a whale who plays ball.');

    await button('Close the result').click();
    await page.locator('video').waitFor({ state: 'detached' });
    await page.getByRole('button', { name: /Show again/ }).click();
    await page.locator('video').waitFor();
    await expectAccessible(page);

    await page.reload();
    await eventually(async () =>
      expect(await page.locator('video').evaluate((video: any) => video.readyState)).toBeGreaterThan(0),
    );
    expect(await page.locator('video').evaluate((video: any) => video.paused)).toBe(true);
  });

  it('plays a video muted where a browser allows no more', async () => {
    const { url } = await testServer({ model: scriptedModel([call('video/get_video')]) });
    const { page, type } = await openPage(browser(), url);
    await page.evaluate(() => {
      const { play } = HTMLMediaElement.prototype;
      HTMLMediaElement.prototype.play = function () {
        return this.muted ? play.call(this) : Promise.reject(new DOMException('', 'NotAllowedError'));
      };
    });
    await type('A video, please');
    await eventually(async () =>
      expect(await page.locator('video').evaluate((video: any) => video.currentTime)).toBeGreaterThan(0),
    );
  });

  it('keeps only what was heard of a reply that is interrupted', async () => {
    const { url } = await withoutTools([LONG_REPLY]);
    const { page, sent, type, shows } = await openPage(browser(), url);
    await type('Tell me everything');
    await eventually(() => expect(sent.at(-1).samples).toBeGreaterThan(2 * WORD_SAMPLES));
    await page.keyboard.press('Escape');
    await shows('Microphone off');
    await eventually(async () => expect(await page.getByRole('log').innerText()).not.toContain('The end'));
    expect(await page.getByRole('log').innerText()).toMatch(/Here is.*interrupted/s);
  });

  it('moves its lips for a reply that follows an interruption at once', async () => {
    const { url } = await withoutTools([LONG_REPLY, LONG_REPLY]);
    const { page, sent, type } = await openPage(browser(), url);
    await type('One');
    const { reply } = await eventually(() => sent.find(({ type }) => type === 'played') ?? expect.fail());
    await type('Two');
    await eventually(() => expect(sent.at(-1).reply).toBeGreaterThan(reply));
    const opening = () =>
      page.locator('path[id$="mouth-interior"]').evaluate((path: any) => path.getBBox().height);
    await eventually(async () => expect(await opening()).toBeGreaterThan(18));
  });

  it('gives the rest of a reply in writing when muted, and voices no more', async () => {
    const { url } = await withoutTools([LONG_REPLY, 'In writing.']);
    const { page, sent, voiced, button, type, shows } = await openPage(browser(), url);
    await type('Tell me everything');
    await eventually(() => expect(sent.at(-1).type).toBe('played'));
    await button('Mute').click();
    await page.getByRole('group', { name: 'Caption' }).getByText(LONG_REPLY).waitFor();
    await type('And now?');
    await shows('In writing.');
    expect(new Set(voiced.map(({ reply }) => reply)).size).toBe(1);
  });
});

describe('the microphone', () => {
  it('hears a turn after one click, and stays on until it is stopped', async () => {
    const { url } = await withoutTools(['I heard you.'], {
      hearing: scriptedHearing(() => 'Can you hear me?'),
    });
    const { sent, button, shows } = await openPage(browser(), url);
    await button('Talk').click();
    await shows('I heard you.');
    expect(new Set(sent.filter(({ type }) => type === 'frame').map(({ bytes }) => bytes))).toEqual(
      new Set([1024]),
    );
    await button('Stop').click();
    await button('Talk').waitFor();
    await eventually(() => expect(sent).toContainEqual({ type: 'microphone_off' }));
    expect(sent.findLastIndex(({ type }) => type === 'frame')).toBeLessThan(
      sent.findIndex(({ type }) => type === 'microphone_off'),
    );
  });

  it.each(['pointer', 'keyboard'])(
    'in push-to-talk, sends only while the %s holds the button',
    async (by) => {
      const { url } = await withoutTools(['I heard you.'], { hearing: scriptedHearing(() => 'Over.') });
      const { page, sent, button, shows } = await openPage(browser(), url);
      const frames = () => sent.filter(({ type }) => type === 'frame').length;
      await button('Push to talk').click();
      await button('Hold to talk').hover();
      await button('Hold to talk').focus();
      await (by === 'pointer' ? page.mouse.down() : page.keyboard.down('Space'));
      await eventually(() => expect(frames()).toBeGreaterThan(40));
      await (by === 'pointer' ? page.mouse.up() : page.keyboard.up('Space'));
      await shows('I heard you.');
      await shows('Microphone off');
      const end = sent.findIndex(({ type }) => type === 'microphone_off');
      expect(sent.findLastIndex(({ type }) => type === 'frame')).toBeLessThan(end);
      await expectAccessible(page);
    },
  );

  it.each([
    [
      'refused',
      `navigator.mediaDevices.getUserMedia = async () => { throw new DOMException('', 'NotAllowedError') }`,
      /microphone is blocked/,
    ],
    [
      'on an insecure origin',
      `Object.defineProperty(window, 'isSecureContext', { value: false })`,
      /only on a secure/,
    ],
  ])('is explained when %s', async (_, script, explanation) => {
    const { page, button, shows } = await openPage(browser(), (await withoutTools([])).url);
    await page.evaluate(`void (${script})`);
    await button('Talk').click();
    await shows(explanation);
    await button('Talk').waitFor();
  });
});

describe('questions', () => {
  it('approve by shortcut, and never by typing', async () => {
    const { url, results } = await withTools([call('shop/echo', { message: 'Pay\u202e 12' }), 'Done.'], {
      approval: 'always',
    });
    const { page, sent, button, type, shows } = await openPage(browser(), url);
    await type('Echo');
    await button('Allow once').click({ trial: true });
    await shows('Pay\\u202e 12');
    await page.getByText('Show exact arguments').click();
    await shows('"message": "Pay\\u202e 12"');
    await expectAccessible(page);
    await page.keyboard.press('Enter');
    await page.keyboard.type('y a 1 ');
    await page.getByRole('heading', { name: /Allow Maya/ }).click();
    await page.keyboard.type('y a 1 \n');
    expect(sent.filter(({ type }) => type === 'answer')).toEqual([]);
    await page.keyboard.press('Alt+y');
    await eventually(() => expect(results()).toMatchObject([{ ok: true }]));
  });

  it('offer a visitor no "Always", and can be denied', async () => {
    const { url, results } = await withTools([call('shop/echo', { message: 'Hi' }), 'Fine.'], {
      approval: 'sometimes',
      role: 'visitor',
    });
    const { page, button, type } = await openPage(browser(), url, DARK_PHONE);
    await type('Echo');
    await page.getByRole('definition').getByText('Hi').waitFor();
    expect(await page.locator('.choices button').allInnerTexts()).toEqual([
      'Allow once',
      'For this conversation',
      'Deny',
    ]);
    await expectAccessible(page);
    await button('Deny').click();
    await eventually(() => expect(results()).toMatchObject([{ ok: false }]));
  });

  it('fill in a form, then open a page only on a click', async () => {
    const rounds: any[] = [call('shop/ask')];
    const { url, server, results } = await withTools(rounds);
    rounds.push(call('shop/link', { url: `${server.url}/healthz` }), 'Thanks.');
    const { page, button, type } = await openPage(browser(), url);
    await type('Order');
    await page.getByRole('combobox').selectOption('large');
    expect(await page.getByRole('spinbutton').inputValue()).toBe('1');
    await page.getByRole('spinbutton').fill('3');
    await expectAccessible(page);
    await button('Submit').click();

    await page.getByText(new URL(url).host, { exact: true }).waitFor();
    await expectAccessible(page);
    expect(page.context().pages()).toHaveLength(1);
    const [opened] = await Promise.all([
      page.context().waitForEvent('page'),
      page.getByRole('link', { name: 'Open the page' }).click(),
    ]);
    await opened.waitForURL(/healthz/);
    expect(await opened.evaluate('[window.opener, document.referrer]')).toEqual([null, '']);
    await eventually(() =>
      expect(results().map(({ text }) => JSON.parse(text))).toMatchObject([
        { content: { size: 'large', count: 3 } },
        { action: 'accept' },
      ]),
    );
  });
});

describe('the connection', () => {
  it('takes typing before it opens and while it is down, and repeats nothing', async () => {
    const tunnel = await tunnelTo((await withoutTools(['First.', 'Second.'])).url);
    const { page, voiced, type, shows } = await newPage(browser());
    tunnel.blocked = true;
    await page.goto(tunnel.url);
    await type('One');
    await shows(/connection will not open/);
    tunnel.blocked = false;
    await shows('First.');
    await shows('Microphone off');

    tunnel.blocked = true;
    tunnel.cut();
    await shows(/connection was lost/);
    await type('Two');
    await shows('Waiting to be sent');
    tunnel.blocked = false;
    await page.locator('.latest', { hasText: 'Second.' }).waitFor();
    expect(await page.getByRole('log').locator('.text').allInnerTexts()).toEqual([
      'One',
      'First.',
      'Two',
      'Second.',
    ]);
    expect(voiced).toHaveLength(2);
  });

  it.each(['up', 'down'] as const)(
    'takes a turn exactly once when it has silently died going %s',
    async (way) => {
      const { url, conversation } = await withoutTools(['Got it.', 'Twice.']);
      const tunnel = await tunnelTo(url);
      const { page, button, type, shows } = await openPage(browser(), tunnel.url);
      await button('Mute').click();
      tunnel.deaden(way);
      await type('Important');
      await shows('Got it.');
      await type('Next');
      await shows('Twice.');
      await conversation.waiting();
      expect(await page.locator('.entry-user .text').allInnerTexts()).toEqual(['Important', 'Next']);
    },
  );

  it('yields to another window, can be taken back, and says when it has ended', async () => {
    const { url, conversation } = await withoutTools([]);
    const first = await openPage(browser(), url);
    const second = await openPage(browser(), url);
    await first.button('Continue here').click();
    await second.shows(/open in another window/);
    await expectAccessible(second.page);
    await first.shows('Microphone off');
    await conversation.end('stopped');
    await first.shows(/This conversation has ended/);
    await first.page.reload();
    await first.shows(/This link has ended/);
    await expectAccessible(first.page);
  });
});
