import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { packageFile } from '../../src/base/package.ts';
import { ArgumentText } from '../../src/providers/models/arguments.ts';
import { CHOICES, callsOf, chunk, hasty, open, sse, tool } from './support.ts';

it('reads as arguments only an object that was written, however the text is cut', () => {
  const token = fc.constantFrom(
    '{}',
    '{"n":1}',
    '{"n":2}',
    '{',
    '}',
    '[',
    ']',
    '"',
    '\\',
    ',',
    ' ',
    'null',
    '"{}"',
  );
  const holds = fc.property(fc.array(token, { maxLength: 6 }), fc.nat(30), (tokens, cut) => {
    const text = tokens.join('');
    const inPieces = new ArgumentText(text.slice(0, cut));
    inPieces.append(text.slice(cut));
    const read = inPieces.read();
    expect(read).toEqual(new ArgumentText(text).read());
    if (read && Object.keys(read).length > 0)
      expect(text.replaceAll(' ', '')).toContain(JSON.stringify(read));
    if (text.includes('{"n":1}') && text.includes('{"n":2}')) expect(read).toBeUndefined();
  });
  fc.assert(holds, { seed: 4, numRuns: 1000 });
});

it('ends any stream in sound events or an error with a remedy', async () => {
  const junk = fc.jsonValue({ maxDepth: 1 });
  const mostly = (...values) =>
    fc.oneof({ arbitrary: fc.constantFrom(...values), weight: 12 }, { arbitrary: junk, weight: 1 });
  const some = (fields) => fc.record(fields, { requiredKeys: [] });
  const call = some({
    index: mostly(0, 1),
    id: mostly('x', 'y'),
    function: some({ name: mostly('a', 'b'), arguments: mostly('', '{"n"', ':1}', '{"n":1}', '{}') }),
    extra_content: junk,
  });
  const delta = some({
    content: mostly('Hi'),
    reasoning: mostly('Hm'),
    tool_calls: fc.array(call, { maxLength: 2 }),
  });
  const event = fc.oneof(
    {
      arbitrary: fc.tuple(delta, mostly(null, null, 'length')).map(([said, reason]) => chunk(said, reason)),
      weight: 20,
    },
    { arbitrary: fc.oneof(junk, some({ choices: junk, usage: junk, error: junk })), weight: 1 },
  );
  let ran = 0;
  const holds = fc.asyncProperty(fc.array(event, { maxLength: 6 }), async (events) => {
    const { ask } = await open(CHOICES.compatible, () => sse([...events, chunk({}, 'stop')]), hasty);
    const outcome = await ask({ tools: [tool('a')] }).catch((error) => error);
    if (!Array.isArray(outcome)) {
      expect(outcome).toMatchObject({ name: 'CompereError', remedy: expect.any(String) });
      return;
    }
    const calls = callsOf(outcome);
    ran += calls.filter(({ fault }) => !fault).length;
    expect(new Set(calls.map(({ id }) => id)).size).toBe(calls.length);
    for (const made of calls)
      expect([Boolean(made.tool), made.arguments.constructor]).toEqual([true, Object]);
    expect(outcome.at(-1).type).toBe('usage');
  });
  await fc.assert(holds, { seed: 6, numRuns: 300 });
  expect(ran).toBeGreaterThan(20);
});

it('bounds huge and deep schemas and replies, within 256 MB of heap', async () => {
  const args = ['--max-old-space-size=256', '--import', 'tsx', packageFile('test/models/huge-input.ts')];
  const { stdout } = await promisify(execFile)(process.execPath, args, { timeout: 100_000 });
  expect(JSON.parse(stdout)).toEqual({
    'a large enum, used often': 'left out',
    'a wide object, used often': 'left out',
    'a long name, used often': 'left out',
    'unions that multiply': 'left out',
    'a long description': 'shown',
    'endless text': expect.stringContaining('more than 2000000 characters'),
    'endless reasoning': expect.stringContaining('more than 2000000 characters'),
    'an endless line': expect.stringContaining('more than 64 MB'),
    'endless calls': expect.stringContaining('more than 128 calls'),
    'an endless error': expect.stringContaining('refused the request'),
    'a deep error': expect.stringContaining('refused the request'),
    'many empty objects': 'a call runs',
    'a name without end': 'no call runs',
    'spaces after a call': 'a call runs',
    'deep arguments': 'no call runs',
  });
}, 120_000);
