import { expect, it } from 'vitest';
import { scriptedHearing } from '../support/scripted.ts';
import { expectAccessible, newPage } from './open-page.ts';
import { serveShop, VISIT } from './shop.ts';
import { sharedBrowser } from './support.ts';

const browser = sharedBrowser(['--autoplay-policy=no-user-gesture-required']);

async function openShop(rounds: any[], path: string, options = {}) {
  const { origin, model } = await serveShop(rounds, options);
  const opened = await newPage(browser(), { reducedMotion: 'reduce' });
  await opened.page.goto(origin + path);
  return { ...opened, model };
}

it('a visitor asks about the product in view, picks from cards, adds to the basket and confirms', async () => {
  const { page, button, shows, model } = await openShop(VISIT, '/index.html');
  const frame = page.frameLocator('iframe');
  const says = (text: string | RegExp) => frame.getByText(text).first().waitFor();
  const type = (text: string) =>
    frame
      .getByRole('textbox')
      .fill(text)
      .then(() => frame.getByRole('textbox').press('Enter'));
  await expectAccessible(page);
  await page.getByRole('link', { name: 'Fen fleece' }).click();
  await button('Is it waterproof?').click();
  await says('No, it is not.');

  await type('Then show me your jackets');
  await says('Here they are.');
  await frame
    .getByRole('button', { name: /Add to basket/ })
    .first()
    .click();
  await says(/Done: .*£180/);
  expect(model.prompts[3].messages.at(-1).text).toBe('Add the Ridge jacket to my basket');

  await page.getByRole('link', { name: 'Basket (1)' }).click();
  await type('Order it');
  await frame
    .getByRole('region', { name: 'Question' })
    .locator('.button.filled[aria-disabled="false"]')
    .click();
  await shows('Your order comes to £180.');
  await says(/Done: .*ordered/);
  await type('That is all');
  await says(/conversation has ended/);
});

it('the client holds a spoken conversation from another site, as a plain module', async () => {
  const hearing = scriptedHearing(() => 'Can you hear me?');
  const { button, shows } = await openShop(['I heard you.'], '/client.html', { hearing });
  await button('Talk').click();
  await shows('I heard you.');
});
