import { describe, expect, it } from 'vitest';
import { present } from '../../src/tools/presentation.ts';
import { eventually } from '../support/eventually.ts';
import { stdioMock } from '../support/mcp.ts';
import { call, scriptedHearing } from '../support/scripted.ts';
import { expectAccessible, newPage, openPage } from './open-page.ts';
import {
  DARK_PHONE,
  otherSite,
  returning,
  sharedBrowser,
  warble,
  withoutTools,
  withTools,
} from './support.ts';

const browser = sharedBrowser();

describe('text', () => {
  it('is drawn from Markdown, in which HTML stays text and only web links are links', async () => {
    const html = '<img src=x onerror="alert(1)">';
    const message = `# Tides\n\n**High** ${html} &amp; [run](javascript:alert(1)) ![map](https://example.com/a.png)\n\n- one\n- two\n\n| Day | m |\n|-|-:|\n| Sat | 4.2 |`;
    const displays = [
      { operation: 'display_text', title: '<b>Title</b>', message },
      { operation: 'display_text', message: `${'>'.repeat(9000)} deep ${'*a'.repeat(5000)}` },
    ];
    const { url } = await withTools([returning(displays), 'There.']);
    const { page, type, shows } = await openPage(browser(), url, DARK_PHONE);
    await type('Show me');
    await shows(`${html} & run`);
    await shows('<b>Title</b>');
    await shows(' deep *a');
    const card = page.locator('.result');
    expect(await card.locator('strong, li, td').allInnerTexts()).toEqual([
      'High',
      'one',
      'two',
      'Sat',
      '4.2',
    ]);
    expect(await card.locator('img').count()).toBe(0);
    expect(await card.getByRole('link').evaluateAll((all) => all.map((a: any) => [a.href, a.rel]))).toEqual([
      ['https://example.com/a.png', 'noopener noreferrer'],
    ]);
    await expectAccessible(page);
  });

  it('offers the links that the voice left out, also after a reload', async () => {
    const { url } = await withoutTools(['See **[the timetable](https://example.com/times)**.']);
    const { page, type } = await openPage(browser(), url);
    await type('When?');
    const link = page.getByRole('group', { name: 'Caption' }).getByRole('link', { name: 'the timetable' });
    await link.waitFor();
    await page.reload();
    expect(await link.getAttribute('href')).toBe('https://example.com/times');
    await expectAccessible(page);
  });
});

describe('structured results', () => {
  const shown = (structured: unknown, ok = true) => present({ ok, content: [], structured } as any, true);

  it('are laid out as facts and tables', async () => {
    const structuredContent = {
      harbour: { name: 'St Ives', isOpen: true },
      tides: [
        { time: '06:10', height_m: 0.8 },
        { time: '12:25', height_m: 5.9 },
      ],
    };
    const tides = call('mock/raw', { result: { content: [], structuredContent } });
    const { url } = await withoutTools([tides, 'There.'], { agent: { servers: [stdioMock().entry] } });
    const { page, type } = await openPage(browser(), url);
    await type('Tides?');
    await page.getByRole('table', { name: 'Tides' }).waitFor();
    expect(await page.locator('dt, dd').allInnerTexts()).toEqual([
      'Harbour name',
      'St Ives',
      'Harbour is open',
      'Yes',
    ]);
    expect(await page.locator('th, td').allInnerTexts()).toEqual([
      'Time',
      'Height m',
      '06:10',
      '0.8',
      '12:25',
      '5.9',
    ]);
    await expectAccessible(page);
  });

  it('are bounded on the screen, and whole for the model', () => {
    const row = Object.fromEntries(Array.from({ length: 30 }, (_, i) => [`c${i}`, 'x'.repeat(300)]));
    const rows = new Array(200).fill(row);
    const { displays, text }: any = shown(rows);
    const [table] = displays[0].tables;
    expect([table.rows.length, table.columns.length, table.rows[0][0].length, table.total]).toEqual([
      50, 10, 200, 200,
    ]);
    expect(JSON.parse(text)).toEqual(rows);
  });

  it('make no card of a lone value or of a failure', () => {
    expect(shown({ result: 'Done' }).displays).toEqual([]);
    expect(shown({ code: 1, reason: 'No' }, false).displays).toEqual([]);
  });

  it('pass an unknown operation on, and do not tell the model that it was shown', () => {
    const operation = { operation: 'add_to_basket', sku: 'A1' };
    expect(shown(operation)).toMatchObject({
      displays: [{ operation: 'custom', name: 'add_to_basket', data: { sku: 'A1' } }],
      text: JSON.stringify(operation),
    });
    for (const refused of [
      { ...operation, sku: 'x'.repeat(20_000) },
      { operation: 'show_app' },
      { operation: 'custom', name: 'a', data: {} },
    ]) {
      expect(shown(refused).displays.filter(({ operation }) => operation !== 'show_data')).toEqual([]);
    }
  });
});

