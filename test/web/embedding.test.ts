import { describe, expect, it } from 'vitest';
import { eventually } from '../support/eventually.ts';
import { expectAccessible, newPage } from './open-page.ts';
import { published } from './site.ts';
import { DARK_PHONE, returning, sharedBrowser, withTools } from './support.ts';

const browser = sharedBrowser(['--autoplay-policy=no-user-gesture-required']);

describe('the widget', () => {
  it('as a bubble, starts when opened, runs the site’s operations once, and resumes on a reload', async () => {
    const basket = returning({ operation: 'add_to_basket', item: 'Day ticket' });
    const { site, ids } = await published([basket, 'It is in your basket.'], { serve: withTools });
    const { page, button } = await newPage(browser());
    const frame = page.frameLocator('iframe');
    await page.goto(`${site.origin}/index.html`);
    await button('Ask Maya').waitFor();
    expect([page.frames().length, ids()]).toEqual([1, []]);
    await expectAccessible(page);
    await page.evaluate(
      `window.heard = []; for (const type of ['ready', 'user', 'text']) addEventListener('compere:' + type, ({ detail }) => heard.push(detail.text ?? type))`,
    );

    await page.evaluate(`avatar.send('Can you show me a fun video?')`);
    await eventually(async () =>
      expect(await page.evaluate('heard.filter((text) => text !== "Welcome.")')).toEqual([
        'ready',
        'Can you show me a fun video?',
        'It is in your basket.',
      ]),
    );
    expect(await frame.locator('.result').count()).toBe(0);
    await frame.getByText('Microphone off').waitFor();

    const before = ids();
    await page.reload();
    await frame.getByRole('group', { name: 'Caption' }).getByText('It is in your basket.').waitFor();
    expect([ids(), await page.evaluate('basket()')]).toEqual([before, ['Day ticket']]);

    // Closing the bubble closes the microphone.
    await frame.getByRole('button', { name: 'Talk', exact: true }).click();
    await frame.getByRole('button', { name: 'Stop' }).waitFor();
    await button('Ask Maya').click();
    await button('Ask Maya').click();
    await frame.getByRole('button', { name: 'Talk', exact: true }).waitFor();
  });

  it('joins a session that the site’s server began, and another when someone else signs in', async () => {
    const said = ({ messages }: any) => `It is ${messages.at(-1).time.split(', ').at(-1)}.`;
    const { site, server } = await published([said], {
      agent: { greeting: 'Hello {{visitor.name}}.', isPrivate: true },
    });
    const signIn = async (name: string) => {
      const request = {
        startedBy: 'library',
        role: 'visitor',
        source: { agent: 'guide' },
        visitor: { id: name, name },
      };
      const { token } = await server.node.sessions.start(server.node.agents.profile('guide'), request);
      await avatar.evaluate(
        (element, url) => element.setAttribute('session', url),
        `${server.url}/c/${token}`,
      );
      await frame.getByText(`Hello ${name}.`).first().waitFor();
    };
    site.files['/account.html'] =
      `<script src="${server.url}/embed.js"></script><compere-avatar session=""></compere-avatar>`;
    const { page } = await newPage(browser(), { timezoneId: 'Asia/Tokyo' });
    const [frame, avatar] = [page.frameLocator('iframe'), page.locator('compere-avatar')];
    await page.goto(`${site.origin}/account.html`);
    await page.evaluate(
      `window.errors = []; addEventListener('compere:error', ({ detail }) => errors.push(detail.message))`,
    );

    await signIn('Sam');
    await avatar.evaluate((element: any) => [element.say('A refund!'), element.send('What time is it?')]);
    await frame
      .getByText(/It is Asia\/Tokyo/)
      .first()
      .waitFor();
    expect(await page.evaluate('errors')).toEqual([expect.stringContaining('page_say')]);
    await signIn('Ada');
    expect(await frame.locator('body').innerText()).not.toMatch(/Sam|Tokyo|refund/);
    expect((await fetch(`${server.url}/a/guide`)).status).toBe(404);
  });

  it('inline, loads when it is seen, and obeys its methods', async () => {
    const { site, ids } = await published([], { agent: { pageSay: true } });
    const { page } = await newPage(browser(), DARK_PHONE);
    const frame = page.frameLocator('iframe');
    const avatar = page.locator('compere-avatar');
    await page.goto(`${site.origin}/inline.html`);
    await page.evaluate('new Promise((done) => requestAnimationFrame(() => setTimeout(done)))');
    expect([page.frames().length, ids()]).toEqual([1, []]);
    await avatar.scrollIntoViewIfNeeded();
    await frame.getByText('Welcome.').first().waitFor();

    await avatar.evaluate((element: any) => element.say('The doors close in ten minutes. '.repeat(20)));
    await frame
      .getByText(/The doors close/)
      .first()
      .waitFor();
    await frame.getByText('Speaking').waitFor();
    await avatar.evaluate((element: any) => element.interrupt());
    await frame.getByText('Microphone off').waitFor();
    await avatar.evaluate((element: any) => element.mute());
    await frame.getByRole('button', { name: 'Mute', pressed: true }).waitFor();

    const [first] = ids();
    await avatar.evaluate((element: any) => element.startOver());
    await eventually(() => expect(ids()).not.toContain(first));
    await frame.getByText('Welcome.').first().waitFor();
  });

  it('is refused on a site that is not listed, and says why', async () => {
    const { stranger, ids } = await published([]);
    const page = await browser().newPage();
    await page.goto(`${stranger.origin}/index.html`);
    const message = await page.evaluate(`new Promise((resolve) => {
      addEventListener('compere:error', ({ detail }) => resolve(detail.message));
      document.querySelector('compere-avatar').open();
    })`);
    expect(message).toContain(`origins list ${stranger.origin}`);
    await page
      .getByRole('alert')
      .getByText(/not available/)
      .waitFor();
    expect(ids()).toEqual([]);
    await page.context().close();
  });
});

