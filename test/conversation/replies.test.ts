import { describe, expect, test } from 'vitest';
import { CompereError } from '../../src/base/errors.ts';
import { call } from '../support/scripted.ts';
import { connectPlayer, talk, toolSource } from '../support/talk.ts';

const never = new Promise(() => {});

describe('a reply', () => {
  test('is being spoken while the model still writes', async () => {
    const t = await talk([['The museum opens at nine. ', 'And ', never]]);
    await t.type('When?');
    expect(t.said()).toEqual(['The museum opens at nine.']);
    expect(t.frames).toMatchObject([{ reply: 1, phrase: 0, offset: 0 }]);
  });

  test('ends when its last sample has been played, with offsets that run on', async () => {
    const t = await talk(['It opens at nine. It shuts at five.']);
    await t.type('When?');
    expect(t.frames[1].offset).toBe(t.frames[0].samples.length);
    await t.pass(1500);
    expect(t.of('reply_end')).toEqual([]);
    await t.pass(700);
    expect(t.of('reply_end')).toMatchObject([{ outcome: 'complete' }]);
    expect(t.of('state').map(({ phase }) => phase)).toEqual([
      'idle',
      'thinking',
      'speaking',
      'thinking',
      'idle',
    ]);
  });

  test('is voiced only a few seconds ahead of playback', async () => {
    const t = await talk(['This sentence has exactly eight words all told. '.repeat(20)]);
    await t.type('Go');
    expect(t.frames.length).toBe(4);
    await t.pass(45_000);
    expect(t.frames.length).toBe(20);
  });

  test('goes as captions to a client with no sound', async () => {
    const t = await talk(['Hello there.'], { sound: false });
    await t.type('Hi');
    expect(t.of('phrase')).toMatchObject([{ text: 'Hello there.', voiced: false }]);
    expect(t.frames).toEqual([]);
    expect(await t.conversation.waiting()).toBe('turn');
  });

  test('does not hang on a client that never reports playback', async () => {
    const t = await talk(['Hello there.']);
    await t.type('Hi');
    await t.clock.advance(10_000);
    expect(t.of('reply_end')).toMatchObject([{ outcome: 'complete' }]);
  });

  test('goes on as captions when the voice fails', async () => {
    const voice = {
      speak: () => ({
        [Symbol.asyncIterator]: () => ({ next: () => Promise.reject(new Error('No voice')) }),
      }),
    };
    const t = await talk(['Hello there.'], { voice });
    await t.type('Hi');
    expect(t.of('phrase')).toMatchObject([{ voiced: false }]);
    expect(t.of('notice')).toMatchObject([{ message: 'No voice' }]);
  });

  test.each([
    ['operator', 'The key for llm.internal is wrong. Set it.'],
    ['visitor', 'Something went wrong.'],
  ])('apologises to the %s when the model fails, and the next turn works', async (role, message) => {
    const error = new CompereError('unauthorized', 'The key for llm.internal is wrong.', {
      remedy: 'Set it.',
    });
    const t = await talk([[error], 'Back again.'], { role, sound: false });
    await t.type('Hi');
    await t.type('Hello?');
    expect(t.of('notice')).toMatchObject([{ level: 'error', message }]);
    expect(t.said().join(' ')).toMatch(/^Sorry, something went wrong on my side.*Back again\.$/);
  });
});

describe('the tool loop', () => {
  test('speaks the round that follows a call with no text', async () => {
    const t = await talk([[call('shop/stock')], 'We have seven.'], {
      tools: [toolSource('shop', { stock: () => '7' })],
    });
    await t.type('How many?');
    expect(t.said()).toEqual(['We have seven.']);
    expect(t.history()).toEqual(['user: How many?', 'assistant: <shop/stock>', 'tool: 7']);
  });

  test('starts each call as it is written, side by side', async () => {
    const t = await talk((after) => [[call('shop/a'), after(300), call('shop/b'), after(300)], 'Done.'], {
      tools: (after) => [toolSource('shop', { a: () => after(1000, 'A'), b: () => after(100, 'B') })],
    });
    await t.type('Go');
    expect(t.calls).toHaveLength(1);
    await t.clock.advance(1000);
    expect(t.of('tool_result').map(({ tool, time }) => [tool, time])).toEqual([
      ['shop/b', 400],
      ['shop/a', 1000],
    ]);
    expect(t.history().at(-1)).toBe('tool: A | B');
  });

  test('stops at the step limit, even if the model will not', async () => {
    const t = await talk(() => () => [call('shop/a', {}, 'same')], {
      tools: [toolSource('shop', { a: () => 'A' })],
      maxSteps: 3,
    });
    await t.type('Go');
    expect(t.model.prompts.map(({ toolChoice }) => toolChoice)).toEqual(['auto', 'auto', 'auto', 'none']);
    expect(new Set(t.of('tool_call').map((event) => event.call)).size).toBe(3);
  });

  test('says what went wrong when the model does not', async () => {
    const tools = [toolSource('shop', { a: () => Promise.reject(new Error('The shop is shut.')) })];
    const t = await talk([[call('shop/a')], []], { tools });
    await t.type('Go');
    expect(t.said().join(' ')).toBe('Sorry, that did not work. The shop is shut.');
  });

  test('gives opaque fields back as they came', async () => {
    const thought = { type: 'reasoning', text: 'Hm.', opaque: { signature: 'r' } };
    const t = await talk([[thought, { ...call('shop/a'), opaque: { signature: 'c' } }], 'Done.'], {
      tools: [toolSource('shop', { a: () => 'A' })],
    });
    await t.type('Go');
    expect(t.model.prompts[1].messages[1].parts).toMatchObject([thought, { opaque: { signature: 'c' } }]);
    expect(JSON.stringify(t.events)).not.toContain('Hm.');
  });
});

