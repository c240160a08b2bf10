import { describe, expect, it, vi } from 'vitest';
import { deferred } from '../../src/base/abort.ts';
import { eventually } from '../support/eventually.ts';
import { call, scriptedModel } from '../support/scripted.ts';
import { expectAccessible, newPage } from './open-page.ts';
import { published } from './site.ts';
import { DARK_PHONE, returning, sharedBrowser, tunnelTo, withoutTools, withTools } from './support.ts';

const browser = sharedBrowser(['--autoplay-policy=no-user-gesture-required'], { backForwardCache: true });
const ADD = {
  name: 'add',
  description: 'Adds.',
  parameters: { type: 'object' },
  approval: 'never',
  timeout: 30,
};
const toldOf = ({ messages }: any) => `Told: ${messages.at(-1).results?.[0].text ?? messages.at(-1).text}`;

async function visitor(url: string, options = {}) {
  const opened = await newPage(browser(), { reducedMotion: 'reduce', ...options });
  const { page } = opened;
  await page.goto(url);
  const frame = page.frameLocator('iframe');
  return {
    ...opened,
    frame,
    run: (code: string) => page.evaluate(`void (${code})`),
    says: (text: string | RegExp) => frame.getByText(text).first().waitFor(),
    basket: () => page.evaluate('basket()'),
  };
}

describe('something done in the page', () => {
  it('happens once when a link is followed during the call, and not again on Back', async () => {
    const answered = deferred();
    const adding = returning({ operation: 'add_to_basket', item: 'Tent' });
    const { site, model } = await published([[answered.promise, adding], 'Added.', 'Welcome.'], {
      serve: withTools,
    });
    const { page, run, basket } = await visitor(`${site.origin}/index.html`);
    await run(`(window.isSamePage = true), avatar.send('Add a tent')`);
    await vi.waitUntil(() => model.prompts.length, 20_000);
    // The result comes while no page of the site is there to get it.
    site.files['/plain.html'] = '<title>Plain</title>';
    await page.goto(`${site.origin}/plain.html`);
    answered.resolve();
    await vi.waitUntil(() => model.prompts.length === 2, 20_000);
    await page.goto(`${site.origin}/other.html`);
    await eventually(async () => expect(await basket()).toEqual(['Tent']));

    await page.evaluate('history.go(-2)');
    // Playwright does not see the frames of a page that came out of the cache, so this asks the page itself.
    await eventually(async () => expect(await page.evaluate('window.isSamePage')).toBe(true));
    await run(`avatar.send('Thanks')`);
    await vi.waitUntil(() => model.prompts.length === 3, 20_000);
    expect([await basket(), model.prompts[2].messages.at(-1).text]).toEqual([['Tent'], 'Thanks']);
  });

  it('is not claimed if the next page cannot do it', async () => {
    const adding = returning({ operation: 'add_to_basket', item: 'Tent' });
    const { site } = await published([adding, 'Added.', toldOf], { serve: withTools });
    const { page, run, says, basket } = await visitor(`${site.origin}/index.html`);
    await page.goto(`${site.origin}/other.html?bare`);
    await run(`avatar.send('Add a tent')`);
    await says(/so it was not done/);
    expect(await basket()).toEqual([]);
  });

  it("gives the model a page tool's real result or error, and is not run again after the page is left", async () => {
    const add = call('page/add', { item: 'Tent' });
    const model = scriptedModel([add, toldOf, add, toldOf, add, toldOf]);
    const { site } = await published([], { model, agent: { pageTools: [ADD] } });
    const { page, run, says, basket } = await visitor(`${site.origin}/index.html`);
    await run(`avatar.send('One')`);
    await says('Told:');
    expect(model.prompts[1].messages.at(-1).results[0].text).toBe('{"count":1}');

    await run(`(window.hold = new Promise(() => {})), avatar.send('Two')`);
    await eventually(async () => expect(await basket()).toHaveLength(2));
    await page.getByRole('link', { name: 'Other' }).click();
    await says(/not known whether it took effect/);

    await run(`avatar.handle('add', () => { throw new Error('Sold out.'); }), avatar.send('Three')`);
    await says('Told: Sold out.');
    expect(await basket()).toEqual(['Tent', 'Tent']);
  });
});

