import fc from 'fast-check';
import { expect, test } from 'vitest';
import { phrasebookFor } from '../../src/language/index.ts';
import { step, wakeAt } from '../../src/turn/machine.ts';
import { initialState } from '../../src/turn/state.ts';
import { readTranscript } from '../../src/turn/transcripts.ts';
import { view } from '../../src/turn/view.ts';

const heard = fc.record({
  text: fc.constantFrom('Go on.', 'go on', 'Stop.'),
  kind: fc.constantFrom('words', 'words', 'backchannel', 'echo', 'nothing'),
  doubt: fc.constantFrom(0, 1, 2),
});
const small = fc.integer({ min: 1, max: 6 });
const input = (type: string, fields = {}) => fc.record({ type: fc.constant(type), ...fields });
const inputs = fc.oneof(
  input('typed', { text: fc.constant('Hello') }),
  ...['stop_pressed', 'voice_started', 'voice_paused', 'voice_ended', 'woken'].map((type) => input(type)),
  input('words_settled', { heard }),
  input('transcribed', { heard }),
  input('judged', { finished: fc.boolean() }),
  input('unjudged', {}),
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

test.each([
  ['What time is it?', '', 'words'],
  ['...', '', 'nothing'],
  ['Uh-huh.', 'It opens at nine.', 'backchannel'],
  ['Okay.', 'Shall we begin?', 'words'],
  ['The muse', 'The museum opens at nine.', 'echo'],
  ['museum open sat nine', 'The museum opens at nine.', 'echo'],
  ['Yes.', 'Yes, it opens at nine.', 'echo'],
  ['No.', 'I know it is not open.', 'words'],
  ['When does the cafe open?', 'The museum opens at nine.', 'words'],
])('%j, heard over %j, is %s', (text, overheard, kind) => {
  expect(readTranscript(text, overheard, phrasebookFor('en')).kind).toBe(kind);
});