describe('an acknowledgement', () => {
  const slowTurn = (toolTime: number, rounds?: any) =>
    talk(
      (after) =>
        rounds?.(after) ??
        ((prompt: any) => [
          after(300),
          prompt.messages.at(-1).role === 'tool' ? 'It is done.' : call('shop/a'),
        ]),
      {
        warm: true,
        tools: (after) => [toolSource('shop', { a: () => after(toolTime, 'A') })],
      },
    );

  test('fills the wait for a tool, differently each time, and stays out of the history', async () => {
    const t = await slowTurn(2000);
    for (let turn = 0; turn < 3; turn++) {
      await t.type('Go');
      await t.pass(4000);
    }
    const [first, answer, second, , third] = t.said();
    expect(answer).toBe('It is done.');
    expect(new Set([first, second, third]).size).toBe(3);
    expect(t.frames[0].time).toBe(300);
    expect(t.history().join()).not.toContain(first);
  });

  test('is cut off rather than delay the answer', async () => {
    const t = await slowTurn(10, (after: any) => [[after(900), call('shop/a')], 'It is done.']);
    await t.type('Go');
    await t.pass(1000);
    expect(t.of('hush')).toMatchObject([{ reply: t.frames[0].reply, time: 910 }]);
    expect(t.frames[1].time).toBe(910);
  });

  test.each([
    ['in a plain turn, however slow', (after: any) => [[after(5000), 'It is done.']], ['It is done.']],
    [
      'when the model has spoken',
      () => [['Let me look.', call('shop/a')], 'It is done.'],
      ['Let me look.', 'It is done.'],
    ],
  ])('is not given %s', async (_, rounds, said) => {
    const t = await slowTurn(2000, rounds);
    await t.type('Go');
    await t.pass(6000);
    expect(t.said()).toEqual(said);
  });
});

describe('a conversation', () => {
  test('outlives its client, who resumes from a number', async () => {
    const t = await talk([[call('shop/a')], 'It is done.'], {
      tools: (after) => [toolSource('shop', { a: () => after(500, 'A') })],
    });
    await t.type('Go');
    t.connection.leave();
    await t.clock.advance(500);
    const back = connectPlayer(t.conversation, t.clock, t.of('tool_call')[0].seq);
    await t.clock.advance(0);
    expect(back.events.map(({ type }) => type)).toEqual([
      'hello',
      'tool_result',
      'text',
      'reply_end',
      'state',
    ]);
  });

  test('has one client at a time', async () => {
    const t = await talk(['Hello.']);
    connectPlayer(t.conversation, t.clock, 0);
    await t.type('From the old tab');
    expect(t.closed).toEqual(['replaced']);
    expect(t.model.prompts).toEqual([]);
  });

  test('is taken over from its log, with no call run again, and fences out its old owner', async () => {
    const shop = toolSource('shop', { buy: () => never });
    const first = await talk([['One moment.', call('shop/buy')]], { tools: [shop] });
    await first.type('Buy it');
    const second = await talk(['I cannot tell.'], {
      tools: [shop],
      store: first.store,
      resume: first.conversation.id,
    });
    await second.type('Did it work?');
    expect(second.history()).toEqual([
      'user: Buy it',
      'assistant: One moment.<shop/buy>',
      expect.stringContaining('not known whether it took effect'),
      'user: Did it work?',
    ]);
    await first.type('Still here');
    expect(await first.conversation.ended).toBe('failed');
    expect(await second.facts('tool_settled')).toHaveLength(1);
    expect(shop.calls).toHaveLength(1);
  });

  test('tells the model, once and unprompted, of a result that would not load', async () => {
    const video = JSON.stringify({ operation: 'show_video', video_url: 'https://x.test/gone.mp4' });
    const tools = [toolSource('shop', { show: () => video })];
    const t = await talk([[call('shop/show', {}, 'c1')], 'Here it is.', 'It would not load.'], {
      tools,
      sound: false,
    });
    await t.type('Show me');
    for (const id of ['c1', 'c1', 'other']) await t.command({ type: 'display_failed', call: id });
    expect(t.history().at(-1)).toMatch(/^note: What shop\/show returned did not load/);
    expect(t.said()).toEqual(['Here it is.', 'It would not load.']);
  });

  test('greets once, when the client can play it', async () => {
    const t = await talk(['Fine.'], { agent: { greeting: 'Welcome in.' }, sound: false });
    await t.pass(100);
    expect(t.of('text')).toMatchObject([{ text: 'Welcome in.' }]);
    await t.command({ type: 'sound', on: true });
    await t.command({ type: 'sound', on: true });
    expect(t.said()).toEqual(['Welcome in.']);
  });

  test('ends when idle, but not while a tool is working', async () => {
    const t = await talk([[call('shop/a')], 'Done.'], {
      agent: { idleMinutes: 1 },
      sound: false,
      tools: (after) => [toolSource('shop', { a: () => after(90_000, 'A') }, { timeout: 100 })],
    });
    await t.type('Go');
    await t.clock.advance(149_000);
    expect([t.closed, t.of('idle').map(({ endsIn }) => endsIn)]).toEqual([[], [20_000]]);
    await t.command({ type: 'keep_alive' });
    await t.clock.advance(59_000);
    expect([t.closed, t.of('idle').map(({ endsIn }) => endsIn)]).toEqual([[], [20_000, null, 20_000]]);
    await t.clock.advance(1000);
    expect(t.of('ended')).toMatchObject([{ reason: 'idle' }]);
    expect(t.clock.pending).toBe(0);
  });
});
