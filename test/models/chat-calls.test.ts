import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { answered, CHOICES, callsOf, chunk, open, sse, textOf, tool, user } from './support.ts';

const tools = [tool('a'), tool('b')];
const d = (index, id, name, args) => ({ index, id, function: { name, arguments: args } });
const _ = undefined;
const FAULT = 'fault';

async function callsFrom(deltas, ending = 'tool_calls') {
  const chunks = [...deltas.map((delta) => chunk({ tool_calls: [delta].flat() })), chunk({}, ending)];
  const { ask } = await open(CHOICES.compatible, () => sse(chunks));
  const calls = callsOf(await ask({ tools }));
  expect(new Set(calls.map(({ id }) => id).filter(Boolean)).size).toBe(calls.length);
  for (const call of calls) if (call.fault) expect(call.arguments).toEqual({});
  return calls.map((call) => [call.tool, call.fault ? FAULT : call.arguments]);
}

describe('two calls are recovered', () => {
  const [one, two] = ['{"n":1}', '{"n":2}'];
  const streams = (a, b) => ({
    'as specified': [d(0, 'x', a, ''), d(0, _, _, one), d(1, 'y', b, ''), d(1, _, _, two)],
    interleaved: [d(0, 'x', a, '{"n"'), d(1, 'y', b, '{"n"'), d(0, _, _, ':1}'), d(1, _, _, ':2}')],
    'interleaved by id alone': [
      d(_, 'x', a, '{"n"'),
      d(_, 'y', b, '{"n"'),
      d(_, 'x', _, ':1}'),
      d(_, 'y', _, ':2}'),
    ],
    'whole, in one chunk': [[d(0, 'x', a, one), d(1, 'y', b, two)]],
    'with no index': [d(_, 'x', a, ''), d(_, _, _, one), d(_, 'y', b, ''), d(_, _, _, two)],
    'with index always 0': [d(0, 'x', a, ''), d(0, _, _, one), d(0, 'y', b, ''), d(0, _, _, two)],
    'with no id': [d(0, _, a, one), d(1, '', b, two)],
    'with one id for both': [d(0, 'x', a, ''), d(0, 'x', _, one), d(1, 'x', b, ''), d(1, 'x', _, two)],
    'with index always 0 and no id': [d(0, _, a, ''), d(0, _, _, one), d(0, _, b, ''), d(0, _, _, two)],
    'with neither index nor id': [d(_, _, a, one), d(_, _, b, two)],
    'with the name in each delta': [
      d(0, 'x', a, '{"n"'),
      d(0, 'x', a, ':1}'),
      d(0, 'x', a, ''),
      d(1, 'y', b, two),
    ],
    'with a new id in each delta': [
      d(0, 'p', a, '{"n"'),
      d(0, 'q', _, ':1}'),
      d(1, 'r', b, '{"n"'),
      d(1, 's', b, ':2}'),
    ],
    'with the name last': [d(0, 'x', _, one), d(0, _, a, ''), d(1, 'y', b, two)],
    'with objects for arguments': [d(0, 'x', a, { n: 1 }), d(1, 'y', b, ''), d(1, _, _, { n: 2 })],
    'encoded twice': [d(0, 'x', a, JSON.stringify(one)), d(1, 'y', b, JSON.stringify(two))],
    'after a placeholder': [d(0, 'x', a, '{}'), d(0, _, _, one), d(1, 'y', b, `{}${two}`)],
    'when sent again whole': [
      d(0, 'x', a, one),
      d(0, 'x', a, '{"n": 1}'),
      d(1, 'y', b, two),
      d(1, _, _, two),
    ],
  });
  for (const second of ['b', 'a']) {
    it.each(Object.entries(streams('a', second)))(`%s, the second to tool ${second}`, async (_, deltas) => {
      expect(await callsFrom(deltas, 'stop')).toEqual([
        ['a', { n: 1 }],
        [second, { n: 2 }],
      ]);
    });
  }
});

