import type { ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { obedientModel } from '../support/model-server.ts';
import { serveWebhook } from '../support/webhook.ts';
import { fileOf, runCapped } from './support.ts';

/** A server on loopback whose every answer goes on for as long as it is read. */
async function endless(type: string, piece: (at: number) => string, status = 200) {
  function* pieces() {
    for (let at = 0; ; at++) yield piece(at);
  }
  const answer = (response: ServerResponse) =>
    Readable.from(pieces()).pipe(response.writeHead(status, { 'content-type': type }));
  return (await serveWebhook(answer)).url;
}

const FILLER = 'a'.repeat(65_536);
const STREAM = 'text/event-stream';

describe('a model that never stops sending', () => {
  const event = (delta: object) => `data: ${JSON.stringify({ choices: [{ delta }] })}\n\n`;
  const call = (index: number, text: string) =>
    event({ tool_calls: [{ index, id: `c${index}`, function: { name: 'f', arguments: text } }] });

  test.each<[string, (at: number) => string, number?]>([
    ['words', () => event({ content: 'And so on and on. '.repeat(50) })],
    ['reasoning', () => event({ reasoning_content: FILLER })],
    ['one line', (at) => (at ? FILLER : 'data: ')],
    ['comments', () => `: ${FILLER}\n\n`],
    ['calls', (at) => call(at, '{}')],
    ['arguments', () => call(0, '['.repeat(65_536))],
    ['an error', () => FILLER, 400],
  ])('%s is cut off, and the turn ends', async (_, piece, status) => {
    const model = ['--llm-model', 'm', '--llm-base-url', await endless(STREAM, piece, status)];
    const { events } = await runCapped(['chat', '--json', '--tools', '[]', ...model], 'Hello\n');
    expect(events.at(-1).type).toBe('turn_end');
    expect(events.at(-1).text.length).toBeLessThan(500_000);
  });
});

test('a speech server that never stops is cut off', async () => {
  const server = ['--tts-base-url', await endless('audio/pcm', () => FILLER)];
  const { stderr } = await runCapped(['speech', 'tts', '-t', 'Hello.', '-o', fileOf('a.wav', ''), ...server]);
  expect(stderr).toContain('32 MB');
});

test('a face that never ends is cut off', async () => {
  const { stderr } = await runCapped([
    'avatar',
    'add',
    await endless('model/gltf-binary', () => FILLER),
    '--name',
    'A',
  ]);
  expect(stderr).toContain('100 MB');
});

describe('a webhook', () => {
  const callTo = async (url: string) => {
    const settings = fileOf(
      's.json',
      JSON.stringify({ tools: [{ name: 'w', description: 'W.', url, timeout: 20 }] }),
    );
    const { stdout, stderr } = await runCapped(['tools', 'call', 'webhook/w', '{}', '--settings', settings]);
    return stdout + stderr;
  };
  test('whose reply never ends', async () => {
    expect(await callTo(await endless('text/plain', () => FILLER))).toContain('10 MB');
  });
  test('that redirects to itself', async () => {
    const { url } = await serveWebhook((response) => response.writeHead(307, { location: '/again' }).end());
    expect(await callTo(url)).toContain('more than 5 times');
  });
});

describe('an MCP server', () => {
  /** `list` and `call` are expressions for its results. */
  const serverWith = (list: string, call = '({})') => {
    const script = `
      const tool = (name, more) => ({ name, inputSchema: { type: 'object' }, ...more });
      const flood = () => process.stdout.write('a'.repeat(65536), flood);
      const nest = (depth) => (depth ? { a: nest(depth - 1) } : {});
      const results = {
        initialize: () => ({ protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } }),
        'tools/list': (id) => ${list},
        'tools/call': () => ${call},
      };
      require('readline').createInterface(process.stdin).on('line', (line) => {
        const { id, method } = JSON.parse(line);
        const result = results[method]?.(id);
        if (typeof result === 'object') console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
      });`;
    const entry = { name: 's', command: process.execPath, args: [fileOf('s.cjs', script)], legacy: true };
    return ['--tools', JSON.stringify([entry])];
  };

  test.each([
    ['pages', `({ tools: [tool('t' + id)], nextCursor: 'c' + id })`, '1000 pages'],
    ['tools', `({ tools: Array.from({ length: 200000 }, (_, n) => tool('t' + n)) })`, '5000 items'],
    ['description', `({ tools: [tool('t', { description: 'a'.repeat(2e7) })] })`, '1 MiB'],
    ['nesting', `({ tools: [tool('t', { inputSchema: nest(2000) })] })`, '100 deep'],
  ])('with too much of its %s', async (_, list, warning) => {
    expect((await runCapped(['tools', 'list', ...serverWith(list)])).stderr).toContain(warning);
  });

  test('whose result never ends', async () => {
    const { code, stdout, stderr } = await runCapped([
      'tools',
      'call',
      's/t',
      '{}',
      ...serverWith(`({ tools: [tool('t')] })`, 'flood()'),
    ]);
    expect([code, stdout + stderr]).toEqual([1, expect.stringMatching(/64 M|too large/)]);
  });
});

test.each([
  ['loops', 'for (;;);', '10 s'],
  ['hoards', 'const all = []; for (;;) all.push(new Uint8Array(1e7));', '256 MB'],
  ['recurses', '(function again() { again(); })();', 'stack'],
  ['prints', 'for (;;) print("a".repeat(1e4));', /100,?000/],
  ['asks', 'for (;;) await llm("Hello");', '50 times'],
])('code that %s for ever is stopped', async (_, code, cause) => {
  const flags = ['--engine', 'rlm', '--tools', '[]', ...(await obedientModel()).flags];
  const { events } = await runCapped(
    ['chat', '--json', ...flags],
    `${JSON.stringify(['run_code', { code }])}\n`,
  );
  expect(events.find(({ type }) => type === 'tool_result').error).toMatch(cause);
});

test('a typed line of 100 MB is refused', async () => {
  const flags = ['--tools', '[]', ...(await obedientModel()).flags];
  const { events } = await runCapped(['chat', '--json', ...flags], `${'a'.repeat(1e8)}\nHello\n`);
  expect(JSON.stringify(events)).toMatch(/32,?000.*I got: Hello/);
});
