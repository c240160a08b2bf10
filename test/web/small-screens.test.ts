import type { Locator, Page } from 'playwright-core';
import { expect, it } from 'vitest';
import { eventually } from '../support/eventually.ts';
import { call } from '../support/scripted.ts';
import { expectAccessible, openPage } from './open-page.ts';
import { BOOKING, CALM, restaurant, SIZES, showing } from './restaurant.ts';
import { otherSite, sharedBrowser, withoutTools } from './support.ts';

const browser = sharedBrowser();

const DEVELOPERS_WORDS =
  /\w_\w|\b(?:desk|shop)\/|\d ms\b|language model|websocket|argument|\btool\b|\bserver\b/i;

/** What can be read, heard from a screen reader, or seen in a tooltip. */
const wordsOn = (page: Page) =>
  page.evaluate(() =>
    [
      document.body.textContent,
      ...[...document.querySelectorAll('[title], [aria-label], [alt]')].flatMap((element) =>
        ['title', 'aria-label', 'alt'].map((name) => element.getAttribute(name)),
      ),
    ].join(' '),
  );

/** The text of each that is cut off by the window or by a box that scrolls. */
const cutOff = (all: Locator) =>
  all.evaluateAll(
    (elements) =>
      new Promise<string[]>((resolve) => {
        const observer = new IntersectionObserver((entries) => {
          observer.disconnect();
          resolve(entries.flatMap((each) => (each.intersectionRatio > 0.99 ? [] : each.target.textContent)));
        });
        for (const element of elements) observer.observe(element);
      }),
  );

it.each(['visitor', 'operator'])(
  'an approval shows the %s its action, values and answers at every size',
  async (role) => {
    const { url } = await restaurant([BOOKING], { role });
    const { page, type, shows } = await openPage(browser(), url, CALM);
    await type('Book it');
    await shows('Allow Maya to book a table?');
    const parts = page.locator('.question').locator('h2, dt, dd, .choices button');
    expect(await parts.count()).toBe(role === 'visitor' ? 10 : 11);
    for (const size of SIZES) {
      await page.setViewportSize(size);
      expect(await cutOff(parts), JSON.stringify(size)).toEqual([]);
    }
    await expectAccessible(page);
  },
);

it('an approval that is too long for the screen says so, and keeps its answers in view', async () => {
  const values = Object.fromEntries(Array.from({ length: 12 }, (_, i) => [`guest${i}`, `Guest ${i}`]));
  const { url } = await restaurant([call('desk/book_table', values)]);
  const { page, type, button } = await openPage(browser(), url, { ...CALM, colorScheme: 'dark' });
  await type('Book it');
  await button('More below').waitFor();
  expect(await cutOff(page.locator('.question').locator('h2, .choices button'))).toEqual([]);
  await expectAccessible(page);
  await button('More below').click();
  await button('More below').waitFor({ state: 'detached' });
  expect(await cutOff(page.locator('dd').last())).toEqual([]);
});

it('a muted reply is laid out as text, beneath the turns before it and a card that fits its result', async () => {
  const { url } = await restaurant([
    showing({ operation: 'display_text', message: 'Noon to 11' }),
    'Until eleven.',
    '**Free:**\n\n| Time | Seats |\n|-|-:|\n| 18:00 | 4 |',
  ]);
  const { page, type, button, shows } = await openPage(browser(), url, CALM);
  await button('Mute').click();
  await type('When are you open?');
  await shows('Until eleven.');
  await type('What is free?');
  const table = page.getByRole('group', { name: 'Caption' }).getByRole('table');
  await table.waitFor();
  expect(await table.locator('th, td').allInnerTexts()).toEqual(['Time', 'Seats', '18:00', '4']);
  expect(await cutOff(page.locator('.entry-user, .entry-reply, .result'))).toEqual([]);
  for (const size of SIZES) {
    await page.setViewportSize(size);
    const card = (await page.locator('.result').boundingBox())!;
    expect(card.width * card.height).toBeLessThan(150 * 70);
    await eventually(async () => expect(await cutOff(table), JSON.stringify(size)).toEqual([]));
  }
  await expectAccessible(page);
});

