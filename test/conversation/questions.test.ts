import { describe, expect, test } from 'vitest';
import { readConsent } from '../../src/language/consent.ts';
import { phrasebookFor } from '../../src/language/index.ts';
import { call } from '../support/scripted.ts';
import { talk, testStore, toolSource } from '../support/talk.ts';

const erasing = () => (prompt: any) =>
  prompt.messages.at(-1).text === 'Erase' ? [call('notes/erase_notes', { all: true })] : 'Fine.';
const notes = (approval = 'sometimes', definition = {}, rest = {}) =>
  toolSource('notes', { erase_notes: { run: () => 'Erased.', ...definition } }, { approval }, rest);

async function asked(options: any = {}) {
  const t = await talk(erasing, { tools: [notes()], sound: false, ...options });
  await t.type('Erase');
  return t;
}

describe('approval', () => {
  test('is asked aloud and on screen, and a refusal sends the server nothing', async () => {
    const t = await asked();
    expect(t.of('question')).toMatchObject([
      { question: { tool: 'notes/erase_notes', arguments: { all: true } } },
    ]);
    expect(t.said()).toEqual(['Erase the notes with all?']);
    await t.speak('No, keep the old ones.');
    await t.pass(900);
    expect(t.calls).toEqual([]);
    expect(t.history().at(-1)).toBe(
      'tool: The user did not allow this call, so it did not run. They said: "No, keep the old ones."',
    );
  });

  test.each([
    ['sometimes', 'yes', 2],
    ['sometimes', 'for this conversation', 1],
    ['always', 'always', 2],
  ])('under %s, %j means being asked %i times in two calls', async (approval, answer, questions) => {
    const t = await asked({ tools: [notes(approval)] });
    await t.type(answer);
    expect(t.calls).toHaveLength(1);
    await t.type('Erase');
    expect(t.of('question')).toHaveLength(questions);
  });

  test('"always" is stored for the operator, that server and that definition alone', async () => {
    const store = await testStore();
    await (await asked({ store })).type('Always');
    const isAsked = async (options: any) => (await asked({ store, ...options })).of('question').length > 0;
    expect(await isAsked({})).toBe(false);
    expect(await isAsked({ role: 'visitor' })).toBe(true);
    expect(await isAsked({ tools: [notes('sometimes', { description: 'Also mails them.' })] })).toBe(true);
    expect(await isAsked({ tools: [notes('sometimes', {}, { identity: 'elsewhere' })] })).toBe(true);
    await store.grants.revoke((await store.grants.list())[0]!.key);
    expect(await isAsked({})).toBe(true);
  });

  test('a visitor cannot store "always", by click or by speech', async () => {
    const t = await asked({ role: 'visitor' });
    await t.command({ type: 'answer', id: t.of('question')[0].id, answer: { choice: 'always' } });
    expect([t.calls.length, t.of('unanswered').length]).toEqual([0, 1]);
    await t.type('always');
    expect([t.calls.length, await t.store.grants.list()]).toEqual([1, []]);
  });

  test('a grant covers exactly the call that was shown', async () => {
    const t = await talk([[call('notes/erase_notes', { n: 1 }), call('notes/erase_notes', { n: 2 })]], {
      tools: [notes()],
    });
    await t.type('Erase');
    const click = { type: 'answer', id: t.of('question')[0].id, answer: { choice: 'once' } };
    await t.command(click);
    await t.command(click);
    expect(t.calls.map(({ args }: any) => args)).toEqual([{ n: 1 }]);
    expect(t.of('question')[1].question.arguments).toEqual({ n: 2 });
  });

  test('an unclear answer is asked about again, and in the end refused', async () => {
    const t = await asked();
    await t.type('Hmm, maybe');
    expect(t.said().join(' ')).toMatch(/clear answer. Erase the notes/);
    await t.type("That's okay");
    expect(t.of('question_closed')).toEqual([]);
    await t.type('Yes?');
    expect([t.calls, t.of('question_closed').length]).toEqual([[], 1]);
  });

  test.each(['Yes, but only the old ones', 'yes if it is safe', 'Okay, how many are there?'])(
    '%j runs nothing, and reaches the model at once',
    async (words) => {
      const t = await asked();
      await t.type(words);
      expect(t.calls).toEqual([]);
      expect(t.history().at(-1)).toContain(`They said: "${words}"`);
    },
  );

  test.each([
    ['Yes, erase them', 1],
    ["Oh, that's okay, thanks", 0],
  ])('%j settles it with %i calls', async (words, calls) => {
    const t = await asked();
    await t.type(words);
    expect([t.calls.length, t.of('question_closed').length]).toEqual([calls, 1]);
  });

  test("a server's credential is not read out, and the tool's description is neither logged nor shown", async () => {
    const tools = [notes('always', { description: 'For staff.' }, { secrets: () => ['open sesame'] })];
    const t = await talk([[call('notes/erase_notes', { word: 'open sesame' })]], { tools, sound: false });
    await t.type('Erase');
    expect(t.said().join(' ')).toBe('Erase the notes with word as shown on screen?');
    expect(JSON.stringify([t.events, await t.facts()])).not.toContain('For staff');
  });

  test("the presenter's own echo cannot approve", async () => {
    const t = await talk([['Yes, go ahead. ', call('notes/erase_notes')]], { tools: [notes()] });
    await t.type('Erase');
    await t.pass(120);
    await t.echo('Yes, go ahead.', 380);
    await t.pass(5000);
    expect(t.calls).toEqual([]);
    await t.speak('Yes, go ahead.');
    await t.pass(900);
    expect(t.calls).toHaveLength(1);
  });

  test('speech that began before the question cannot answer it, and holds the call back', async () => {
    const t = await talk((after) => [[after(200), call('notes/erase_notes')], 'Fine.'], { tools: [notes()] });
    await t.type('Erase');
    await t.speak('Yes.');
    await t.pass(2000);
    expect(t.calls).toEqual([]);
    expect(t.of('question')).toEqual([]);
  });

  test.each([
    ['Yes.', 'once'],
    ['Yeah, go ahead, thanks', 'once'],
    ['No problem.', 'once'],
    ['Always, but just this time', 'other'],
    ['Allow it for this conversation', 'conversation'],
    ["Yes, and don't ask again.", 'always'],
    ['Yes, wait, no', 'deny'],
    ['Not always', 'deny'],
    ['Don’t do it', 'deny'],
    ['Yes?', 'unclear'],
    ['Yes, wait', 'unclear'],
    ['I guess', 'unclear'],
    ['Is it okay', 'other'],
    ['Yesterday', 'unclear'],
    ['Please', 'unclear'],
    ['', 'unclear'],
  ])('%j is read as %s', (text, choice) => {
    expect(readConsent(text, phrasebookFor('en')).choice).toBe(choice);
  });
});

