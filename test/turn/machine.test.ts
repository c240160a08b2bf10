import fc from 'fast-check';
import { expect, test } from 'vitest';
import { phrasebookFor } from '../../src/language/index.ts';
import { step, wakeAt } from '../../src/turn/machine.ts';
import { initialState } from '../../src/turn/state.ts';
import { readTranscript, type Transcript } from '../../src/turn/transcripts.ts';
import { view } from '../../src/turn/view.ts';

const heard = fc.record({
  text: fc.constantFrom('Go on.', 'go on', 'Stop.'),
  kind: fc.constantFrom('words', 'words', 'backchannel', 'echo', 'nothing'),
  doubt: fc.constantFrom(0, 1, 2, 3),
});
const small = fc.integer({ min: 1, max: 6 });
const input = (type: string, fields = {}) => fc.record({ type: fc.constant(type), ...fields });
const inputs = fc.oneof(
  input('typed', { text: fc.constant('Hello') }),
  ...['stop_pressed', 'voice_started', 'voice_paused', 'voice_ended', 'voice_lost', 'woken'].map((type) =>
    input(type),
  ),
  input('words_settled', { heard }),
  input('transcribed', { heard }),
  input('silence_heard', { length: fc.constantFrom(96, 600, 3000) }),
  input('audible', { audible: fc.boolean() }),
  input('say', { text: fc.constant('May I?') }),
  input('finished', { reply: small }),
  input('job_started', { call: fc.constantFrom('a', 'b'), reply: small }),
  input('job_settled', { call: fc.constantFrom('a', 'b') }),
  input('question_changed', { question: fc.constantFrom('q', 'r', undefined) }),
);

test('whatever happens, in whatever order, the machine keeps its rules', () => {
  const history = fc.array(fc.tuple(inputs, fc.constantFrom(0, 30, 200, 700)), {
    minLength: 20,
    maxLength: 80,
  });
  fc.assert(
    fc.property(history, (steps) => {
      let state = initialState();
      let now = 0;
      const replies = new Map<number, string>();
      for (const [next, delay] of steps as any) {
        now += delay;
        if (next.type === 'finished' && replies.get(next.reply) === 'draft') continue;
        if (next.type === 'finished') replies.delete(next.reply);
        const before = structuredClone(state);
        const result = step(state, { ...next, at: now }, now);
        expect(state).toEqual(before);
        state = result.state;

        for (const effect of result.effects) {
          if (effect.type === 'draft') {
            expect([...replies.values()].filter((kind) => kind !== 'speak')).toEqual([]);
            expect(effect.reply).toBeGreaterThan(before.lastReply);
          }
          if (effect.type === 'commit') expect(replies.get(effect.reply)).toBe('draft');
          if (effect.type === 'commit' && effect.cause.type === 'speech')
            expect(['silence_heard', 'transcribed', 'voice_ended']).toContain(next.type);
          if (effect.type === 'answer') expect(before.question).toBeDefined();
          if (effect.type === 'abort') expect(replies.delete(effect.reply)).toBe(true);
          else if ('reply' in effect) replies.set(effect.reply, effect.type);
        }
        expect(new Set(replies.keys())).toEqual(
          new Set([...state.asides, ...(state.reply ? [state.reply.id] : [])]),
        );
        expect(wakeAt(state) ?? Number.POSITIVE_INFINITY).toBeGreaterThan(now);
        if (!state.utterance) {
          expect(state.reply?.draft).toBeUndefined();
          expect(view(state).playback).toBe('normal');
        }
      }
    }),
    { seed: 1, numRuns: 400 },
  );
});

const read = (transcript: Partial<Transcript>, setting = {}) =>
  readTranscript(
    { text: '', echo: 'none', ...transcript },
    { overheard: '', lastSaid: '', isBinding: false, ...setting },
    phrasebookFor('en'),
  );

test.each([
  ['What time is it?', '', 'none', 'words'],
  ['...', '', 'none', 'nothing'],
  ['Uh-huh.', 'It opens at nine.', 'none', 'backchannel'],
  ['Okay.', 'Shall we begin?', 'none', 'words'],
  ['The muse', 'The museum opens at nine.', 'some', 'echo'],
  ['museum open sat nine', 'The museum opens at nine.', 'some', 'echo'],
  ['Them you see.', 'The museum opens at nine.', 'all', 'echo'],
  ['Yes.', 'Yes, it opens at nine.', 'some', 'echo'],
  ['The yellow ticket.', 'The red or the yellow ticket?', 'none', 'words'],
  ['No.', 'I know it is not open.', 'some', 'words'],
  ['When does the cafe open?', 'The museum opens at nine.', 'some', 'words'],
] as const)('%j, heard over %j with %s of it in the sound, is %s', (text, overheard, echo, kind) => {
  expect(read({ text, echo }, { overheard }).kind).toBe(kind);
});

test.each([
  ['4, 7, 1, 9.', { digits: 8 }, 3],
  ['It is four seven oh nine, let me see.', { digits: 8 }, 3],
  ['4719-2208,', { digits: 8 }, 0],
  ['Forty-seven, nineteen, double two, zero eight.', { digits: 8 }, 0],
  ['Two hundred thirty.', { digits: 3 }, 0],
  ['12, no, 4719.', { digits: 4 }, 0],
  ['12, no, 471.', { digits: 4 }, 2],
  ['I lost my card.', { digits: 8 }, 0],
  ['Four one five.', {}, 2],
  ['Twenty-three.', {}, 0],
  ['My number is 415.', undefined, 1],
  ['Come at 4:30.', undefined, 0],
  ['Yellow.', undefined, 0],
  ['Hmm.', undefined, 1],
  ['I want.', undefined, 1],
  ['The.', undefined, 2],
])('after a question, %j, where the number asked for is %j, leaves a doubt of %i', (text, number, doubt) => {
  expect(read({ text, expected: { number } }, { lastSaid: 'Which is it?' }).doubt).toBe(doubt);
});

test('a word or two may be a beginning if nothing was asked, and may be taken back before a tool runs', () => {
  expect(read({ text: 'Yellow.' }).doubt).toBe(1);
  expect(read({ text: 'Yes.' }, { lastSaid: 'Shall I pay?', isBinding: true }).doubt).toBe(1);
});
