import { expect, it, onTestFinished } from 'vitest';
import { systemClock } from '../../src/base/clock.ts';
import type { Dictation } from '../../src/hearing/types.ts';
import { loadRecognizer } from '../../src/providers/speech/index.ts';
import { testAssets } from '../support/assets.ts';
import { eventually } from '../support/eventually.ts';
import { FakeClock } from '../support/fake-clock.ts';
import { join, never } from './audio.ts';
import { type Caller, type Conduct, service } from './services.ts';

const audioOf = ({ received }: Caller) => join(...received.filter((part) => part instanceof Int16Array));
const commandsOf = ({ received }: Caller) => received.flatMap(({ type }) => type ?? []);

/** Adds tenths of a second whose samples all have this value. Zero is silence. */
function say(dictation: Dictation, value: number, tenths: number): void {
  for (let i = 0; i < tenths; i++)
    dictation.push({ samples: new Int16Array(1600).fill(value), voice: value ? 1 : 0 });
}

/** The words are spread evenly from `start` to `end`. */
function result(transcript: string, start: number, end: number, is_final = true) {
  const texts = transcript.split(' ').filter(Boolean);
  const at = (index: number) => start + (index * (end - start)) / texts.length;
  const words = texts.map((word, i) => ({ word, punctuated_word: word, start: at(i), end: at(i + 1) }));
  const channel = { alternatives: [{ transcript, words }] };
  return { type: 'Results', start, duration: end - start, is_final, channel };
}

async function microphone(conduct: Conduct = {}, model = 'nova-3') {
  const { choice, callers } = await service('deepgram', conduct);
  const clock = new FakeClock();
  const control = new AbortController();
  onTestFinished(() => control.abort());
  const dictate = (await loadRecognizer({ ...choice, model }, testAssets(), clock)).listen!(control.signal);
  const settled: string[] = [];
  /** Waits for the connection with this index to be open at both ends. */
  const caller = async (index: number) => {
    await eventually(() => expect(callers[index]).toBeDefined());
    await new Promise((resolve) => callers[index]!.socket.once('pong', resolve).ping());
    return callers[index]!;
  };
  const start = (...phrases: string[]) => dictate((text) => settled.push(text), { phrases });
  return { clock, control, callers, caller, settled, start };
}

it('connects ahead of need, stays alive, and leaves nothing behind', async () => {
  const { caller, clock, control } = await microphone();
  const deepgram = await caller(0);
  await clock.advance(9000);
  await eventually(() => expect(deepgram.received).toEqual([{ type: 'KeepAlive' }, { type: 'KeepAlive' }]));
  control.abort();
  await eventually(() => expect(deepgram.socket.readyState).toBe(deepgram.socket.CLOSED));
  expect(clock.pending).toBe(0);
});

it('tells of settled words, and needs no round trip when a final covers the voice', async () => {
  const { caller, start, settled } = await microphone();
  const deepgram = await caller(0);
  const dictation = start();
  say(dictation, 1, 10);
  say(dictation, 0, 1);
  deepgram.send({ type: 'Metadata' });
  deepgram.send(result('Hello', 0, 0.4, false));
  deepgram.send(result('Hello.', 0, 0.5));
  deepgram.send(result('Are you', 0.5, 0.8, false));
  deepgram.send(result('Are you open?', 0.5, 1, false));
  deepgram.send(result('Are you open now?', 0.5, 1.03));
  await eventually(() =>
    expect(settled).toEqual(['Hello.', 'Hello. Are you open?', 'Hello. Are you open now?']),
  );
  expect(await dictation.words(never)).toBe('Hello. Are you open now?');
  expect(commandsOf(deepgram)).toEqual([]);
});

it('finalizes, and waits past a final that stops short of the voice', async () => {
  const { caller, start } = await microphone();
  const deepgram = await caller(0);
  const dictation = start();
  say(dictation, 1, 10);
  const words = dictation.words(never);
  await eventually(() => expect(commandsOf(deepgram)).toEqual(['Finalize']));
  deepgram.send(result('Two', 0, 0.5));
  deepgram.send(result('tickets.', 0.5, 1));
  expect(await words).toBe('Two tickets.');
});

it('keeps late words of one utterance out of the next', async () => {
  const { caller, start, settled } = await microphone();
  const deepgram = await caller(0);
  const first = start();
  say(first, 1, 10);
  first.end();
  say(first, 1, 5);
  const second = start();
  say(second, 2, 5);
  const words = second.words(never);
  deepgram.send(result('Old.', 0, 0.5));
  deepgram.send(result('Stale. Fresh.', 0.5, 1.5));
  expect([await words, settled]).toEqual(['Fresh.', ['Fresh.']]);
});

it('sends what was not yet final again after a drop', async () => {
  const { caller, start, settled } = await microphone();
  const dictation = start();
  say(dictation, 1, 5);
  say(dictation, 2, 5);
  const lost = await caller(0);
  lost.send(result('Book', 0, 0.5));
  await eventually(() => expect(settled).toEqual(['Book']));
  lost.socket.terminate();
  say(dictation, 3, 2);
  const words = dictation.words(never);

  const deepgram = await caller(1);
  await eventually(() => expect(commandsOf(deepgram)).toEqual(['Finalize']));
  expect(audioOf(deepgram)).toEqual(join(new Int16Array(8000).fill(2), new Int16Array(3200).fill(3)));
  deepgram.send(result('a table.', 0, 0.7));
  expect(await words).toBe('Book a table.');
});