it('the model is told of the page in view, and no longer of the one before', async () => {
  const model = scriptedModel(
    ({ messages }) =>
      `Knows ${messages.flatMap(({ text = '' }) => text.match(/Tent|Stove|Lamp/g) ?? []).join('+') || 'nothing'}.`,
  );
  const { site } = await published([], { model });
  const { page, run, says } = await visitor(`${site.origin}/index.html`);
  await run(`avatar.setContext('product', 'Tent'), avatar.send('Is this waterproof?')`);
  await says('Knows Tent.');
  await run(`avatar.setContext('product', 'Stove'), avatar.send('And this?')`);
  await says('Knows Stove.');
  await page.goto(`${site.origin}/other.html`);
  await run(`avatar.send('And this?')`);
  await says('Knows nothing.');
  expect(model.prompts).toHaveLength(3);
});

it('nothing is sent or stored until the terms are accepted', async () => {
  const { site, host } = await published(['Hello.'], { agent: { terms: 'We **keep** what you say.' } });
  const { page, run, says, frame, sent } = await visitor(`${site.origin}/index.html`, DARK_PHONE);
  await run(`avatar.setContext('product', 'Tent'), avatar.send('Hi')`);
  await says('keep');
  expect([sent, await host.store.archive.list({ limit: 9 })]).toEqual([[], []]);
  await frame.getByRole('button', { name: 'Accept' }).click();
  await says('Hello.');
  await page.reload();
  await says('Hello.');
});

describe('the bubble', () => {
  it("shows the face, keeps its place under the site's styles, takes the site's theme and the focus, and obeys Esc", async () => {
    const { site } = await published([]);
    site.files['/index.html'] +=
      '<style>* { position: relative } main { transform: scale(0.5); overflow: hidden }</style>';
    const { page, button, says, frame } = await visitor(`${site.origin}/index.html`, { colorScheme: 'dark' });
    await button('Ask Maya').locator('img').waitFor();
    const { x, y, width, height } = (await button('Ask Maya').boundingBox())!;
    expect([x + width, y + height, height].map(Math.round)).toEqual([1264, 784, 56]);
    await expectAccessible(page);

    await button('Ask Maya').click();
    await says('Welcome.');
    expect(page.frames()[1]!.url()).toContain('theme=light');
    await eventually(async () =>
      expect(await frame.locator('body').evaluate(() => document.hasFocus())).toBe(true),
    );
    await says('Microphone off');
    await page.keyboard.press('Escape');
    await page.locator('iframe').waitFor({ state: 'hidden' });
    expect(await button('Ask Maya').evaluate((element) => element.matches(':focus'))).toBe(true);
  });

  it('is the whole screen on a phone, and has a close button', async () => {
    const { site } = await published([]);
    const { page, button, says, frame } = await visitor(`${site.origin}/index.html`, DARK_PHONE);
    await button('Ask Maya').click();
    await says('Welcome.');
    expect(await page.locator('iframe').boundingBox()).toEqual({ x: 0, y: 0, ...DARK_PHONE.viewport });
    await frame.getByRole('button', { name: 'Close', exact: true }).click();
    await page.locator('iframe').waitFor({ state: 'hidden' });
  });

  it('ends the conversation on startOver(), though it is closed and on another page', async () => {
    const { site, ids } = await published(['Noted.']);
    const { page, run, says, frame } = await visitor(`${site.origin}/index.html`);
    await run(`avatar.send('My name is Secret')`);
    await says('Noted.');
    await run('avatar.close()');
    await page.goto(`${site.origin}/other.html`);
    await run('avatar.startOver()');
    await eventually(() => expect(ids()).toEqual([]));
    await run('avatar.open()');
    await says('Welcome.');
    expect(await frame.locator('body').innerText()).not.toContain('Secret');
  });

  it('recovers from an outage and from a time-out, and sends what it was given', async () => {
    const { site, server, ids } = await published(['First.', 'Second.']);
    const { page, run, says } = await visitor(`${site.origin}/index.html`);
    await page.context().route(`${server.url}/**`, (route) => route.abort());
    await run(`avatar.send('One')`);
    await page
      .getByRole('alert')
      .getByText(/not available/)
      .waitFor();
    await page.context().unrouteAll();
    await says('First.');

    await server.node.sessions.end(ids()[0]!, 'idle');
    await says(/long silence/);
    await run(`avatar.send('Two')`);
    await says('Second.');
  });

  it('keeps mute and the draft from page to page', async () => {
    const { site } = await published(['Quietly.']);
    const { page, run, says, frame, voiced } = await visitor(`${site.origin}/index.html`);
    await run('avatar.open(), avatar.mute()');
    await frame.getByRole('textbox').fill('Half a thought');
    await page.getByRole('link', { name: 'Other' }).click();
    await eventually(async () =>
      expect(await frame.getByRole('textbox').inputValue()).toBe('Half a thought'),
    );
    voiced.length = 0;
    await frame.getByRole('textbox').press('Enter');
    await says('Quietly.');
    expect(voiced).toEqual([]);
  });
});

