import { once } from 'node:events';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { decodeSpeech, encodeSpeech, toSamples, VisemeCue, WordCue } from '../../src/protocol/audio.ts';
import { Command } from '../../src/protocol/commands.ts';
import { CLOSE, PROTOCOL, ServerEvent } from '../../src/protocol/events.ts';
import { testServer } from '../support/host.ts';
import { call } from '../support/scripted.ts';
import { talk, toolSource } from '../support/talk.ts';
import { anyOf, damaged } from './support.ts';

const overTheWire = (message: unknown) => JSON.parse(JSON.stringify(message));

test.each([
  ['command', Command],
  ['event', ServerEvent],
])('every %s arrives as it was sent', (_, schema) => {
  const property = fc.property(anyOf(schema), (message) => {
    expect(overTheWire(schema.parse(overTheWire(message)))).toEqual(overTheWire(message));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

const frame = fc.record({
  reply: fc.nat(),
  phrase: fc.nat(),
  offset: fc.maxSafeNat(),
  sampleRate: fc.constantFrom(16_000, 22_050, 24_000),
  visemes: fc.array(anyOf(VisemeCue)),
  words: fc.array(anyOf(WordCue)),
  samples: fc.int16Array().map((samples) => samples.subarray(1)),
});

test('a speech frame arrives as it was sent, at any address in a buffer', () => {
  const property = fc.property(frame, fc.nat(3), (sent, shift) => {
    const padded = Uint8Array.of(...Array(shift).fill(255), ...encodeSpeech(sent), 255);
    expect(decodeSpeech(padded.subarray(shift, -1))).toEqual(sent);
  });
  fc.assert(property, { seed: 1 });
});

test('a speech frame that is cut short is refused, or gives the start of its sound', () => {
  const property = fc.property(frame, fc.nat(), (sent, cut) => {
    const bytes = encodeSpeech(sent);
    const length = cut % bytes.length;
    const soundBytes = length - (bytes.length - sent.samples.byteLength);
    const decode = () => decodeSpeech(bytes.slice(0, length));
    if (soundBytes < 0) expect(decode).toThrow();
    else expect(decode().samples).toEqual(sent.samples.subarray(0, soundBytes >> 1));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('any bytes are microphone samples', () => {
  const property = fc.property(fc.uint8Array(), (array) => {
    const bytes = Buffer.from(array).subarray(1);
    const expected = Array.from({ length: bytes.length >> 1 }, (_, at) => bytes.readInt16LE(2 * at));
    expect([...toSamples(bytes)]).toEqual(expected);
  });
  fc.assert(property, { seed: 1 });
});

test('after any commands, a conversation has sent only valid events and still takes a turn', async () => {
  const commands = anyOf(Command).filter(({ type }) => type !== 'end');
  const steps = fc.array(fc.tuple(commands, fc.boolean(), fc.nat(3)), { minLength: 20, maxLength: 40 });
  const property = fc.asyncProperty(steps, async (sent) => {
    const tools = [toolSource('shop', { order: () => 'Ordered.' }, { approval: 'always' })];
    const script = Array.from({ length: 100 }, (_, at) => (at % 2 ? 'It is done.' : [call('shop/order')]));
    const t = await talk(script, { tools });
    await t.type('Order one.');
    for (const [command, namesWhatIsOpen, frames] of sent) {
      const { id = '', call = '' } = t.of('question').at(-1) ?? {};
      await t.command(Command.parse(namesWhatIsOpen ? { ...command, id, call } : command));
      await t.pass(32 * frames);
    }
    for (const type of ['microphone_off', 'interrupt']) await t.command({ type });
    for (const { call } of t.of('tool_call')) await t.command({ type: 'cancel', call });
    await t.command({ type: 'sound', on: false });
    await t.type('Are you there?');
    await t.pass(320);

    expect(t.of('user').at(-1).text).toBe('Are you there?');
    expect([t.closed, t.warnings]).toEqual([[], []]);
    for (const event of t.events) ServerEvent.parse(overTheWire(event));
    await t.conversation.end('stopped');
  });
  await fc.assert(property, { seed: 1, numRuns: 12 });
});

test('the socket closes on a malformed command, and on nothing else', async () => {
  const { url } = await testServer({ flags: { tools: '[]' } });
  const message = fc.oneof(damaged(Command), fc.jsonValue()).filter((value) => value?.type !== 'end');
  const property = fc.asyncProperty(fc.uint8Array({ size: 'medium' }), message, async (sound, sent) => {
    const socket = new WebSocket(`${url.replace('http', 'ws')}/socket`, PROTOCOL);
    await once(socket, 'open');
    socket.send(sound);
    socket.send(JSON.stringify(sent));
    socket.close(1000);
    const [code] = await once(socket, 'close');
    expect(code).toBe(Command.safeParse(sent).success ? 1000 : CLOSE.violation);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});
