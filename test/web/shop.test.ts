import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { packageFile } from '../../src/base/package.ts';
import { testNode } from '../support/node.ts';
import { call, scriptedHearing, scriptedModel } from '../support/scripted.ts';
import { expectAccessible, newPage } from './open-page.ts';
import { otherSite, sharedBrowser } from './support.ts';

const browser = sharedBrowser(['--autoplay-policy=no-user-gesture-required']);
const FOLDER = packageFile('examples/embedding');

/** The example as it is, but for its addresses and its model. */
async function openShop(rounds: any[], path: string, options = {}) {
  const site = await otherSite();
  const { guide } = parse(readFileSync(`${FOLDER}/config.yml`, 'utf8')).interactive_profiles;
  const tools = [{ ...guide.tools[0], cwd: FOLDER, env: { SHOP_URL: site.origin } }];
  const model = scriptedModel(rounds);
  const { url } = await testNode({
    ...options,
    model,
    profiles: { guide: { ...guide, tools, origins: [site.origin] } },
  });
  for (const name of readdirSync(FOLDER, { recursive: true, encoding: 'utf8' }).filter((name) =>
    name.includes('.'),
  ))
    site.files[`/${name}`] = readFileSync(`${FOLDER}/${name}`, 'utf8').replaceAll(
      'http://127.0.0.1:4747',
      url,
    );
  const opened = await newPage(browser(), { reducedMotion: 'reduce' });
  await opened.page.goto(site.origin + path);
  return { ...opened, model };
}

it('a visitor asks about the product in view, picks from cards, adds to the basket and confirms', async () => {
  const result = ({ messages }: any) => `Done: ${messages.at(-1).results[0].text}`;
  const rounds = [
    ({ messages }: any) =>
      JSON.stringify(messages).includes('It is not waterproof') ? 'No, it is not.' : 'I cannot tell.',
    call('catalogue/find_products', { kind: 'jackets' }),
    'Here they are.',
    call('page/add_to_basket', { product: 'Ridge jacket' }),
    result,
    call('page/place_order'),
    result,
    call('compere/end_conversation'),
    'Goodbye.',
  ];
  const { page, button, shows, model } = await openShop(rounds, '/index.html');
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
