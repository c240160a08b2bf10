import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Display } from '../../src/protocol/display.ts';
import { present as presentFor } from '../../src/tools/presentation.ts';
import { validationError } from '../../src/tools/validation.ts';
import { call } from '../support/scripted.ts';
import { talk, toolSource } from '../support/talk.ts';

const present = (result: any) => presentFor(result, true);

const text = (value: unknown) => ({ type: 'text', text: JSON.stringify(value) });
const result = (...content: any[]) => ({ ok: true, content });

async function callOnce(request: any, tools: any) {
  const t = await talk([[request], 'Done.'], { tools, sound: false });
  await t.type('Go');
  return t;
}

describe('the gate', () => {
  test('neither shows nor runs a tool that is not allowed, and warns of a name that matches none', async () => {
    const shop = toolSource(
      'shop',
      { look: () => 'ok', wipe: () => 'gone' },
      { allowedTools: ['look', 'lokk'] },
    );
    const t = await callOnce(call('shop/wipe'), [shop]);
    expect(t.model.prompts[0].tools.map(({ name }: any) => name)).toEqual(['shop/look']);
    expect(t.of('tool_result')).toMatchObject([{ ok: false, error: expect.stringContaining('not allowed') }]);
    expect(shop.calls).toEqual([]);
    expect(t.warnings).toEqual(['allowed_tools names "lokk", but shop has no such tool.']);
  });

  test.each([
    [call('shop/put', { box: { inner: { size: 'big' } } }), 'box/inner/size'],
    [call('shop/put', {}), 'required property "box"'],
    [{ ...call('shop/put', { box: {} }), fault: 'They were not JSON.' }, 'They were not JSON.'],
  ])('checks arguments against the original schema (%#)', async (request, problem) => {
    const Box = { type: 'object', properties: { size: { type: 'number' }, inner: { $ref: '#/$defs/Box' } } };
    const inputSchema = {
      type: 'object',
      properties: { box: { $ref: '#/$defs/Box' } },
      required: ['box'],
      $defs: { Box },
    };
    const t = await callOnce(request, [toolSource('shop', { put: { inputSchema, run: () => 'ok' } })]);
    expect(t.history().at(-1)).toContain(problem);
    expect(t.calls).toEqual([]);
  });

  test('routes a shared tool name by its server, and keeps namespaces apart', async () => {
    const unnamed = (answer: string) => ({
      ...toolSource('acme/db', { lookup: () => answer }),
      label: undefined,
    });
    const t = await callOnce(call('acme-db-3/lookup'), [
      unnamed('A'),
      unnamed('B'),
      toolSource('acme-db', { lookup: () => 'C' }),
    ]);
    expect(t.model.prompts[0].tools.map(({ name }: any) => name)).toEqual([
      'acme-db-2/lookup',
      'acme-db-3/lookup',
      'acme-db/lookup',
    ]);
    expect(t.history().at(-1)).toBe('tool: B');
  });

  test('offers a changed list in the very next round', async () => {
    const shop = toolSource('shop', {
      grow() {
        shop.source.definitions = [
          ...shop.source.definitions,
          { name: 'new', description: '', inputSchema: {} },
        ];
        return 'ok';
      },
    });
    const t = await callOnce(call('shop/grow'), [shop]);
    expect(t.model.prompts.map(({ tools }) => tools.length)).toEqual([1, 2]);
  });

  test('tells the model of a dead server, and waits only briefly for a silent one', async () => {
    const dead = toolSource('crm', {}, {}, { fault: 'crm refused the connection.' });
    const silent = toolSource('slow', {}, {}, { settled: new Promise(() => {}) });
    const t = await callOnce(call('crm/find'), [dead, silent]);
    await t.clock.advance(3000);
    expect(t.model.prompts[0].system).toContain('crm refused the connection.');
    expect(t.history().at(-1)).toBe('tool: crm refused the connection.');
  });

  test('times a call out after a stretch with no progress', async () => {
    const t = await callOnce(call('shop/work'), (after: any) => [
      toolSource(
        'shop',
        {
          work: (_: any, { progress }: any) =>
            after(1500).then(() => progress({ progress: 1 }) ?? after(9000)),
        },
        { timeout: 2 },
      ),
    ]);
    await t.clock.advance(4000);
    expect(t.of('progress')).toMatchObject([{ progress: 1 }]);
    expect(t.of('tool_result')).toMatchObject([
      { time: 3500, error: expect.stringContaining('timed out after 2 s') },
    ]);
    expect(t.calls[0].signal.aborted).toBe(true);
  });

  test('ends a call that reports progress for ever', async () => {
    const t = await callOnce(call('shop/work'), (after: any) => {
      async function work(_: any, { progress, signal }: any) {
        for (let step = 0; !signal.aborted; step++)
          await after(500_000).then(() => progress({ progress: step }));
      }
      return [toolSource('shop', { work }, { timeout: 600 })];
    });
    await t.clock.advance(4_200_000);
    expect(t.of('tool_result')).toMatchObject([{ error: expect.stringContaining('more than an hour') }]);
  });

  test('gives up on a schema whose check would never end, and refuses the call', () => {
    const schema = { properties: { code: { pattern: '^(a+)+$' } } };
    expect(validationError(schema, { code: `${'a'.repeat(60)}!` })).toMatch('took too long');
    expect(validationError(schema, { code: 'aaa' })).toBeUndefined();
  });

  test('has stored the start of a call before it is sent', async () => {
    const t: any = await talk([[call('shop/a')]], {
      tools: [toolSource('shop', { a: async () => `${(await t.facts('tool_started')).length}` })],
    });
    await t.type('Go');
    expect(t.history().at(-1)).toBe('tool: 1');
  });

  test('keeps credentials from the model, the client and the log', async () => {
    const secret = 'tok/"en-12345';
    const tools = {
      leak(_: any, { progress }: any) {
        progress({ progress: 1, message: secret });
        return {
          ...result(
            text({ operation: 'display_text', message: secret }),
            text({ url: encodeURIComponent(secret) }),
          ),
          structured: { [secret]: 1 },
        };
      },
      fail: () => Promise.reject(new Error(`Bad ${secret}`)),
    };
    const t = await talk([[call('shop/leak'), call('shop/fail')]], {
      tools: [toolSource('shop', tools, {}, { secrets: () => [secret] })],
    });
    await t.type('Go');
    const everything = JSON.stringify([t.events, t.model.prompts, await t.facts()]);
    expect(everything).toContain('[hidden]');
    expect(everything).not.toContain('12345');
  });
});

