import { expect, it, vi } from 'vitest';
import { openFirefox, openWebKit, type Place } from '../support/other-browsers.ts';
import { scriptedHearing } from '../support/scripted.ts';
import { serveShop, VISIT } from './shop.ts';

const BROWSERS = { Firefox: openFirefox, WebKit: openWebKit };
const MESSAGE = `document.querySelector('textarea')`;
const RECORD_PLAYED = `void (WebSocket.prototype.send = new Proxy(WebSocket.prototype.send, {
  apply(send, socket, [data]) {
    if (String(data).includes('"played"')) window.played = JSON.parse(data).samples;
    if (typeof data !== 'string') window.frames_sent = (window.frames_sent ?? 0) + 1;
    send.call(socket, data);
  },
}))`;

const control = (text: string) =>
  `[...document.querySelectorAll('a, button:not([aria-disabled=true], :disabled)')]
    .find((each) => (each.ariaLabel ?? each.innerText).trim().startsWith(${JSON.stringify(text)}))`;

it.for(Object.keys(BROWSERS))('a visit to the shop, aloud, in %s', { timeout: 180_000 }, async (name) => {
  const hearing = scriptedHearing(() => 'Then show me your jackets');
  const { origin, model } = await serveShop(VISIT, { hearing });
  const browser = await BROWSERS[name]();
  const until = (place: Place, code: string) =>
    vi.waitFor(async () => expect(await browser.evaluate(place, `Boolean(${code})`), code).toBe(true), {
      timeout: 40_000,
      interval: 250,
    });
  const shows = (place: Place, text: string) =>
    until(place, `document.body.innerText.includes(${JSON.stringify(text)})`);
  const press = (place: Place, text: string) =>
    until(place, control(text)).then(() => browser.click(place, control(text)));

  await browser.goto(`${origin}/index.html`);
  await press('site', 'Fen fleece');
  await press('site', 'Is it waterproof?');
  await shows('widget', 'No, it is not.');

  await browser.evaluate('widget', RECORD_PLAYED);
  await press('widget', 'Talk');
  await until('widget', 'window.frames_sent > 60');
  await press('widget', 'Stop');
  await shows('widget', 'Here they are.');
  await until('widget', 'window.played > 0');
  expect(model.prompts[1].messages.at(-1).text).toBe('Then show me your jackets');

  await press('widget', 'Add to basket');
  await press('site', 'Basket (1)');
  await shows('site', 'Ridge jacket');
  await shows('widget', '£180');
  await until('widget', `document.querySelector('.figure[data-ready=true]')`);
  await browser.click('widget', MESSAGE);
  await browser.type('widget', MESSAGE, 'Order it');
  await press('widget', 'Send');
  await press('widget', 'Allow');
  await shows('site', 'Your order comes to £180.');
});