describe('an agent’s own page', () => {
  it('greets with no tap where the browser allows, and turns a visitor away politely when full', async () => {
    const { link, server, ids } = await published([], { address: { maxVisitors: 1 } });
    const first = await newPage(browser());
    await first.page.goto(link);
    await eventually(() => expect(first.sent.at(-1)?.type).toBe('played'));

    const second = await newPage(browser(), DARK_PHONE);
    await second.page.goto(link);
    await second.shows(/very busy/);
    await expectAccessible(second.page);
    await server.node.sessions.stop(ids());
    await first.button('Start again').waitFor();
    await second.button('Try again').click();
    await second.shows('Welcome.');
    await expectAccessible(second.page);
  });

  it('as a kiosk, forgets a visitor who starts over or walks away', async () => {
    const { link, ids, logOf, server } = await published(['Noted.', 'Noted.'], { agent: { isKiosk: true } });
    const { page, button, type, shows } = await newPage(browser());
    await page.goto(`${link}?kiosk`);
    const startOver = async () => {
      await button('Start over').click();
      await button('End and start over').click();
    };
    const leavings = [startOver, () => server.node.sessions.stop(ids())];
    for (const leave of leavings) {
      await shows('Welcome.');
      const [id] = ids();
      await type('My name is Secret');
      await page.getByRole('log').getByText('Noted.').waitFor();
      await page.getByRole('textbox').fill('Secret draft');
      expect(await logOf(id)).not.toEqual([]);

      await leave();
      await page.getByRole('list', { name: 'Suggestions' }).waitFor();
      expect(await page.content()).not.toMatch(/Secret|Noted/);
      expect(await page.getByRole('textbox').inputValue()).toBe('');
      expect(await page.evaluate('[sessionStorage.length, localStorage.length, document.cookie]')).toEqual([
        0,
        0,
        '',
      ]);
      await eventually(async () => expect(await logOf(id)).toEqual([]));
    }
  });
});