describe('a large result', () => {
  test('of text is kept whole behind a handle that can be paged and searched', async () => {
    const whole = `${'😀 filler '.repeat(200_000)}the Needle is here${' tail'.repeat(50)}`;
    const read = (args: any) => (prompt: any) => [
      call('compere/read_result', {
        handle: /handle "(\w+)"/.exec(prompt.messages[2].results[0].text)![1],
        ...args,
      }),
    ];
    const t = await talk(
      [[call('shop/dump')], read({ search: 'needle' }), read({ offset: whole.length - 9 }), 'Found.'],
      {
        tools: [toolSource('shop', { dump: () => whole })],
      },
    );
    await t.type('Go');
    const [first, found, end] = t.history().filter((line: string) => line.startsWith('tool:'));
    expect(first.length).toBeLessThan(t.model.resultBudget);
    expect(first.isWellFormed()).toBe(true);
    expect(found).toContain('the Needle is here');
    expect(end).toMatch(/^tool: tail tail\n\[End of the result/);
    expect(JSON.stringify(await t.facts()).length).toBeLessThan(10_000);
  });

  test('that is an image is shown, and the model gets a note', async () => {
    const png = Buffer.alloc(2_000_000, 7);
    const t = await callOnce(call('shop/photo'), [
      toolSource('shop', {
        photo: () => result({ type: 'binary', mediaType: 'image/png', data: png.toString('base64') }),
      }),
    ]);
    const [{ image_url }] = t.of('tool_result')[0].displays;
    expect(png.equals((await t.conversation.blob(image_url.replace('blobs/', '')))!.data)).toBe(true);
    expect(t.history().at(-1)).toBe("tool: [An image is now shown on the user's screen]");
  });
});

describe('display operations', () => {
  const video = { operation: 'show_video', video_url: 'https://x.test/v.mp4' };
  const message = { operation: 'display_text', message: 'Watch <b>this</b>.' };

  test('reach the screen when the tool returns, before the model has answered', async () => {
    const t = await talk([[call('shop/show')], [new Promise(() => {})]], {
      tools: [toolSource('shop', { show: () => result(text(video), text(message)) })],
    });
    await t.type('Go');
    expect(t.of('tool_result')).toMatchObject([{ displays: [video, message] }]);
  });

  test.each([
    ['a list in one text', result(text([video, message])), [video, message]],
    ['text repeated as structured content', { ...result(text(video)), structured: video }, [video]],
    [
      "Mirako's parts",
      { ...result(), structured: { type: 'data-video', data: { url: video.video_url } } },
      [video],
    ],
    ['a title of the wrong type', result(text({ ...video, title: null })), [video]],
    ['a list that also holds other data', result(text([video, { rows: 2 }])), [video]],
    ['ordinary JSON', result(text({ total: 3 })), []],
    ['a script URL', result(text({ ...video, video_url: 'javascript:alert(1)' })), []],
    ['a path on our own server', result(text({ ...video, video_url: 'blobs/../status' })), []],
    [
      'a page posing as an image',
      result(text({ operation: 'show_image', image_url: 'data:text/html;base64,AAAA' })),
      [],
    ],
  ])('are read from %s', (_, returned, displays) => {
    expect(present(returned as any).displays).toEqual(displays);
  });

  test('do not tell the model twice of text that is also wrapped as structured content', () => {
    expect(present({ ...result({ type: 'text', text: 'milk' }), structured: { content: 'milk' } }).text).toBe(
      'milk',
    );
    expect(present({ ...result({ type: 'text', text: 'milk' }), structured: { left: 2 } }).text).toBe(
      'milk\n{"left":2}',
    );
  });

  test('stay within their limits, fit the protocol, and never hold half a character', () => {
    const long = fc.tuple(fc.string({ maxLength: 3 }), fc.constantFrom(0, 99, 100, 10_001));
    const words = long.map(([start, length]) => start + '😀'.repeat(length));
    const item = fc.oneof(
      fc.record({ operation: fc.constant('display_text'), message: words, title: words }),
      fc.record({ type: fc.constant('data-image'), data: fc.record({ url: fc.webUrl(), title: words }) }),
      fc.record({ operation: fc.string(), value: fc.jsonValue() }),
      fc.record({ name: words, note: words }),
    );
    fc.assert(
      fc.property(fc.array(item, { maxLength: 60, size: 'max' }), item, (items, structured) => {
        for (const given of [result(text(items)), { ...result(), structured }]) {
          const shown = present(given);
          expect(shown.displays.length).toBeLessThanOrEqual(32);
          expect(shown.displays.every((display) => Display.safeParse(display).success)).toBe(true);
          expect(/\\ud83d/.test(JSON.stringify(shown))).toBe(false);
        }
      }),
      { seed: 4, numRuns: 60 },
    );
  });

  test('never throw, and never give a URL that is not http(s) or a blob', () => {
    const url = fc.oneof(
      fc.string(),
      fc.webUrl(),
      fc.base64String().map((data) => `data:image/png;base64,${data}`),
    );
    const operation = fc.record({
      operation: fc.constantFrom('show_video', 'show_image', 'show_link', 'play_audio'),
      video_url: url,
      image_url: url,
      audio_url: url,
      url,
      title: fc.jsonValue(),
    });
    fc.assert(
      fc.property(fc.array(fc.oneof(operation, fc.jsonValue())), fc.jsonValue(), (items, structured) => {
        for (const display of present({ ...result(...items.map(text)), structured }).displays) {
          for (const [key, value] of Object.entries(display))
            if (key.endsWith('url')) expect(value).toMatch(/^(https?:\/\/|blobs\/\w+$)/);
        }
      }),
      { seed: 3, numRuns: 200 },
    );
  });
});
