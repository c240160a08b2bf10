import { expect, it } from 'vitest';
import { eventually } from '../support/eventually.ts';
import { expectAccessible, newPage, openPage } from './open-page.ts';
import { CALM, FORM, restaurant } from './restaurant.ts';
import { sharedBrowser } from './support.ts';

const browser = sharedBrowser();

async function asked() {
  const { url, results } = await restaurant([FORM, 'Thank you.']);
  const opened = await openPage(browser(), url, CALM);
  await opened.button('Mute').click();
  await opened.type('Take my details');
  return {
    ...opened,
    field: (label: string) => opened.page.getByLabel(label),
    /** What the MCP server was sent. */
    received: () => eventually(() => JSON.parse(results()[0].text)),
  };
}

it('sends what the form shows, and none of the defaults that were cleared', async () => {
  const { field, button, received, shows } = await asked();
  await field('Name').fill('Sam');
  await field('Party size').fill('2');
  for (const label of ['Note', 'Tip']) await field(label).clear();
  for (const label of ['Champagne', 'Send me news']) await field(label).uncheck();
  await button('Submit').click();
  expect((await received()).content).toEqual({ name: 'Sam', guests: 2, note: '', extras: [], news: false });
  await shows('You sent the form.');
});

it('is one form, filled on the screen and in words, and outlasts a reload', async () => {
  const { page, field, type, received, shows } = await asked();
  await field('Champagne').uncheck();
  await field('Name').fill('Sam');
  await type('twenty');
  await shows('For Party size, the most is 8.');
  expect(await field('Party size').inputValue()).toBe('20');

  await page.reload();
  await eventually(async () => expect(await field('Name').inputValue()).toBe('Sam'));
  expect(await field('Champagne').isChecked()).toBe(false);
  await type('four');
  expect((await received()).content).toEqual({
    name: 'Sam',
    guests: 4,
    note: 'By the window',
    tip: 5,
    extras: [],
    news: true,
  });
});

it('gives limits beforehand, marks each wrong value at its field, and can be cancelled', async () => {
  const { page, field, button, received, shows } = await asked();
  const guests = field('Party size (1 to 8)');
  await field('Note (up to 40 characters, optional)').waitFor();
  await guests.fill('20');
  await field('Tip').clear();
  await field('Tip').pressSequentially('1e');
  await button('Submit').click();
  const marks = () =>
    page
      .locator('[aria-invalid="true"]')
      .evaluateAll((inputs) =>
        inputs.map((one) => document.getElementById(one.getAttribute('aria-describedby')!)!.textContent),
      );
  await eventually(async () =>
    expect(await marks()).toEqual([
      'Name: Fill this in.',
      'Party size: Enter a whole number, 1 to 8.',
      'Tip: Enter a number.',
    ]),
  );
  await expectAccessible(page);
  await page.keyboard.type('Sam');
  await eventually(async () => expect(await marks()).toHaveLength(2));
  expect([await field('Name').inputValue(), await guests.inputValue()]).toEqual(['Sam', '20']);

  await button('Cancel').click();
  expect(await received()).toEqual({ action: 'cancel' });
  await shows('You cancelled.');
});

it('tells a program that answers in the wrong shape what the right one is, and goes on', async () => {
  const { url, server, results } = await restaurant([FORM, 'Thank you.']);
  const { page } = await newPage(browser());
  await page.goto(`${server.url}/healthz`);
  const message =
    await page.evaluate(`import('/client.js').then(({ CompereClient }) => new Promise((resolve) => {
    const client = new CompereClient('${url}');
    client.on('question', ({ id }) => {
      try { client.answer(id, 'once'); } catch (error) { resolve(error.message); }
      client.answer(id, { action: 'decline' });
    });
    client.send('Take my details');
  }))`);
  expect(message).toContain("{ choice: 'once'");
  await eventually(() => expect(results()[0].text).toBe('{"action":"decline"}'));
});
