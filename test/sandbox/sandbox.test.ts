import { describe, expect, onTestFinished, test } from 'vitest';
import { LIMITS } from '../../src/sandbox/limits.ts';
import { Sandbox } from '../../src/sandbox/sandbox.ts';

function sandbox(limits = {}, answer = async (request: any): Promise<unknown> => request) {
  const box = new Sandbox({ ...LIMITS, ...limits });
  onTestFinished(() => box.close());
  return (code: string, signal = new AbortController().signal) =>
    box.run({ code, tools: ['a/b'], answer, additions: async () => ({ documents: { a: 'text' } }) }, signal);
}

test('globals last, and may be declared again', async () => {
  const run = sandbox();
  await run('const { n } = await { n: 2 }; let unset = 1; class Box {}\nfunction twice(x) { return 2 * x }');
  const again = await run(
    'const m = twice(n)\nlet unset; class Box { v = m }\nconst n = 5; print(n, new Box(), unset, new Set([1n]))',
  );
  expect(again).toMatchObject({ printed: '5 {"v":4} undefined ["1"]\n', error: undefined });
});

test('calls go out as JSON, side by side, and a failure can be caught', async () => {
  const run = sandbox(
    {},
    async (request) => request.prompt?.toUpperCase() ?? Promise.reject(new Error(`No ${request.args.x}`)),
  );
  const { printed } = await run(`
    print(await Promise.all([llm('a\\0é😀'), tools['a/b']({ x: 1 }).catch(String), tools['a/b'](3).catch(String)]));
    llm('late').then(print);
    console.log(Object.keys(tools), context.documents.a)`);
  expect(printed).toBe(
    '["A\\u0000É😀","Error: No 1","Error: A tool\'s arguments must be one object."]\n["a/b"] text\nLATE\n',
  );
});

test('time spent waiting for an answer is not counted', async () => {
  const run = sandbox({ computeMs: 1000 }, () => new Promise((resolve) => setTimeout(resolve, 3500, 'yes')));
  expect(await run('print(await tools["a/b"]())')).toMatchObject({ printed: 'yes\n', error: undefined });
});

describe('ends in a clear error, and the next run works', () => {
  test.each([
    ['an endless loop', 'while (true) {}', /ran for more than/],
    ['an endless loop that catches', 'for (;;) try { for (;;); } catch {}', /ran for more than/],
    [
      'an endless chain of promises',
      '(function again() { Promise.resolve().then(again).catch(again) })()',
      /ran for more than/,
    ],
    ['a runaway pattern', '/(a+)+$/.test("a".repeat(60) + "b")', /ran for more than/],
    ['a memory bomb', 'const all = []; for (;;) all.push(new Uint8Array(1e7))', /out of memory/],
    ['deep recursion', 'function down(n) { return down(n + 1) + 1 } down(0)', /stack/],
    ['deep data', 'JSON.parse("[".repeat(1e6))', /stack/],
    ['a flood of output', 'for (;;) try { print("x".repeat(1e4)) } catch {}', /printed more than/],
    ['a flood of calls', 'for (;;) await llm("again").catch(() => {})', /more than 200 calls/],
    ['a promise that never settles', 'await new Promise(() => {})', /nothing will settle/],
    ['a syntax error', '\nconst = 1', /SyntaxError.*2:6/],
    ['a thrown error', '\n\nnull.x', /TypeError.*line 3/],
    ['a module', 'await import("node:fs")', /module/],
    ['the process', 'print.constructor("return process")().env', /'process' is not defined/],
  ])('%s', async (_, code, error) => {
    const run = sandbox({ computeMs: error.source.startsWith('ran for') ? 700 : 20_000 });
    expect((await run(code)).error).toMatch(error);
    expect((await run('print(1 + 1)')).printed).toBe('2\n');
  });
});

test('nothing of the host is among the globals', async () => {
  const names = 'process require fetch setTimeout WebAssembly std os Deno Buffer'.split(' ');
  expect(
    (await sandbox()(`print(${JSON.stringify(names)}.filter((name) => name in globalThis))`)).printed,
  ).toBe('[]\n');
});

test('a loop in one sandbox holds up no other, and stops when it is aborted', async () => {
  const stop = new AbortController();
  const looping = sandbox({ computeMs: 600_000 })('while (true) {}', stop.signal);
  expect((await sandbox()('print("here")')).printed).toBe('here\n');
  stop.abort();
  expect(await looping).toMatchObject({ error: 'The code was interrupted.', spoiled: true });
});
