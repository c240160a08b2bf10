// Run by hostile.test.ts in a process of its own, under a cap on memory and time.
import { repairSchema } from '../../src/providers/models/schema/repair.ts';
import { CHOICES, callsOf, chunk, hasty, open, tool } from './support.ts';

const many = (length, make) => Array.from({ length }, (_, n) => make(n));
const named = (count, schema) => Object.fromEntries(many(count, (n) => [`p${n}`, schema]));
const usedOften = (big) => ({ $defs: { big }, properties: named(600, { $ref: '#/$defs/big' }) });

const SCHEMAS = {
  'a large enum, used often': () => usedOften({ enum: many(100_000, String) }),
  'a wide object, used often': () => usedOften({ properties: named(30_000, true) }),
  'a long name, used often': () => usedOften({ properties: { ['é'.repeat(1e6)]: true } }),
  'unions that multiply': () => ({
    allOf: many(40, () => ({ anyOf: many(40, () => ({ properties: named(40, true) })) })),
  }),
  'a long description': () => ({ properties: { p: { description: 'x'.repeat(1e6) } } }),
};

const event = (delta, reason?) => `data: ${JSON.stringify(chunk(delta, reason))}\n\n`;
const call = (name, text) => event({ tool_calls: [{ index: 0, function: { name, arguments: text } }] });
const ended = (text) => new Response(text + event({}, 'stop'));
function endless(text, status = 200) {
  const bytes = Buffer.from(text);
  return new Response(new ReadableStream({ pull: (controller) => controller.enqueue(bytes) }), { status });
}

const REPLIES = {
  'endless text': () => endless(event({ content: 'x'.repeat(5000) })),
  'endless reasoning': () => endless(event({ reasoning: 'x'.repeat(5000) })),
  'an endless line': () => endless(`data: ${'x'.repeat(65_000)}`),
  'endless calls': () => endless(call('a', '{"n":1}') + call('a', '{"n":2}')),
  'an endless error': () => endless('x'.repeat(65_000), 400),
  'a deep error': () => new Response('['.repeat(1e5) + ']'.repeat(1e5), { status: 400 }),
  'many empty objects': () => ended(call('a', '') + call(undefined, '{}').repeat(10_000)),
  'a name without end': () => ended(`${call('x'.repeat(999), '').repeat(5000)}${call(undefined, '[')}`),
  'spaces after a call': () => ended(call('a', '{"n":1}') + call(undefined, `${' '.repeat(900_000)}x`)),
  'deep arguments': () => ended(call('a', `${'{"n":'.repeat(1e5)}1${'}'.repeat(1e5)}`)),
};

const outcomes = {};
for (const [name, make] of Object.entries(SCHEMAS)) {
  outcomes[name] = repairSchema(make(), { schemaStyle: 'json-schema', plainPropertyNames: true })
    ? 'shown'
    : 'left out';
}
for (const [name, answer] of Object.entries(REPLIES)) {
  const { ask } = await open(CHOICES.compatible, answer, hasty);
  outcomes[name] = await ask({ tools: [tool('a')] }).then(
    (events) => (callsOf(events).some(({ fault }) => !fault) ? 'a call runs' : 'no call runs'),
    (error) => error.message,
  );
}
console.log(JSON.stringify(outcomes));
