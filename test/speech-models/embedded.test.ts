import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { collect } from '../../src/base/flow.ts';
import { PRESENTERS } from '../../src/protocol/presenters.ts';
import { loadHearing, loadVoice } from '../../src/providers/speech/index.ts';
import { splitAtPauses } from '../../src/providers/speech/moonshine/clips.ts';
import { VOICES } from '../../src/providers/speech/voices.ts';
import { largest } from '../../src/speech/samples.ts';
import { testAssets } from '../support/assets.ts';
import { inRoom, join, LOADING, never, record, silence, voicesIn } from './audio.ts';
import { wordErrors } from './word-errors.ts';

const QUESTION = 'Can you show me a fun video?';

let hearing: Awaited<ReturnType<typeof loadHearing>>;
let voice: Awaited<ReturnType<typeof loadVoice>>;
let question: Int16Array;

beforeAll(async () => {
  [hearing, voice] = await Promise.all([
    loadHearing({ provider: 'embedded' }, testAssets()),
    loadVoice({ provider: 'embedded', voice: 'kristin' }, testAssets()),
  ]);
  question = await record(voice, QUESTION);
}, LOADING);

afterAll(() => Promise.all([hearing?.close(), voice?.close()]));

const hear = (clip: Int16Array) => hearing.recognizer.transcribe(clip, never);
const judge = (clip: Int16Array) => voicesIn(clip, hearing.detector);

async function expectHeard(text: string, change = (clip: Int16Array) => clip) {
  const heard = await hear(change(await record(voice, text)));
  expect(wordErrors(text, heard).errors, heard).toBe(0);
}

describe('text through the voice and back through hearing', () => {
  it.each([QUESTION, 'The ticket costs $7.25.', "I don't know why the roses aren't growing."])('%s', (text) =>
    expectHeard(text),
  );

  it.each(['Yes.', 'No.', 'Stop.', 'Always.'])('%s, alone in a room', (text) =>
    expectHeard(text, (clip) => inRoom(join(silence(0.5), clip, silence(1)), 0.5, 60)),
  );

  it('survives a very quiet microphone', () => expectHeard(QUESTION, (clip) => inRoom(clip, 0.02, 2)));

  it('loses nothing of a long clip', { timeout: 120_000 }, async () => {
    const [first, last] = [
      await record(voice, 'Good morning, everyone.'),
      await record(voice, 'That is all for today.'),
    ];
    const clip = join(first, silence(9), question, silence(9), question, silence(9), last);
    const pieces = [...splitAtPauses(clip)];
    expect(pieces.length).toBeGreaterThan(1);
    expect(pieces.reduce((sum, piece) => sum + piece.length, 0)).toBe(clip.length);
    const heard = await hear(clip);
    const said = `Good morning, everyone. ${QUESTION} ${QUESTION} That is all for today.`;
    expect(wordErrors(said, heard).errors, heard).toBeLessThan(4);
  });
});

describe('the recogniser', () => {
  it.each([
    ['nothing', new Int16Array()],
    ['a click', new Int16Array(400).fill(9000)],
    ['silence', silence(3)],
    ['noise', inRoom(silence(3), 1, 800)],
  ])('hears no words in %s', async (_, clip) => expect(await hear(clip)).toBe(''));
});

describe('the detector', () => {
  it('tells speech from the quiet around it, frame for frame', async () => {
    const clip = inRoom(join(silence(1), question, silence(1)), 0.5, 60);
    const voices = await judge(clip);
    expect(voices).toHaveLength(Math.floor(clip.length / 512));
    expect(Math.max(...voices.slice(0, 30), ...voices.slice(-20))).toBeLessThan(0.3);
    expect(voices.filter((value) => value > 0.5).length).toBeGreaterThan(25);
  });

  it.each([
    ['a loud voice in silence', 1, 0],
    ['a faint voice in a quiet room', 0.02, 10],
    ['a quiet voice in a noisy room', 0.15, 150],
  ])('rests on the background, and wakes at once for %s', async (_, gain, noise) => {
    const lead = 125;
    const voices = await judge(inRoom(join(new Int16Array(lead * 512), question), gain, noise));
    // The model never gives exactly zero, so these frames did not reach it.
    expect(voices.slice(lead - 40, lead).filter((value) => value === 0).length).toBeGreaterThan(35);
    const onset = voices.findIndex((value) => value > 0.5);
    expect(onset).toBeGreaterThanOrEqual(lead);
    expect(onset).toBeLessThanOrEqual(lead + 5);
  });

  it('judges microphones together just as it does alone', async () => {
    const clips = [question, join(silence(0.5), question), inRoom(silence(1), 1, 2000)];
    const together = await Promise.all(clips.map(judge));
    for (const [index, clip] of clips.entries()) {
      expect(together[index]).toEqual((await judge(clip)).map((value) => expect.closeTo(value, 2)));
    }
  });

  it('judges frames that come in bursts just as it does one by one', async () => {
    // In noise this loud, every frame reaches the model.
    const clip = inRoom(question, 1, 2000);
    const bursts = await Promise.all([3, 20].map((atOnce) => voicesIn(clip, hearing.detector, atOnce)));
    const expected = (await judge(clip)).map((value) => expect.closeTo(value, 2));
    expect(bursts).toEqual([expected, expected]);
  });
});