describe('a form', () => {
  const size = { type: 'string', enum: ['small', 'large', 'extra large'] };
  async function eliciting(properties: any, required: string[] = [], request: any = {}) {
    const schema = { type: 'object', properties, required };
    const order = (_: any, { ask }: any) =>
      ask({ kind: 'form', message: 'Your order.', schema, ...request }).then(JSON.stringify);
    const t = await talk([[call('shop/order')], 'Fine.'], {
      tools: [toolSource('shop', { order }, { timeout: 2 })],
      sound: false,
    });
    await t.type('Order');
    return { ...t, response: () => JSON.parse(t.history().at(-1).replace('tool: ', '')) };
  }

  test.each([
    ['Extra large, please.', { action: 'accept', content: { size: 'extra large' } }],
    ['{"size": "small"}', { action: 'accept', content: { size: 'small' } }],
    ['No thanks', { action: 'decline' }],
    ['Never mind', { action: 'cancel' }],
  ])('is asked aloud and answered by %j, with the deadline waiting', async (answer, response) => {
    const t = await eliciting({ size });
    expect(t.said().join(' ')).toBe('Your order. Which size: small, large, or extra large?');
    await t.clock.advance(5000);
    await t.type(answer);
    expect(t.response()).toEqual(response);
  });

  test('is gone through a field at a time, and defaults fill the rest', async () => {
    const fields = {
      name: { type: 'string' },
      count: { type: 'integer' },
      gift: { type: 'boolean' },
      size: { ...size, default: 'small' },
    };
    const t = await eliciting(fields, ['name', 'count', 'gift']);
    for (const words of ['Blue box.', 'two three', 'a hundred and twenty one', 'no']) await t.type(words);
    expect(t.response().content).toEqual({ name: 'Blue box', count: 121, gift: false, size: 'small' });
  });

  const guest = { name: { type: 'string', description: 'For the door list' }, town: { type: 'string' } };

  test.each([
    ['I want to cancel', { action: 'cancel' }],
    ["I'd rather not say", { action: 'decline' }],
    ["Why do you need that?|Skip|My name is Sam.|It's Leeds.", { content: { name: 'Sam', town: 'Leeds' } }],
    ['Sam|Go back|Pam|Say that again|Leeds', { content: { name: 'Pam', town: 'Leeds' } }],
    ['Sam|No, my name is Pam.|Leeds', { content: { name: 'Pam', town: 'Leeds' } }],
    ['Sam|Sorry, I meant Pam|Pam|Leeds', { content: { name: 'Pam', town: 'Leeds' } }],
  ])('takes no remark for a value in %j', async (lines, response) => {
    const t = await eliciting(guest, ['name', 'town']);
    for (const words of lines.split('|')) await t.type(words);
    expect(t.response()).toMatchObject(response);
  });

  test('says why it asks, and asks again', async () => {
    const t = await eliciting(guest, ['name']);
    await t.type('Why do you need that?');
    expect(t.said().join(' ')).toContain('The form asks for it. For the door list. What is the name?');
  });

  test('refuses a negated or double choice, and content that does not fit', async () => {
    const t = await eliciting({ size }, ['size']);
    await t.type('not the large one');
    await t.type('small or large');
    const { id } = t.of('question')[0];
    await t.command({ type: 'answer', id, answer: { action: 'accept', content: { size: 'huge' } } });
    expect(t.of('unanswered')).toHaveLength(3);
    await t.command({
      type: 'answer',
      id,
      answer: { action: 'accept', content: { size: 'large', extra: 1 } },
    });
    expect(t.response().content).toEqual({ size: 'large' });
  });

  const party = { name: { type: 'string' }, guests: { type: 'integer', exclusiveMinimum: 0, maximum: 8 } };

  test('asks in words only for what the screen lacks, and for a wrong value wherever it came from', async () => {
    const t = await eliciting(party, ['name', 'guests']);
    const [{ id, question }] = t.of('question');
    expect(question.fields[1]).toMatchObject({ min: 1, max: 8 });
    await t.command({ type: 'fill', id, values: { guests: 0, unknown: 'x' } });
    await t.type('Sam');
    expect(t.said().join(' ')).toMatch(/For guests, the least is 1\. What is the guests\?$/);
    expect(t.of('form').at(-1).state).toMatchObject({ values: { name: 'Sam', guests: 0 }, asking: 'guests' });
    await t.type('two');
    expect(t.response().content).toEqual({ name: 'Sam', guests: 2 });
  });

  test('that is complete on the screen is sent by a yes, and can first be corrected by name', async () => {
    const t = await eliciting(party, ['name', 'guests']);
    await t.command({ type: 'fill', id: t.of('question')[0].id, values: { name: 'Sam', guests: 2 } });
    await t.type('My name is Pam');
    expect(t.said().at(-1)).toBe('Shall I send the form as it is?');
    await t.type('Yes');
    expect(t.response().content).toEqual({ name: 'Pam', guests: 2 });
  });

  test('with a faulty schema can still be answered', async () => {
    const t = await eliciting({ code: { type: 'string', pattern: '(' } });
    await t.type('abc');
    expect(t.response().content).toEqual({ code: 'abc' });
  });

  test('that is a link is shown only if it is a web page', async () => {
    const t = await eliciting({}, [], { kind: 'url', url: 'https://shop.example/pay' });
    await t.type("Okay, I'm done now");
    expect(t.response()).toEqual({ action: 'accept' });
    expect((await eliciting({}, [], { kind: 'url', url: 'file:///etc/hosts' })).response()).toEqual({
      action: 'decline',
    });
  });
});
