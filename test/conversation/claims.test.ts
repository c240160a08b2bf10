import { expect, test } from 'vitest';
import { call } from '../support/scripted.ts';
import { talk, toolSource } from '../support/talk.ts';

const CLAIM = "I've deleted invoice 1041.";
const remove = (id: number) => call('books/delete_invoice', { id });
const books = (policy = {}) =>
  toolSource(
    'books',
    {
      delete_invoice({ id }: any) {
        if (id === 13) throw new Error('It is locked.');
        return id === 99 ? new Promise(() => {}) : 'OK';
      },
      get_invoice: { readOnly: true, run: () => '{"id": 1041, "status": "paid", "deleted": false}' },
    },
    policy,
  );

/** What is marked in the last reply, after the person has typed each line. */
async function marked(rounds: any[], lines = ['Do it'], policy = {}) {
  const t = await talk(rounds, { tools: [books(policy)], sound: false });
  for (const line of lines) await t.type(line);
  return (await t.facts('reply_ended')).findLast(({ timings }) => timings).unbacked_claims;
}

test.each([
  ['no call', [`Sure. ${CLAIM} Anything else?`]],
  ['a call that only reads', [[call('books/get_invoice', { id: 1041 })], CLAIM]],
  ['a call that failed', [[remove(13)], CLAIM]],
  ['a tool that does not exist', [[call('books/shred')], CLAIM]],
])('a claim is marked after %s', async (_, rounds) => {
  expect(await marked(rounds)).toEqual([CLAIM]);
});

test('a claim is marked after a refusal, and while its call is pending', async () => {
  expect(await marked([[remove(1041)], CLAIM], ['Do it', 'No'], { approval: 'always' })).toEqual([CLAIM]);
  expect(await marked([[remove(99)], CLAIM], ['Do it', 'Well?'])).toEqual([CLAIM]);
});

test('a call that worked backs a claim, but not one about the call beside it that failed', async () => {
  expect(await marked([[remove(1041)], `Done. ${CLAIM}`])).toBeUndefined();
  const both = [remove(1041), remove(13)];
  expect(await marked([both, "I deleted 1041, but I couldn't delete 13."])).toBeUndefined();
  expect(await marked([both, 'I deleted 1041 and 13.'])).toEqual(['I deleted 1041 and 13.']);
});

test.each([
  ['Yes, I already deleted invoice 1041.', false],
  ['Invoice 1041 has been removed.', false],
  ["I've deleted invoice 1042.", true],
  ["I've restored invoice 1041.", true],
  ["I've deleted the invoice.", true],
  ['Done.', true],
])('a turn after a deletion, %j is marked: %s', async (reply, isMarked) => {
  const rounds = [[remove(1041)], 'I removed it.', reply];
  expect(await marked(rounds, ['Delete 1041', 'And?'])).toEqual(isMarked ? [reply] : undefined);
});

test('a result backs the sentence that restates it', async () => {
  expect(
    await marked([[call('books/get_invoice', { id: 1041 })], 'Invoice 1041 has been paid.']),
  ).toBeUndefined();
});

test('the operator is told at once, and a visitor never', async () => {
  const told = async (role: string) => {
    const t = await talk([CLAIM], { role, sound: false });
    await t.type('Do it');
    expect([t.said(), t.model.prompts.length]).toEqual([[CLAIM], 1]);
    return t.events.filter((event) => /back/.test(JSON.stringify(event).replace('playback', '')));
  };
  expect(await told('operator')).toMatchObject([
    { type: 'notice', message: `No successful call backs this claim: “${CLAIM}”` },
  ]);
  expect(await told('visitor')).toEqual([]);
});