describe('the voice', () => {
  it('exists for every presenter', () => {
    for (const presenter of Object.values(PRESENTERS)) expect(VOICES).toHaveProperty(presenter.voice);
  });

  it('names the voices when asked for another', async () => {
    await expect(
      loadVoice({ provider: 'embedded', voice: 'constructor' }, testAssets()),
    ).rejects.toMatchObject({
      code: 'usage',
      remedy: expect.stringContaining('kristin'),
    });
  });

  it('starts at once, shapes each sound in order, and ends with a closed mouth and a pause', async () => {
    const { samples, sampleRate, visemes } = (await collect(voice.speak('My five shoes.', never)))[0]!;
    expect(visemes.map(({ viseme }) => viseme).join(' ')).toBe('PP aa I FF aa I FF CH U SS sil');
    const times = visemes.map(({ at }) => at);
    expect(times).toEqual([...new Set(times)].sort((a, b) => a - b));
    expect(largest(samples.subarray(0, sampleRate / 25))).toBeGreaterThan(50);
    expect(largest(samples.subarray(-sampleRate / 4))).toBe(0);
  });

  it('puts its visemes where their sounds are', async () => {
    const { samples, visemes } = (await collect(voice.speak('I saw a sad sausage.', never)))[0]!;
    const crossingRate = (shape: string) => {
      const parts = visemes.flatMap(({ viseme, at }, i) =>
        viseme === shape ? [samples.subarray(at, visemes[i + 1]!.at)] : [],
      );
      const sound = join(...parts);
      return sound.filter((sample, i) => sample * (sound[i + 1] ?? 0) < 0).length / sound.length;
    };
    // A hiss crosses zero far more often than a vowel.
    expect(crossingRate('SS')).toBeGreaterThan(2 * crossingRate('O'));
  });

  it('marks its way through the text as written', async () => {
    const text = 'It is $5. "Pay now!"';
    const chunks = await collect(voice.speak(text, never));
    const heard = chunks.flatMap(({ words }) => words.map(({ end }) => text.slice(0, end)));
    expect(heard).toEqual([
      'It',
      'It is',
      'It is ',
      'It is $5',
      'It is $5.',
      'It is $5. "Pay',
      'It is $5. "Pay now',
      text,
    ]);
    for (const { words, samples } of chunks) expect(words.at(-1)!.at).toBeLessThan(samples.length);
  });

  it.each(['', ' ... ', '🎉'])('is silent for %j', async (text) => {
    expect(await collect(voice.speak(text, never))).toEqual([]);
  });

  it('lets the process exit cleanly in the middle of a phrase', { timeout: 120_000 }, async () => {
    const { cache, modelsFolder } = testAssets();
    const script = `
      const { loadVoice } = await import('./dist/providers/speech/index.js');
      const assets = { ...${JSON.stringify({ cache, modelsFolder })}, signal: new AbortController().signal };
      const voice = await loadVoice({ provider: 'embedded', voice: 'kristin' }, assets);
      voice.speak('many words '.repeat(15), assets.signal).next();
      setTimeout(() => process.exit(0), 100);`;
    const { stderr } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script]);
    expect(stderr).toBe('');
  });

  it('stops when aborted, and serves the next speaker', async () => {
    const abort = new AbortController();
    const speech = collect(voice.speak('One sentence. And another.', abort.signal));
    abort.abort(new Error('interrupted'));
    await expect(speech).rejects.toThrow('interrupted');
    expect(await collect(voice.speak('Hello.', never))).toHaveLength(1);
  });
});