describe('media', () => {
  it('that does not load is told to the visitor and to the model', async () => {
    const { origin } = await otherSite();
    const video = returning({ operation: 'show_video', video_url: `${origin}/gone.mp4` });
    const { url, model } = await withTools([video, 'Here.', 'Sorry.']);
    const { page, type, shows } = await openPage(browser(), url);
    await type('Video');
    await shows(/This did not load/);
    await eventually(() => expect(JSON.stringify(model.prompts.at(-1).messages)).toContain('did not load'));
    await expectAccessible(page);
  });

  it('never sounds over the presenter, and is never sent as the visitor’s speech', async () => {
    const site = await otherSite();
    site.files['/song.wav'] = warble(60);
    const song = returning({ operation: 'play_audio', audio_url: `${site.origin}/song.wav` });
    const { url, conversation } = await withTools([song, 'Here is the song.'], {
      hearing: scriptedHearing(() => 'A song'),
    });
    const { page, sent, button, shows } = await openPage(browser(), url);
    const audio = () =>
      page.locator('audio').evaluate(({ paused, currentTime }: any) => ({ paused, currentTime }));
    const frames = () => sent.filter(({ type }) => type === 'frame').length;
    await page.evaluate(`{
      const mark = () => (window.overlap ||= document.querySelector('audio')?.paused === false && document.querySelector('.badge').innerText === 'Speaking');
      addEventListener('timeupdate', mark, true);
    }`);
    await button('Talk').click();
    await shows('Not listening while this plays');
    await eventually(() => expect(sent).toContainEqual({ type: 'microphone_off', cut: true }));
    const before = frames();
    await eventually(async () => expect((await audio()).currentTime).toBeGreaterThan(1));
    expect(frames()).toBe(before);

    conversation.say('Mind the step as you go out.');
    await eventually(async () => expect((await audio()).paused).toBe(true));
    await eventually(async () => expect((await audio()).paused).toBe(false));
    expect(await page.evaluate('window.overlap')).toBe(false);

    await button('Talk').click();
    await page.getByText('Listening', { exact: true }).waitFor();
    expect((await audio()).paused).toBe(true);
  });
});

it('shows live progress', async () => {
  const { url } = await withTools([call('shop/hang')]);
  const { page, type, shows } = await newPage(browser());
  await page.routeWebSocket(/socket/, (near) =>
    near.connectToServer().onMessage((message) => {
      near.send(message);
      const { type, call } = typeof message === 'string' ? JSON.parse(message) : ({} as any);
      if (type === 'tool_call')
        near.send(JSON.stringify({ type: 'progress', call, progress: 1, total: 4, message: 'Packing' }));
    }),
  );
  await page.goto(url);
  await type('Wait');
  await shows('Packing');
  await shows('25%');
  await expectAccessible(page);
});

it('a running tool can be cancelled', async () => {
  const { url } = await withTools([call('shop/hang')]);
  const { page, button, type } = await openPage(browser(), url);
  await type('Wait');
  await button('Cancel shop/hang').click();
  await button('Cancel shop/hang').waitFor({ state: 'detached' });
  await page
    .getByRole('log')
    .getByText(/was cancelled/)
    .first()
    .waitFor();
});

it('shows a reply’s sources and steps, and says when an app is the one asking', async () => {
  const { url } = await withoutTools([]);
  const { page, shows } = await newPage(browser());
  const step = (call: string, code: string, outcome: object) => [
    { type: 'tool_call', call, tool: 'run_code', arguments: { code } },
    { type: 'tool_result', call, tool: 'run_code', ms: 1, displays: [], ...outcome },
  ];
  const question = {
    kind: 'approval',
    tool: 'shop/buy',
    arguments: {},
    readOnly: false,
    choices: ['once', 'deny'],
  };
  const log = [
    { type: 'user', text: 'When do you open?' },
    ...step('a', 'prnt(9)', { ok: false, error: 'prnt is not defined' }),
    ...step('b', 'print(9)', { ok: true, printed: 'nine' }),
    { type: 'text', reply: 1, text: 'At nine.' },
    {
      type: 'annotation',
      reply: 1,
      unverified: true,
      sources: [{ document: 'hours.md', place: 'Summer', excerpt: 'Open 9 to 5.' }],
    },
    { type: 'tool_call', call: 'c', tool: 'shop/buy', arguments: {}, app: 'z' },
    { type: 'question', id: 'q', call: 'c', question },
  ];
  await page.routeWebSocket(/socket/, (near) =>
    near.connectToServer().onMessage((message) => {
      near.send(message);
      if (!message.includes('"hello"')) return;
      for (const [index, event] of log.entries()) near.send(JSON.stringify({ seq: 100 + index, ...event }));
    }),
  );
  await page.goto(url);
  await shows(/Allow the app on the screen to use/);
  await shows('Unverified');
  await page.getByRole('log').getByText('hours.md, Summer').click();
  await shows('Open 9 to 5.');
  await page.getByText('Working it out').click();
  expect(await page.locator('.entry-steps .text').allInnerTexts()).toEqual([
    'prnt(9)',
    'prnt is not defined',
    'print(9)',
    'nine',
  ]);
  await expectAccessible(page);
});