it('the transcript tells a visitor what they decided and what happened, in no developer’s words', async () => {
  const fail = (server: string) => call(`${server}/fail`, { error: { code: -1, message: 'Out of order' } });
  const hours = call('shop/raw', {
    result: { content: [], structuredContent: { opens_at: 12, closes_at: 23 } },
  });
  const rounds = [hours, 'One.', BOOKING, 'Two.', BOOKING, 'Three.', fail('desk'), 'Four.'];
  const { url } = await restaurant([...rounds, call('shop/hang'), new Error('Overloaded')]);
  const { page, type, button, shows } = await openPage(browser(), url, CALM);
  const turn = async (answer: string | undefined, end: string) => {
    await type('Next');
    if (answer) {
      await button(answer).waitFor();
      expect(await wordsOn(page)).not.toMatch(DEVELOPERS_WORDS);
      await button(answer).click();
    }
    await page.locator('.latest', { hasText: end }).waitFor();
  };
  await button('Mute').click();
  await turn(undefined, 'One.');
  await turn('Deny', 'Two.');
  await turn('Allow once', 'Three.');
  await turn('Allow once', 'Four.');
  await type('Wait');
  await button('Cancel Hang').click();
  await shows('Maya could not finish this answer.');

  const outcomes = () => page.getByRole('log').locator('.chip-outcome, .aside').allInnerTexts();
  const expected = [
    'You did not allow this. It was not done.',
    'You allowed this. Done.',
    'You allowed this. This did not work.',
    'This did not finish, and it is not known whether it went through.',
    'Maya could not finish this answer.',
  ];
  expect(await outcomes()).toEqual(expected);
  expect(await page.locator('.notice').count()).toBe(0);
  expect(await wordsOn(page)).not.toMatch(DEVELOPERS_WORDS);
  await page.reload();
  await eventually(async () => expect(await outcomes()).toEqual(expected));
  await page.getByText('You allowed this. Done.').click();
  await page.locator('[open]').getByText('Sam Okonjo').waitFor();
  await expectAccessible(page);
});

it('labels its controls, and asks before it wipes a conversation', async () => {
  const { server, agent, conversation } = await withoutTools(['Noted.']);
  await conversation.end('stopped');
  const link = await server.publish({ ...agent, name: 'guide', origins: ['https://shop.example'] });
  const { page, type, button, shows } = await openPage(browser(), link, CALM);
  await type('My name is Sam');
  await shows('Noted.');
  await button('More').click();
  expect(await page.locator('header button, .talk').allInnerTexts()).toEqual([
    'Mute',
    'More',
    'Captions',
    'Push to talk',
    'Start over',
    'Talk',
  ]);
  await expectAccessible(page);
  await button('Start over').click();
  await page.getByRole('dialog', { name: 'Start a new conversation?' }).waitFor();
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await shows('My name is Sam');

  await page.keyboard.press('Enter');
  await button('Start over').click();
  await button('End and start over').click();
  await shows('What shall we look at today?');
  expect(await wordsOn(page)).not.toContain('Sam');
});

it('takes the agent’s title, logo and font', async () => {
  const site = await otherSite();
  site.files['/logo.svg'] = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>';
  const look = { title: 'Fell & Tarn', logoUrl: `${site.origin}/logo.svg`, font: 'Source Sans 3, monospace' };
  const { page } = await openPage(browser(), (await withoutTools([], { agent: { look } })).url, CALM);
  const heading = page.getByRole('heading', { name: 'Fell & Tarn' });
  await eventually(async () =>
    expect(await heading.locator('img').evaluate((img: any) => img.naturalWidth)).toBe(9),
  );
  expect(await page.title()).toBe('Fell & Tarn');
  for (const part of [heading, page.getByRole('textbox')]) {
    expect(await part.evaluate((one) => getComputedStyle(one).fontFamily)).toMatch(
      /^"Source Sans 3", monospace/,
    );
  }
});

it.each([
  ['light', '?theme=dark', 'dark', 'light'],
  ['auto', '?theme=light', 'dark', 'light'],
  [undefined, '?theme=dark', 'light', 'dark'],
  [undefined, '?theme=pink', 'dark', 'dark'],
] as const)('with the theme %s, %s and a %s browser, is %s', async (theme, query, colorScheme, expected) => {
  const { url } = await withoutTools([], { agent: { look: { theme } } });
  const { page } = await openPage(browser(), url + query, { ...CALM, colorScheme });
  const style =
    '(({ colorScheme, backgroundColor }) => [colorScheme, backgroundColor])(getComputedStyle(document.documentElement))';
  expect(await page.evaluate(style)).toEqual([
    expected,
    expected === 'dark' ? 'rgb(18, 23, 22)' : 'rgb(247, 244, 238)',
  ]);
});