it.each(['', ' ', '{}', 'null', '""', null, {}])('%j means no arguments', async (empty) => {
  expect(await callsFrom([d(0, 'x', 'a', empty)])).toEqual([['a', {}]]);
});

it.each([
  ['two objects run together', '{"n":1}{"n":2}'],
  ['an unfinished object', '{"n":1'],
  ['an object and more', '{"n":1} and'],
  ['a list', '[{"n":1}]'],
  ['words', 'n is 1'],
  ['single quotes', "{'n':1}"],
  ['endless nesting', `{"n":${'['.repeat(5000)}${']'.repeat(5000)}}`],
])('%s is a fault', async (_, text) => {
  expect(await callsFrom([d(0, 'x', 'a', text)])).toEqual([['a', FAULT]]);
});

it('reports an object that runs on after its call has gone', async () => {
  expect(await callsFrom([d(0, 'x', 'a', '{"n":1}'), d(0, _, _, '{"n":2}')])).toEqual([
    ['a', { n: 1 }],
    ['a', FAULT],
  ]);
});

it('runs neither of two calls whose pieces cannot be told apart', async () => {
  const deltas = [d(_, 'x', 'a', '{"n":'), d(_, 'y', 'b', '{"n":'), d(_, _, _, '1}'), d(_, _, _, '2}')];
  expect(await callsFrom(deltas)).toEqual([
    ['a', FAULT],
    ['b', FAULT],
  ]);
});

it.each(['', '{"n":"lo'])('a call cut off by length at %j is a fault', async (text) => {
  expect(await callsFrom([d(0, 'x', 'a', text)], 'length')).toEqual([['a', FAULT]]);
});

it('reads any arguments, however they are chunked', async () => {
  const args = fc.dictionary(fc.constantFrom('n', '}', '"', '\\'), fc.jsonValue({ maxDepth: 2 }), {
    minKeys: 1,
  });
  const property = fc.asyncProperty(
    args,
    fc.integer({ min: 1, max: 9 }),
    fc.boolean(),
    async (value, size, named) => {
      const text = JSON.stringify(value);
      const pieces = text.match(new RegExp(`.{1,${size}}`, 'gs'));
      const deltas = pieces.map((piece, at) => d(0, _, named || at === 0 ? 'a' : _, piece));
      expect(await callsFrom(deltas)).toEqual([['a', JSON.parse(text)]]);
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 60 });
});

it.each(['compatible', 'groq', 'dated azure'])(
  '%s gives a call before the stream goes on',
  async (provider) => {
    const delta = { content: 'On it.', tool_calls: [{ type: 'function', ...d(0, 'x', 'a', '{"n":1}') }] };
    const { stream } = await open(CHOICES[provider], () => sse([chunk(delta)], { stayOpen: true }));
    const events = [];
    for await (const event of stream({ tools })) {
      events.push(event);
      if (event.type === 'call') break;
    }
    expect(textOf(events)).toBe('On it.');
    expect(events.at(-1)).toEqual({ type: 'call', id: 'x', tool: 'a', arguments: { n: 1 } });
  },
);

it('gives a new id to a call whose id was used in an earlier round', async () => {
  const { ask } = await open(CHOICES.compatible, () =>
    sse([chunk({ tool_calls: [d(0, 'call_0', 'a', '{}')] }, 'stop')]),
  );
  const first = await ask({ tools });
  const second = await ask({ tools, messages: [user('Go'), ...answered(first)] });
  expect(callsOf(first)[0].id).toBe('call_0');
  expect(callsOf(second)[0].id).not.toBe('call_0');
});

it('does not let a call run when the server ignored the ban on calls', async () => {
  const { ask } = await open(CHOICES.ollama, () =>
    sse([chunk({ tool_calls: [d(0, 'x', 'a', '{}')] }, 'stop')]),
  );
  expect(callsOf(await ask({ tools, toolChoice: 'none' }))[0].fault).toMatch(/No tool may be called/);
});
