import { beforeAll, describe, expect, it } from 'vitest';
import type { Expectation, Recognizer } from '../../src/hearing/types.ts';
import { loadRecognizer } from '../../src/providers/speech/index.ts';
import { Favour } from '../../src/providers/speech/moonshine/favour.ts';
import { respelled } from '../../src/providers/speech/moonshine/spellings.ts';
import { testAssets } from '../support/assets.ts';
import { talk, toolSource } from '../support/talk.ts';
import { inRoom, LOADING, never, silence } from './audio.ts';
import { prompt } from './prompts.ts';

describe("a person's recorded answer", () => {
  let recognizer: Recognizer;
  beforeAll(async () => {
    const loaded = await loadRecognizer({ provider: 'embedded' }, testAssets());
    recognizer = loaded;
    return () => loaded.close();
  }, LOADING);

  /** What a conversation makes of the recording, once its presenter has said `question`. */
  async function answer(question: string, recording: string, options = {}): Promise<string> {
    let heard: Promise<string> | undefined;
    const transcribe = (_: unknown, signal: AbortSignal, expectation: Expectation) =>
      (heard = recognizer.transcribe(prompt(recording), signal, expectation));
    const t = await talk([question], { sound: false, hearing: { recognizer: { transcribe } }, ...options });
    await t.type('Hello');
    await t.speak('');
    await t.pass(200);
    return heard!;
  }

  it('is a number when one was asked for', async () => {
    expect(await answer('How can I help?', 'digits/8')).not.toMatch(/eight|8/i);
    expect(await answer('How many people?', 'digits/8')).toMatch(/^(eight|8)\W*$/i);
  });

  it.each([
    ['vm-no', /^no\W*$/i],
    ['goodbye', /^good\W?bye\W*$/i],
    ['one-moment-please', /^one moment\W+please\W*$/i],
  ])('is not made a number when it is %s', async (recording, words) => {
    expect(await answer('How many people?', recording)).toMatch(words);
  });

  it("is a tool's value, a choice just offered, or in `vocabulary`", async () => {
    const inputSchema = { type: 'object', properties: { dance: { enum: ['waltz', 'foxtrot'] } } };
    const tools = [toolSource('school', { book: { inputSchema } })];
    expect(await answer('Which dance?', 'phonetic/f_p')).not.toMatch(/foxtrot/i);
    expect(await answer('Which dance?', 'phonetic/f_p', { tools })).toMatch(/^foxtrot\W*$/i);
    expect(await answer('Waltz or foxtrot?', 'phonetic/f_p')).toMatch(/^foxtrot\W*$/i);
    expect(await answer('What weight?', 'phonetic/k_p')).not.toMatch(/kilo/i);
    expect(await answer('What weight?', 'phonetic/k_p', { agent: { vocabulary: ['kilo'] } })).toMatch(
      /^kilo/i,
    );
  });

  it('gains no word that was not said, and noise gains none at all', async () => {
    const expectation = { phrases: ['pound sterling', 'passport', 'a little bit of pasta'], number: {} };
    expect(await recognizer.transcribe(prompt('agent-pass'), never, expectation)).toMatch(
      /^please enter your password,? followed by the pound key\W*$/i,
    );
    expect(await recognizer.transcribe(inRoom(silence(3), 1, 800), never, expectation)).toBe('');
  });
});

describe("a transcript's bonus", () => {
  const favour = new Favour({ phrases: ['oat milk', 'sixteen ounce', 'iced tea'], number: {} }, () => 1);
  const bonus = (pieces: string) =>
    favour.atEnd(pieces.split(' ').reduce((progress, piece) => favour.after(progress, piece), favour.start));

  it('is the same however a phrase is written', () => {
    expect(bonus('▁oat ▁milk')).toBeGreaterThan(0);
    for (const pieces of ['▁O at - Mil k .', '▁a ▁ 1 6 ▁ounce', '▁ice ▁tea', '▁no ▁milk', '▁oat ▁oat ▁milk'])
      expect(bonus(pieces), pieces).toBeCloseTo(bonus('▁oat ▁milk'));
    expect(bonus('▁ 4 4 7 1 .')).toBeCloseTo(bonus('▁Four , ▁seven'));
  });

  it('is taken back when a phrase or a bare number turns out to be something else', () => {
    for (const pieces of ['▁oat', '▁oat ▁milk y', '▁co at ▁milk', '▁oat , ▁milk', '▁four ▁me'])
      expect(bonus(pieces), pieces).toBe(0);
  });

  it('does not grow by repeating a phrase', () => {
    expect(bonus('▁oat ▁milk ▁oat ▁milk')).toBe(bonus('▁oat ▁milk'));
  });
});

it('puts back an ending that nobody sounds, and no other', () => {
  const phrases = ['iced tea', 'mashed potatoes', 'deleted files', 'smoked salt', 'smoke salt'];
  expect(respelled('Ice-tea, rice tea and mash potatoes. Delete files. Smoke salt.', phrases)).toBe(
    'iced tea, rice tea and mashed potatoes. Delete files. Smoke salt.',
  );
});
