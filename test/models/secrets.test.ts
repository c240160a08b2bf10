import { inspect } from 'node:util';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { quote } from '../../src/providers/complaints.ts';
import { withFallback } from '../../src/providers/models/fallback.ts';
import { CHOICES, chatReply, chunk, hasty, open, refusal, sse, tool } from './support.ts';

const apiKey = 'sk-Zq7/Xv9+Lm2Rt5Wn8Kp3Hd6Jf1Gs4Bc0=';
const aws = {
  region: 'us-east-1',
  accessKeyId: 'AKIAQ7W8E9R0T1Y2',
  secretAccessKey: apiKey,
  sessionToken: 'FwoGZXIvYXdzEBYaDH',
};
const ECHOES = [
  apiKey,
  encodeURIComponent(apiKey),
  apiKey.slice(0, 20),
  `${apiKey.slice(0, 18)}\n${apiKey.slice(18)}`,
];
const echo = `Refused ${ECHOES.join(' and ')}, that is, sk-Zq7****Bc0=`;

function expectClean(told: unknown, secrets = [apiKey]) {
  const text = inspect(told, { depth: null, maxStringLength: null });
  const pieces = secrets.flatMap((secret) => [...secret.slice(5)].map((_, at) => secret.slice(at, at + 6)));
  expect(pieces.filter((piece) => text.includes(piece))).toEqual([]);
}

const ANSWERS = {
  'a refusal': () => refusal(401, echo),
  'a page of HTML': () => new Response(`<html>${'x '.repeat(140)}${echo}</html>`, { status: 502 }),
  'JSON with escaped slashes': () =>
    new Response(JSON.stringify({ unknown: echo }).replaceAll('/', '\\/'), { status: 400 }),
  'a status text': () => new Response('', { status: 500, statusText: apiKey }),
  'an error in the stream': () =>
    sse([{ type: 'error', error: { type: apiKey, code: apiKey, message: echo } }]),
  'an event that is not JSON': () => new Response(`data: ${apiKey}\n\n`),
  'a finish reason': () => sse([{ ...chunk({}, 'error'), candidates: [{ finishReason: apiKey }] }]),
  'a failed fetch': () => Promise.reject(new TypeError(`"Bearer ${apiKey}" is an invalid header value`)),
  'a refused tool': () => refusal(400, `tools[0] has a bad schema. ${echo}`),
  'a refused setting': () => refusal(400, `No thinking or reasoning here. ${echo}`),
};

describe.each(Object.entries(CHOICES))('no error or warning of %s holds the key', (_, choice) => {
  it.each(Object.entries(ANSWERS))('echoed in %s', async (_, answer) => {
    const { ask, warnings } = await open({ ...choice, apiKey }, answer, hasty);
    const error = await ask({ tools: [tool('a')] }).catch((thrown) => thrown);
    expect(error.name).toBe('CompereError');
    expectClean([error, warnings]);
  });
});

it("removes AWS's credentials from its complaint about a signature", async () => {
  const { ask } = await open({ ...CHOICES.bedrock, apiKey: undefined, aws }, ({ headers }) =>
    refusal(403, `Not signed well: ${headers['x-amz-security-token']} ${headers.authorization}`),
  );
  const error = await ask().catch((thrown) => thrown);
  expect(error.message).toContain('Not signed well');
  expectClean(error, [aws.accessKeyId, aws.sessionToken]);
});

it('keeps the key out of the warning that a fallback has taken over', async () => {
  const primary = await open({ ...CHOICES.groq, apiKey }, ANSWERS['a refusal']);
  const fallback = await open(CHOICES.ollama, () => chatReply());
  const warnings = [];
  const model = withFallback(primary.model, fallback.model, {
    clock: hasty,
    warn: (said) => warnings.push(said),
  });
  const prompt = { system: '', messages: [], tools: [], toolChoice: 'auto' };
  for await (const _ of model.generate(prompt, new AbortController().signal));
  expect(warnings).toEqual([expect.stringContaining('Refused [key]')]);
  expectClean(warnings);
});

it('removes a key that is part of the address, or was pasted with a line break', () => {
  const credentials = { apiKey: ' Zq7Xv9\n', baseUrl: 'https://gate.example/v1?region=north&api_key=Lm2Rt5' };
  expect(quote('No Zq7Xv9 or Lm2Rt5 in the north.', credentials)).toBe('No [key] or [key] in the north');
});

it('removes any key, wherever the quote is cut', () => {
  const key = fc.string({ unit: fc.constantFrom(...'ABCDEF0123456789$&.*/+'), minLength: 8, maxLength: 200 });
  const holds = fc.property(key, fc.nat(3100), fc.constantFrom(' ', 'x', 'x '), (secret, length, filler) => {
    const said = filler.repeat(length).slice(0, length) + secret;
    expect(quote(said, { apiKey: secret })).not.toContain(secret.slice(0, 8));
  });
  fc.assert(holds, { seed: 2, numRuns: 200 });
});