it('makes do with an interim result when Finalize goes unanswered', async () => {
  const { caller, start, clock, settled } = await microphone();
  const deepgram = await caller(0);
  const dictation = start();
  say(dictation, 1, 5);
  const words = dictation.words(never);
  deepgram.send(result('Yes.', 0, 0.5, false));
  await eventually(() => expect(settled).toEqual(['Yes.']));
  await clock.advance(1500);
  expect(await words).toBe('Yes.');
});

it('replaces a connection that has gone deaf, and then gives up', async () => {
  const { caller, start, clock } = await microphone();
  await caller(0);
  const dictation = start();
  say(dictation, 1, 5);
  const error = dictation.words(never).catch((thrown) => thrown);
  await clock.advance(1500);
  const second = await caller(1);
  await eventually(() => expect(audioOf(second)).toHaveLength(8000));
  await clock.advance(4500);
  expect(await error).toMatchObject({ code: 'timeout' });
});

it('reports a refused key when words are wanted, and tries again for the next utterance', async () => {
  const conduct: Conduct = { status: 401 };
  const { start, caller } = await microphone(conduct);
  const dictation = start();
  say(dictation, 1, 5);
  await expect(dictation.words(never)).rejects.toMatchObject({
    remedy: expect.stringContaining('DEEPGRAM_API_KEY'),
  });
  dictation.end();
  conduct.status = undefined;
  say(start(), 2, 1);
  const deepgram = await caller(0);
  await eventually(() => expect(audioOf(deepgram)).toEqual(new Int16Array(1600).fill(2)));
});

it('stops waiting on abort', async () => {
  const { start } = await microphone();
  const dictation = start();
  say(dictation, 1, 5);
  const control = new AbortController();
  const words = dictation.words(control.signal);
  control.abort('spoke again');
  await expect(words).rejects.toBe('spoke again');
});

it('quotes the reason for close code 1008, without the key, and does not blame the network', async () => {
  const { choice } = await service('deepgram', { closeCode: 1008 });
  const control = new AbortController();
  onTestFinished(() => control.abort());
  // Every wait to dial again passes at once, and no longer one does.
  const clock = {
    now: () => 0,
    after: (delay, action) => systemClock.after(delay > 1000 ? 60_000 : 0, action),
  };
  const dictation = (await loadRecognizer(choice, testAssets(), clock)).listen!(control.signal)(() => {});
  say(dictation, 1, 5);
  const error = await dictation.words(never).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: 'failed', message: expect.stringContaining('1008 no good: [key]') });
});

it('opens a new socket for new key terms, and for nothing else', async () => {
  const { caller, callers, start } = await microphone();
  const plain = await caller(0);
  const first = start('Dr. Okonjo', 'Cortado');
  say(first, 1, 5);
  const deepgram = await caller(1);
  expect(deepgram.url.searchParams.getAll('keyterm')).toEqual(['Cortado', 'Dr. Okonjo']);
  await eventually(() => expect([plain.socket.readyState, audioOf(deepgram).length]).toEqual([3, 8000]));
  first.end();
  say(start('Cortado', 'Dr. Okonjo'), 2, 5);
  await eventually(() => expect(audioOf(deepgram)).toHaveLength(16_000));
  expect(callers).toHaveLength(2);
});

it('gives older models single keywords', async () => {
  const { caller, start } = await microphone({}, 'nova-2-general');
  await caller(0);
  start('flat white', 'Okonjo:-10');
  expect((await caller(1)).url.searchParams.getAll('keywords')).toEqual(['Okonjo', 'flat', 'white']);
});

it('is given only the likeliest terms when there are more than it takes', async () => {
  const { choice, requests } = await service('deepgram');
  const recognizer = await loadRecognizer({ ...choice, model: 'nova-3' }, testAssets());
  const phrases = Array.from({ length: 900 }, (_, i) => `駅${i}`);
  await recognizer.transcribe(new Int16Array(1600).fill(1), never, { phrases });
  expect(phrases.slice(0, 100)).toContain(requests[0].keyterm);
});

it('refuses a Flux model at once', async () => {
  const choice = { ...(await service('deepgram')).choice, model: 'flux-general-en' };
  await expect(loadRecognizer(choice, testAssets())).rejects.toMatchObject({ code: 'usage' });
});

it.each([
  ['', 'true'],
  ['?mip_opt_out=false', 'false'],
])('opts out of training, live and for clips, unless the address says not to (%s)', async (query, sent) => {
  const { choice } = await service('deepgram');
  const asked: (string | null)[] = [];
  const note = (url: any): any => {
    asked.push(new URL(url).searchParams.get('mip_opt_out'));
    return new Promise(() => {});
  };
  const assets = testAssets({ fetch: note, openSocket: note });
  const recognizer = await loadRecognizer(
    { ...choice, baseUrl: choice.baseUrl + query },
    assets,
    new FakeClock(),
  );
  recognizer.listen!(new AbortController().signal);
  void recognizer.transcribe(new Int16Array(1600), new AbortController().signal);
  await eventually(() => expect(asked).toEqual([sent, sent]));
});