it('an inline widget takes no place until the first word', async () => {
  const { site, ids } = await published(['Hello.'], { address: { maxVisitors: 1 } });
  const [passer, talker] = [
    await visitor(`${site.origin}/inline.html`),
    await visitor(`${site.origin}/inline.html`),
  ];
  for (const { page, says } of [passer, talker]) {
    await page.locator('compere-avatar').scrollIntoViewIfNeeded();
    await says('Welcome.');
  }
  expect(ids()).toEqual([]);
  await talker.frame.getByRole('textbox').fill('Hi');
  await talker.page.keyboard.press('Enter');
  await talker.says('Hello.');
  expect(ids()).toHaveLength(1);
});

describe('a network that fails', () => {
  it('in mid-answer is noticed, and the answer goes on from the last word heard', async () => {
    const words = Array.from({ length: 48 }, (_, at) => `w${at}x${at % 6 === 5 ? '.' : ''}`);
    const model = scriptedModel([words.map((word) => `${word[0]!.toUpperCase()}${word.slice(1)} `)]);
    const { url, host, conversation } = await withoutTools([], { model });
    const tunnel = await tunnelTo(url);
    const { type, sent } = await visitor(tunnel.url);
    await type('Go');
    await eventually(() => expect(sent.some(({ type }) => type === 'played')).toBe(true));
    for (const direction of ['up', 'down'] as const) tunnel.deaden(direction);

    const factsOf = async (type: string) => {
      const facts = [];
      for await (const { fact } of host.store.conversations.read(conversation.id, 0) as any)
        if (fact.type === type) facts.push(fact);
      return facts;
    };
    await vi.waitUntil(async () => (await factsOf('reply_ended')).length === 2, {
      timeout: 40_000,
      interval: 200,
    });
    const [[cut, rest], [whole, again]] = [await factsOf('reply_ended'), await factsOf('model_wrote')];
    expect([cut.outcome, rest.outcome, model.prompts.length]).toEqual(['interrupted', 'complete', 1]);
    expect(again.part.text).toBe(whole.part.text.slice(cut.heard).trim());
    // The page had played on through what it already held, and the server had heard nothing of that.
    expect(cut.heard).toBeGreaterThan(30);
  });

  it('loses no message that was typed meanwhile, even through a reload', async () => {
    const { url } = await withoutTools(['Got it.']);
    const tunnel = await tunnelTo(url);
    tunnel.blocked = true;
    const { page, type, shows } = await visitor(tunnel.url);
    await type('Keep this');
    await page.reload();
    await shows('Keep this');
    tunnel.blocked = false;
    await shows('Got it.');
  });
});

it('the link of an agent that cannot run is a polite page', async () => {
  const { link, server } = await published([]);
  vi.spyOn(server.node.published, 'find').mockRejectedValue(new Error('OPENAI_API_KEY is not set.'));
  const { page, shows } = await visitor(link);
  await shows(/could not be started/);
  expect(await page.content()).not.toContain('OPENAI');
  await expectAccessible(page);
});
