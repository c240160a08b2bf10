import fc from 'fast-check';
import { expect, it } from 'vitest';
import { CHOICES, callsOf, chunk, open, textOf, tool } from './support.ts';

const event = (data, ending = '\n\n') => `data: ${JSON.stringify(data)}${ending}`;
const texts = (pieces, ending?) => pieces.map((content) => event(chunk({ content }), ending)).join('');

async function read(stream: string, size = Number.POSITIVE_INFINITY, choice = CHOICES.compatible) {
  const bytes = Buffer.from(stream);
  const body = () =>
    new ReadableStream({
      start(controller) {
        for (let at = 0; at < bytes.length; at += size) controller.enqueue(bytes.subarray(at, at + size));
        controller.close();
      },
    });
  return (await open(choice, () => new Response(body()))).ask({ tools: [tool('a')] });
}

it('joins text that arrives together', async () => {
  const events = await read(texts(['We ', 'open ', 'at nine.']) + event(chunk({}, 'stop')));
  expect(events).toMatchObject([{ text: 'We open at nine.' }, { type: 'usage' }]);
});

it('keeps any text whole and in order, wherever the bytes are cut', async () => {
  const awkward = fc.constantFrom(
    '"',
    '\\',
    '\n\n',
    '"}',
    'data: [DONE]',
    '"finish_reason":"x',
    '$&',
    '\u2028',
  );
  const pieces = fc.array(fc.oneof(awkward, fc.string({ unit: 'grapheme' })), { maxLength: 12 });
  const sizes = fc.integer({ min: 5, max: 900 });
  await fc.assert(
    fc.asyncProperty(pieces, sizes, fc.constantFrom('\n\n', '\r\n\r\n'), async (said, size, ending) => {
      const events = await read(`${texts(said, ending)}data: [DONE]${ending}`, size);
      expect(textOf(events)).toBe(said.join(''));
    }),
    { seed: 1, numRuns: 150 },
  );
});

it.each(['compatible', 'groq', 'dated azure'])('%s may end in [DONE] with no finish reason', async (name) => {
  const call = { index: 0, id: 'x', type: 'function', function: { name: 'a', arguments: '{}' } };
  for (const done of ['data: [DONE]\n\n', 'data:[DONE]\n', 'data: [DONE]']) {
    const events = await read(texts(['Hi.']) + event(chunk({ tool_calls: [call] })) + done, 7, CHOICES[name]);
    expect(textOf(events)).toBe('Hi.');
    expect(callsOf(events)).toEqual([{ type: 'call', id: 'x', tool: 'a', arguments: {} }]);
  }
});

it('keeps the finish reason that a server did give', async () => {
  await expect(read(`${event(chunk({}, 'length'))}data: [DONE]\n\n`, 9)).rejects.toThrow(/ran out of tokens/);
});

it('fails with neither, even if the text speaks of [DONE]', async () => {
  await expect(read(texts(['\ndata: [DONE]\n']))).rejects.toMatchObject({ code: 'failed' });
});
