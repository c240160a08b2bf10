import { expect, it } from 'vitest';
import { present } from '../../src/tools/presentation.ts';
import { eventually } from '../support/eventually.ts';
import { expectAccessible, openPage } from './open-page.ts';
import { BOOKING, CALM, CARDS, restaurant } from './restaurant.ts';
import { sharedBrowser } from './support.ts';

const browser = sharedBrowser();

const shown = (cards: unknown[]): any =>
  present({ ok: true, content: [], structured: { operation: 'show_cards', cards } } as any, false);

it('shows cards with pictures, whose buttons take a turn or open a page but answer no question', async () => {
  const { url, model, results } = await restaurant([CARDS, 'Here are three.', BOOKING]);
  const { page, type, button } = await openPage(browser(), url, CALM);
  await type('Menus');
  const card = page.getByRole('listitem').filter({ hasText: 'Sunday roast' });
  await eventually(async () =>
    expect(await card.locator('img').evaluate((img: any) => img.naturalWidth)).toBeGreaterThan(0),
  );
  expect(await card.innerText()).toMatch(/With all the trimmings\s+£24/);
  expect(await card.getByRole('link').evaluate((a: any) => [a.href, a.rel])).toEqual([
    'https://example.com/menu/1',
    'noopener noreferrer',
  ]);
  expect(results()[0].text).toContain('"price":"£24","sku":"M1","buttons":["Choose","Details"]');
  expect(results()[0].text).not.toContain('base64');
  await expectAccessible(page);

  await card.getByRole('button', { name: 'Choose' }).click();
  await button('Deny').waitFor();
  expect(model.prompts.at(-1).messages.at(-1).text).toBe('I would like the Sunday roast');
  expect(await card.locator('button').isDisabled()).toBe(true);
});

it('keeps the usable parts of a faulty card', () => {
  const buttons = [{ label: 'Run', url: 'javascript:1' }, 'Buy', { say: 'No label' }, { label: 'Buy' }];
  const { displays, text } = shown([
    { title: 'Tea', price: 19, text: null, image_url: 'file:///a', buttons },
    {},
    7,
  ]);
  expect(displays[0].cards).toEqual([{ title: 'Tea', price: '19', buttons: [{ label: 'Buy', say: 'Buy' }] }]);
  expect(text).toContain('Only these 1 of 3');
});

it('shows twelve at most, and does not tell the model of cards that are not shown', () => {
  const many = shown(Array.from({ length: 20 }, (_, i) => ({ title: `Dish ${i + 1}` })));
  expect(many.displays[0].cards).toHaveLength(12);
  expect(many.text).not.toContain('Dish 13');
  expect(shown([])).toMatchObject({ displays: [], text: '[No cards are shown: there are none.]' });
});
