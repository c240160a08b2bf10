import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { packageFile } from '../../src/base/package.ts';
import { folderOf, pdf } from '../retrieval/support.ts';
import { launchBrowser } from '../support/browser.ts';
import { eventually } from '../support/eventually.ts';
import { testServer } from '../support/host.ts';
import { commandEntry, MODERN, officialServer } from '../support/mcp.ts';
import { call, scriptedModel } from '../support/scripted.ts';
import { openPage } from '../web/open-page.ts';

const KEY = 'key-0123456789';

vi.setConfig({ testTimeout: 90_000 });

let browser: Browser;
beforeAll(async () => {
  browser = await launchBrowser(['--enable-unsafe-swiftshader']);
});
afterAll(() => browser.close());

const official = (name: string, ...args: string[]) =>
  commandEntry(process.execPath, [officialServer(name), '--stdio', ...args], { name: 'official' });
const own = (csp = {}, settings = {}) =>
  commandEntry(process.execPath, [packageFile('test/apps/app-server.js'), JSON.stringify(csp)], {
    name: 'own',
    env: { API_KEY: KEY },
    ...settings,
  });

/** The model makes the call that the user types as JSON, and otherwise says "Done.". */
async function serve(...servers: any[]) {
  const model = scriptedModel(({ messages }) => {
    const { role, text } = messages.at(-1);
    return role === 'user' && text.startsWith('[') ? call(...(JSON.parse(text) as [string])) : 'Done.';
  });
  const served = await testServer({ model, agent: { servers, webhooks: [] } });
  await served.conversation.ready();
  const history = () => model.prompts.at(-1).messages;
  return {
    ...served,
    model,
    history,
    notes: () => history().flatMap(({ role, text }: any) => (role === 'note' ? text : [])),
    offered: async () => (await served.conversation.ready()).tools.map(({ name }) => name),
  };
}

async function appIn(page: Page) {
  await page.locator('.app[data-state="ready"]').waitFor();
  const frame = page.frames().find((frame) => frame.url() === 'about:srcdoc')!;
  return {
    frame,
    ask: (method: string, params: unknown) =>
      frame.evaluate<any>(`ask(${JSON.stringify(method)}, ${JSON.stringify(params)})`),
    heard: (method: string) =>
      frame.evaluate<any[]>(
        `heard.filter((m) => m.method === 'ui/notifications/${method}').map((m) => m.params)`,
      ),
  };
}

