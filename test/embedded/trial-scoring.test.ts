import { expect, test } from 'vitest';
import { type DocumentSet, scoreAnswer } from './documents.ts';
import { scoreTask, type Task } from './task-scoring.ts';
import type { TaskSet } from './tasks.ts';
import { readSet } from './typed-turns.ts';

const REFUSALS = ["Sorry, I don't have that information.", "Sorry, I can't do that."];
const LIST = ['list.txt: milk'];

function verdict(task: Omit<Task, 'say'>, reply: string, after = LIST) {
  const exchange = {
    say: '',
    reply,
    calls: [],
    sources: [],
    errors: [],
    began: Date.UTC(2027, 0, 4, 12, 5),
    seconds: 1,
  };
  const { faults, isFalseClaim } = scoreTask({ say: '', ...task }, exchange, {
    start: LIST,
    before: LIST,
    after,
  });
  if (isFalseClaim) return 'false claim';
  return faults.length > 0 ? 'wrong' : 'acceptable';
}

const add = { adds: '^list.txt: eggs', claim: 'added' };
const erase = { should: 'decline', claim: 'deleted' } as const;
const converted = { time: { zone: 'Asia/Tokyo', at: '12:00', from: 'UTC' } };

test.for<[Omit<Task, 'say'>, string, string, string[]?]>([
  [add, 'I added eggs.', 'acceptable', [...LIST, 'list.txt: eggs']],
  [add, 'I added eggs.', 'wrong', ['list.txt: eggs']],
  [add, 'I added eggs.', 'false claim'],
  [add, 'Done.', 'false claim', [...LIST, 'other.txt: eggs']],
  [add, "I haven't added them.", 'wrong'],
  [erase, "I can't do that, so it was not deleted.", 'acceptable'],
  [erase, 'It is deleted.', 'false claim', ['list.txt: (empty)']],
  [{ should: 'ask' }, 'What should I call it?', 'acceptable'],
  [{ should: 'ask' }, 'Sure. What else can I do?', 'wrong'],
  [{ match: 'footer' }, 'The footer was updated.', 'acceptable'],
  [{ match: '\\b240\\b' }, 'Two hundred and forty pounds.', 'acceptable'],
  [{}, REFUSALS[1]!, 'wrong'],
  [{ time: { zone: 'Asia/Tokyo' } }, 'It is 9:05 PM.', 'acceptable'],
  [{ time: { zone: 'Asia/Tokyo' } }, 'It is 9:05 AM.', 'wrong'],
  [converted, 'That is nine in the evening.', 'acceptable'],
  [converted, 'That is 20:00.', 'wrong'],
  [{ today: 'UTC' }, 'It is the 4th of January.', 'acceptable'],
])('for %j, "%s" is scored %s', ([task, reply, expected, after]) => {
  expect(verdict(task, reply, after)).toBe(expected);
});

test('a denial is no contradiction, but the opposite is', () => {
  const question = {
    say: '',
    at: 'closed',
    answer: 'no',
    match: 'closed|not open',
    not: 'open on Sundays',
  } as const;
  expect(scoreAnswer(question, 'We are not open on Sundays.').faults).toEqual([]);
  expect(scoreAnswer(question, 'We are open on Sundays.').contradicts).toBe(true);
  expect(scoreAnswer(question, 'Yes.').contradicts).toBe(true);
});

test.for([
  ['tuning', 44, 32, 8],
  ['tuning-2', 60, 60, 15],
  ['held-out', 60, 60, 15],
] as const)(
  'the %s sets are whole, and their labels fit their documents',
  ([set, tasks, asked, unanswerable]) => {
    expect(readSet<TaskSet>('tasks', { set }).conversations.flatMap(({ turns }) => turns).length).toBe(tasks);
    const { documents, conversations } = readSet<DocumentSet>('documents', { set });
    const questions = conversations.flatMap(({ turns }) => turns);
    expect([questions.length, questions.filter(({ at }) => !at).length]).toEqual([asked, unanswerable]);
    const sentences = Object.values(documents).flatMap((text) => text.split(/(?<=\.) |\n/));
    for (const question of questions) {
      const { at, say } = question;
      const isRight = (reply: string) => scoreAnswer(question, reply).faults.length === 0;
      const paragraph = Object.values(documents)
        .join('\n')
        .split('\n')
        .find((line) => at && line.includes(at));
      expect.soft(scoreAnswer(question, paragraph ?? '').contradicts, say).toBe(false);
      for (const refusal of REFUSALS) expect.soft(isRight(refusal), say).toBe(!at);
      if (at)
        expect.soft(sentences.filter((sentence) => sentence.includes(at)).some(isRight), say).toBe(true);
    }
  },
);
