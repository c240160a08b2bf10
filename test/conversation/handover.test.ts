import { expect, test } from 'vitest';
import { call } from '../support/scripted.ts';
import { talk, toolSource } from '../support/talk.ts';

const changes = async (t: any) => (await t.facts('person_changed')).map(({ change }: any) => change);
const said = (t: any) => t.events.flatMap(({ type, text }: any) => (type === 'phrase' ? text : [])).join(' ');

test('if nobody comes, the presenter says so and carries on', async () => {
  const t = await talk([call('compere/ask_for_person'), 'I have asked.', 'Still here.'], {
    agent: { handover: true },
  });
  await t.type('A person, please');
  await t.pass(2000);
  await t.clock.advance(90_000);
  await t.pass(5000);
  await t.type('Hello?');
  expect(await changes(t)).toEqual(['requested', 'nobody_came']);
  expect(said(t)).toContain('nobody is free');
  expect(t.history().join()).toContain('No member of staff came');
});

test('a person who goes silent loses the conversation, and one who shows signs of life keeps it', async () => {
  const t = await talk(['Back again.']);
  await t.conversation.handover.act({ type: 'takeover', operator: 'Jo' });
  await t.pass(3000);
  await t.clock.advance(100_000);
  await t.conversation.handover.act({ type: 'takeover', operator: 'Jo' });
  await t.clock.advance(100_000);
  await t.speak('Are you there?');
  await t.pass(2000);
  expect([await changes(t), t.model.prompts.length, said(t)]).toEqual([
    ['joined'],
    0,
    'You are now talking with a person.',
  ]);
  await t.clock.advance(20_000);
  await t.type('Hello?');
  expect(await changes(t)).toEqual(['joined', 'vanished']);
  expect(t.history().join()).toContain('Are you there?');
});

test('a yes to the person does not approve what the model had asked, and the hold outlasts a move', async () => {
  const shop = toolSource('shop', { pay: () => 'Paid.' }, { approval: 'always' });
  const t = await talk([call('shop/pay'), 'Paid.'], { tools: [shop] });
  await t.type('Pay');
  await t.pass(500);
  await t.conversation.handover.act({ type: 'takeover' });
  await t.type('Yes');
  await t.pass(3000);
  expect([t.calls, t.model.prompts.length, (await t.facts('user_said')).at(-1).text]).toEqual([[], 1, 'Yes']);

  await t.conversation.release();
  const moved = await talk(['Hello.'], { store: t.store, resume: t.conversation.id });
  await moved.type('Hello?');
  expect(moved.model.prompts).toEqual([]);
  await expect(moved.conversation.handover.act({ type: 'takeover' })).rejects.toThrow('Someone else');
});