/** A site on loopback that records what it is asked for. */
async function site() {
  const asked: { url?: string; referer?: string }[] = [];
  const server = createServer(({ url, headers: { referer } }, response) => {
    asked.push({ url, referer });
    response.writeHead(200, { 'Access-Control-Allow-Origin': '*' }).end('Hello');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { asked, origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

it('shows the official budget allocator, whose sliders the model can read and move', async () => {
  const { url, history, offered } = await serve(official('budget-allocator'));
  const { page, type, button } = await openPage(browser, url);
  await type('["official/get-budget-data"]');
  const slider = (await appIn(page)).frame.getByRole('slider').first();
  await slider.fill('41');
  await eventually(async () => expect(await offered()).toContain('official/get-allocations'));

  await type('["official/get-allocations"]');
  await eventually(() => expect(history().at(-1).results[0].text).toContain('"percent": 41'));
  await type('["official/set-allocation", {"categoryId": "marketing", "percent": 12}]');
  await eventually(async () => expect(await slider.inputValue()).toBe('12'));

  await button('Close the result').first().click();
  await eventually(async () => expect(await offered()).toEqual(['official/get-budget-data']));
});

it('relays the calls and messages of the official basic app, and reopens it after a reload', async () => {
  const { url, history, notes } = await serve(official('basic-vanillajs'));
  const { page, type } = await openPage(browser, url);
  await type('["official/get-time"]');
  const { frame } = await appIn(page);
  const time = () => frame.locator('#server-time').innerText();
  await eventually(async () => expect(await time()).toMatch(/^\d{4}-/));
  const first = await time();
  await frame.getByRole('button', { name: 'Get Server Time' }).click();
  await eventually(async () => expect((await time()) > first).toBe(true));

  await frame.getByRole('button', { name: 'Send Message' }).click();
  await eventually(() => expect(notes()).toEqual([expect.stringContaining('"This is message text."')]));
  expect(JSON.stringify(history())).toContain('app is opening');
  expect(JSON.stringify(history())).not.toContain(await time());

  await page.reload();
  await (await appIn(page)).frame.getByText(first).waitFor();
});

it('shows a PDF in the official viewer, which fills the screen, downloads, and reopens at its page', async () => {
  const bytes = pdf(['Welcome aboard.', 'Descale the kettle.']);
  const file = join(folderOf({ 'manual.pdf': bytes }), 'manual.pdf');
  const { url, notes } = await serve(official('pdf', file));
  const { page, type, button } = await openPage(browser, url);
  // The viewer declares a public host for its fonts, and does without them.
  await page.context().route('https://**', (route) => route.abort());
  await type(JSON.stringify(['official/display_pdf', { url: file }]));
  const { frame } = await appIn(page);
  await frame.getByText('Welcome aboard.').waitFor();
  await frame.locator('#next-btn').click();
  await frame.getByText('Descale the kettle.').waitFor();

  await frame.locator('#fullscreen-btn').click();
  await eventually(async () => expect((await page.locator('.app iframe').boundingBox())?.width).toBe(1280));
  const downloading = page.waitForEvent('download');
  await frame.locator('#download-btn').click();
  expect(readFileSync(await (await downloading).path(), 'latin1')).toMatch(/^%PDF/);
  await button('Leave full screen').click();

  await type('What is on this page?');
  await eventually(() => expect(notes().join()).toContain('Descale the kettle.'));
  await page.reload();
  await (await appIn(page)).frame.getByText('Descale the kettle.').waitFor();
  expect(await page.getByRole('log').innerText()).not.toContain('poll_pdf_commands');
});

it('runs a scene in the official three.js app', async () => {
  const { url } = await serve(official('threejs'));
  const { page, type } = await openPage(browser, url);
  const code = `const renderer = new THREE.WebGLRenderer({ canvas });
    renderer.setClearColor(0xff0000);
    renderer.render(new THREE.Scene(), new THREE.Camera());
    const [gl, pixel] = [renderer.getContext(), new Uint8Array(4)];
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
    canvas.dataset.pixel = pixel;`;
  await type(JSON.stringify(['official/show_threejs_scene', { code }]));
  await (await appIn(page)).frame.locator('canvas[data-pixel="255,0,0,255"]').waitFor();
});

it('gives an app back what it saved, and lets it download or fill the screen only at a click', async () => {
  const { url, history } = await serve(own({}, { approval: 'always' }));
  const { page, type } = await openPage(browser, url);
  await type('["own/probe"]');
  const allow = page.getByRole('button', { name: /^Allow/ });
  await allow.click();
  const awkward = '</script>"\u2028%';
  const before = await appIn(page);
  await before.frame.evaluate((text) => void (localStorage.note = text), awkward);
  expect(await before.ask('ui/set-view-state', { state: { tab: 'Private' } })).toEqual({});

  await page.reload();
  const { frame, ask } = await appIn(page);
  const kept = await frame.evaluate(`[heard[0].result.hostContext.viewState, localStorage.getItem('note')]`);
  expect(kept).toEqual([{ tab: 'Private' }, awkward]);
  const contents = [{ type: 'resource', resource: { uri: 'file:///My%20100%.csv', text: 'a,b' } }];
  expect(await ask('ui/download-file', { contents })).toEqual({ isError: true });
  expect(await ask('ui/request-display-mode', { mode: 'fullscreen' })).toEqual({ mode: 'inline' });

  await frame.getByRole('button').click();
  expect(await ask('ui/request-display-mode', { mode: 'fullscreen' })).toEqual({ mode: 'fullscreen' });
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    ask('ui/download-file', { contents }),
  ]);
  expect([download.suggestedFilename(), readFileSync(await download.path(), 'utf8')]).toEqual([
    'My 100%.csv',
    'a,b',
  ]);
  // A question is never left behind the app.
  const refreshed = ask('tools/call', { name: 'refresh' });
  await allow.click();
  await refreshed;
  await type('Hello');
  await eventually(() => expect(history().at(-1).text).toBe('Hello'));
  expect(JSON.stringify(history())).not.toContain('Private');
});

it('gives an app its call, the theme and its size, takes its state, and tells it of the end', async () => {
  const { url, notes } = await serve(own());
  const { page, type, button } = await openPage(browser, url);
  await type('["own/probe", {"n": 3}]');
  const { frame, heard, ask } = await appIn(page);
  await eventually(async () =>
    expect(await heard('tool-result')).toEqual([
      {
        content: [{ type: 'text', text: 'Ran probe.' }],
        structuredContent: { rows: [1, 2] },
        _meta: { key: '[hidden]' },
      },
    ]),
  );
  expect(await heard('tool-input')).toEqual([{ arguments: { n: 3 } }]);
  expect((await ask('resources/read', { uri: 'data://key' })).contents[0].text).toBe('The key is [hidden].');

  await page.emulateMedia({ colorScheme: 'dark' });
  await page.setViewportSize({ width: 400, height: 800 });
  await eventually(async () => {
    const context = Object.assign({}, ...(await heard('host-context-changed')));
    expect(context.theme).toBe('dark');
    expect(context.containerDimensions.width).toBeLessThan(400);
  });
  await frame.evaluate("send({ method: 'ui/notifications/size-changed', params: { height: 123 } })");
  await eventually(async () => expect((await page.locator('.app iframe').boundingBox())?.height).toBe(123));

  await frame.getByRole('slider').fill('7');
  await eventually(() => frame.evaluate('heard.at(-1).result.toString()'));
  await type('Is that better?');
  await eventually(() => expect(notes()).toEqual([expect.stringContaining('{\\"level\\":7}')]));

  await button('Close the result').first().click();
  await eventually(() => expect(page.frames()).toHaveLength(1));
  await eventually(async () => {
    await type('And now?');
    expect(notes().at(-1)).toContain('torn down');
  });
});

it('keeps an app open while other results arrive, and tells the model when its work is lost', async () => {
  const shop = commandEntry(process.execPath, [MODERN], { name: 'shop' });
  const { url, notes } = await serve(own(), shop);
  const { page, type, button, shows } = await openPage(browser, url, { reducedMotion: 'reduce' });
  const told = async (words: string) => {
    const before = notes().length;
    await type('And now?');
    await eventually(() => expect(notes().slice(before)).toContainEqual(expect.stringContaining(words)));
  };
  await button('Mute').click();
  await type('["own/probe"]');
  const slider = (await appIn(page)).frame.getByRole('slider');
  await slider.fill('7');
  const message = JSON.stringify({ operation: 'display_text', message: 'Noon to 11' });
  await type(JSON.stringify(['shop/echo', { message }]));
  await page.locator('.result').getByText('Noon to 11').waitFor();
  expect([await slider.inputValue(), await page.locator('.app').isVisible()]).toEqual(['7', true]);

  await page.setViewportSize({ width: 390, height: 664 });
  await button('Back to Probe').click();
  await page.locator('.app').waitFor();
  expect(await slider.inputValue()).toBe('7');

  await page.reload();
  await page.locator('.app[data-state="ready"]').waitFor({ state: 'attached' });
  await told('has been opened afresh');
  await button('Back to Probe').click();
  const closed = page.waitForResponse((response) =>
    /"isOpen":false/.test(response.request().postData() ?? ''),
  );
  await button('Close the result').click();
  await closed;
  await page.reload();
  await shows('Show again');
  expect(page.frames()).toHaveLength(1);
  await told('has been closed');
});

it('keeps an app from the link, the page and every address that it has not declared', async () => {
  const [declared, undeclared] = await Promise.all([site(), site()]);
  const connectDomains = [declared.origin, `https://a.example; connect-src ${undeclared.origin}`, '*'];
  const { url, server, notes } = await serve(own({ connectDomains }));
  // Not openPage, since this test breaks the app's policy on purpose.
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  await page.goto(url);
  await page.getByRole('textbox', { name: 'Message' }).fill('["own/probe"]');
  await page.locator('.figure[data-ready="true"]').waitFor();
  await page.keyboard.press('Enter');
  const { frame, ask } = await appIn(page);
  await page.getByText(`This app can reach ${new URL(declared.origin).host}.`).waitFor();

  const fetched = (address: string) =>
    frame.evaluate(`fetch('${address}', { mode: 'no-cors' }).then(() => true, () => false)`);
  expect(await fetched(declared.origin)).toBe(true);
  expect(await fetched(undeclared.origin)).toBe(false);
  expect(await fetched(`${server.url}/healthz`)).toBe(false);
  const inWorker = `fetch('${undeclared.origin}').then(() => true, () => false).then(postMessage)`;
  for (const kind of ['blob', 'data']) {
    const reached = frame.evaluate(
      ([kind, code]) => {
        const url = kind === 'blob' ? URL.createObjectURL(new Blob([code])) : `data:text/javascript,${code}`;
        return new Promise((resolve) => (new Worker(url).onmessage = ({ data }) => resolve(data)));
      },
      [kind, inWorker],
    );
    expect(await reached).toBe(false);
  }
  expect(await frame.evaluate('origin')).toBe('null');
  expect(await frame.parentFrame()!.evaluate('origin')).toBe('null');
  const stored =
    "localStorage.setItem('n', 1), [localStorage.getItem('n'), localStorage.length, sessionStorage.getItem('n')]";
  expect(await frame.evaluate(stored)).toEqual(['1', 1, null]);
  expect(await frame.evaluate('[document.compatMode, document.title]')).toEqual(['CSS1Compat', 'Probe']);
  await expect(frame.evaluate('top.location.href')).rejects.toThrow('SecurityError');

  await ask('resources/read', { uri: 'data://missing' });
  const known = await frame.evaluate('JSON.stringify([heard, document.referrer, document.baseURI])');
  expect(known).not.toContain(url.split('/').at(-1));

  const message = () => ask('ui/message', { role: 'user', content: [{ type: 'text', text: 'Hello' }] });
  for (const answer of [{}, {}, {}, { isError: true }]) expect(await message()).toEqual(answer);
  await eventually(() => expect(notes().join()).toContain('part of it may be missing'));
  expect(await ask('ui/open-link', { url: undeclared.origin })).toEqual({ isError: true });
  await frame.getByRole('button').click();
  for (const refused of ['javascript:void 0', 'data:text/html,hi']) {
    expect(await ask('ui/open-link', { url: refused })).toEqual({ isError: true });
  }
  expect(await ask('ui/open-link', { url: `${declared.origin}/opened` })).toEqual({});
  await eventually(() => expect(declared.asked).toContainEqual({ url: '/opened', referer: undefined }));

  const blocked = page.waitForEvent('console', (message) => message.text().includes('frame-src'));
  await frame.evaluate(`void setTimeout(() => (location.href = '${undeclared.origin}'))`);
  await blocked;
  expect(undeclared.asked).toEqual([]);
});

it("asks the person about an app's call, and keeps the app meanwhile", async () => {
  const { url } = await serve(own({}, { approval: 'always' }));
  const { page, type } = await openPage(browser, url);
  await type('["own/probe"]');
  const allow = page.getByRole('button', { name: /^Allow/ });
  await allow.click();
  const { ask } = await appIn(page);
  const result = ask('tools/call', { name: 'refresh' });
  await allow.click();
  expect((await result).content).toEqual([{ type: 'text', text: 'Ran refresh.' }]);
  await page.locator('.app iframe').waitFor();
  expect((await ask('tools/call', { name: 'private' })).isError).toBe(true);
});

it.for(['mute', 'plain'])('shows the text in place of the %s app, and tells the model', async (tool) => {
  const { url, notes } = await serve(own());
  const { page, type, shows } = await openPage(browser, url);
  await page.clock.install();
  await type(`["own/${tool}"]`);
  if (tool === 'mute') {
    await page.locator('.app iframe').waitFor();
    await page.clock.fastForward(15_000);
  }
  await shows('The app did not load.');
  await shows(`Ran ${tool}.`);
  await eventually(() => expect(notes()).toEqual([expect.stringContaining('did not load')]));
  expect(page.frames()).toHaveLength(1);
});
