import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { assertPaired, call, scriptedHearing } from '../support/scripted.ts';
import { connectPlayer, talk, testStore, toolSource } from '../support/talk.ts';

const FIVE_SENTENCES =
  'One comes first here. Then **two** follows right along. Three is next. Four is near. Five ends it.';

describe('the end of a turn', () => {
  test('the model starts at the first short silence, but nothing is heard, logged or called before the commit', async () => {
    const t = await talk([['Let me look. ', call('shop/a')], 'Done.'], {
      tools: [toolSource('shop', { a: () => 'A' })],
    });
    await t.speak('Look up the price.');
    await t.pass(300);
    expect(t.history()).toEqual(['user: Look up the price.']);
    expect([t.frames, t.calls, await t.facts()]).toEqual([[], [], []]);
    await t.pass(300);
    expect(t.said()).toEqual(['Let me look.', 'Done.']);
    expect(t.model.prompts).toHaveLength(2);
  });

  test('a pause inside a sentence loses no words, and the dropped draft is counted', async () => {
    const t = await talk(['Which day did you mean?', 'Booked.']);
    await t.speak('Book a room.');
    await t.pass(320);
    await t.speak('Book a room for Friday.');
    await t.pass(1500);
    expect(t.said()).toEqual(['Booked.']);
    expect(t.history()).toEqual(['user: Book a room for Friday.']);
    expect(await t.facts('reply_ended')).toMatchObject([{ wasted: { drafts: 1, output: 6 } }]);
  });

  test.each([
    ['the words are complete', 'Book a room.', 512],
    ['the question has not reached its point', 'Can you show me?', 800],
    ['the words trail off', 'Book a room for', 1216],
  ])('the wait is longer the less sure it is: %s', async (_, words, wait) => {
    const t = await talk(['Fine.']);
    await t.speak(words, 640);
    await t.pass(2000);
    expect(t.frames[0].time - 640).toBe(wait);
  });

  test('a draft starts from settled words before the speech has ended, and is kept if they hold', async () => {
    let settle: any;
    const dictation = { push() {}, end() {}, words: async () => 'What time is lunch today?' };
    const recognizer = { listen: () => (onWords: any) => (settle = onWords) && dictation };
    const t = await talk(['Noon.'], { hearing: { recognizer } });
    await t.speak('');
    settle('what time is lunch today');
    await t.speak('', 100);
    expect(t.model.prompts).toHaveLength(1);
    await t.pass(900);
    expect(t.model.prompts).toHaveLength(1);
    expect(t.of('user')).toMatchObject([{ text: 'What time is lunch today?' }]);
  });

  test('a draft is made again when a result arrives behind it', async () => {
    const t = await talk([[call('shop/a')], 'Not yet.', 'Yes, it is A.'], {
      tools: (after) => [toolSource('shop', { a: () => after(950, 'A') })],
    });
    await t.type('Go');
    await t.speak('Is it done?');
    await t.pass(3000);
    expect(t.said()).toEqual(['Yes, it is A.']);
  });

  test('hiss makes no turn, whatever the recogniser would say of it', async () => {
    const t = await talk(['Thanks!']);
    await t.speak('Subscribe to my channel.', 0);
    await t.pass(8000, 200);
    expect(t.model.prompts).toEqual([]);
  });

  test('nor does a sound that the detector is never sure of', async () => {
    const watch = ({ onFrame }: any) => ({
      push: (samples: Int16Array) => onFrame({ samples, voice: samples[0] ? 0.6 : 0 }),
    });
    const t = await talk(['Hello!'], { hearing: { detector: { watch } } });
    await t.speak('Hi.');
    await t.pass(2000);
    expect([t.model.prompts, t.playback()]).toEqual([[], 'normal']);
  });

  test('a short answer is a turn', async () => {
    const t = await talk(['Good.']);
    await t.speak('Okay.', 128);
    await t.pass(900);
    expect(t.said()).toEqual(['Good.']);
  });

  test('with push-to-talk, no pause ends the turn and letting go does at once', async () => {
    const t = await talk(['Good.']);
    await t.command({ type: 'microphone_held' });
    await t.speak('Book a room for');
    await t.pass(5000);
    expect(t.model.prompts).toEqual([]);
    await t.speak('Book a room for two');
    await t.command({ type: 'microphone_off' });
    await t.clock.advance(100);
    expect([t.history(), t.said()]).toEqual([['user: Book a room for two'], ['Good.']]);
  });

  test('sound that comes late is not taken for silence', async () => {
    const t = await talk(['Good.', 'Done.']);
    await t.speak('Cancel all my orders.');
    await t.pass(200);
    await t.clock.advance(2000);
    await t.speak('Cancel all my orders except the last one.');
    await t.pass(900);
    expect(t.of('user')).toMatchObject([{ text: 'Cancel all my orders except the last one.' }]);
  });

  test('a microphone that stalls gives up the floor, and neither half of the sentence is a turn', async () => {
    const t = await talk(['Good.']);
    await t.speak('Whatever you do, never');
    await t.clock.advance(3100);
    expect(t.playback()).toBe('normal');
    await t.speak('Cancel my order.');
    await t.pass(2000);
    await t.speak('Keep my order.');
    await t.pass(900);
    expect(t.of('user')).toMatchObject([{ text: 'Keep my order.' }]);
  });

  test('letting go of push-to-talk waits for the sound that is still with the detector', async () => {
    const late: (() => void)[] = [];
    const { detector } = scriptedHearing();
    const watch = ({ onFrame }: any) =>
      detector.watch({ onFrame: (frame) => late.push(() => onFrame(frame)) });
    const t = await talk(['Good.'], { hearing: { detector: { watch } } });
    await t.command({ type: 'microphone_held' });
    await t.speak('Book a room for two.');
    await t.command({ type: 'microphone_off' });
    for (const judge of late) judge();
    await t.clock.advance(100);
    expect(t.said()).toEqual(['Good.']);
  });
});

describe('speaking over the presenter', () => {
  const midReply = async (script = [FIVE_SENTENCES, 'All right.']) => {
    const t = await talk(script);
    await t.type('Count');
    await t.pass(1200);
    return t;
  };

  test('ducks at once, holds on sustained speech, and cuts the history at the last word played', async () => {
    const t = await midReply();
    await t.speak('No, wait.', 32);
    expect(t.playback()).toBe('ducked');
    await t.speak('No, wait.', 500);
    expect(t.playback()).toBe('held');
    await t.pass(900);
    expect(t.of('hush')).toMatchObject([{ reply: 1 }]);
    expect(t.history()).toEqual([
      'user: Count',
      'assistant: One comes first here. Then **two** follows',
      'user: No, wait.',
    ]);
    expect(t.playback()).toBe('normal');
  });

  test.each([
    ['a cough', ''],
    ['a listening noise', 'Mm-hm.'],
  ])('carries on after %s', async (_, words) => {
    const t = await midReply();
    await t.speak(words, 450);
    await t.pass(250);
    expect(t.playback()).toBe('normal');
    await t.pass(5000);
    expect(t.of('reply_end')).toMatchObject([{ outcome: 'complete' }]);
    expect(t.model.prompts).toHaveLength(1);
  });

  test('takes "yeah" over a question for an answer', async () => {
    const t = await midReply(['Would you like to see the whole list of them now?', 'Here.']);
    await t.speak('Yeah.', 200);
    await t.pass(900);
    expect(t.of('user')).toHaveLength(2);
  });

  test('learns how loud its own echo is, and then gives way only to something louder', async () => {
    const t = await midReply([FIVE_SENTENCES.repeat(3), 'All right.']);
    await t.echo('then too follows write', 450);
    await t.pass(250);
    await t.echo('', 2000);
    expect(t.playback()).toBe('normal');
    await t.speak('Stop there.');
    await t.pass(900);
    expect(t.said().at(-1)).toBe('All right.');
  });
});

describe('a reply that nobody hears to its end', () => {
  const ending = async (t: any) => {
    await t.clock.advance(11_000);
    return (await t.facts('reply_ended')).map(({ outcome, heard }: any) => [outcome, heard]);
  };

  test.each<[string, (t: any) => unknown]>([
    ['leaves', (t) => t.connection.leave()],
    ['is replaced', (t) => connectPlayer(t.conversation, t.clock, 0)],
    ['stops playing without a word', () => {}],
  ])('ends at the last word played when the client %s', async (_, lose) => {
    const t = await talk([FIVE_SENTENCES]);
    await t.type('Count');
    await t.pass(400);
    lose(t);
    expect(await ending(t)).toEqual([['interrupted', 'One comes'.length]]);
  });

  test.each([
    ['is unheard if the listener stays away', true, false, ['interrupted', 0]],
    ['is complete if they are back in time', true, true, ['complete', undefined]],
    ['is complete for a client without sound, which reads it later', false, false, ['complete', undefined]],
  ])('still makes its call, and %s', async (_, sound, returns, outcome) => {
    const t = await talk((after: any) => [[after(500), call('shop/a')], 'It is A.'], {
      sound,
      tools: [toolSource('shop', { a: () => 'A' })],
    });
    await t.type('Look it up');
    t.connection.leave();
    if (returns) connectPlayer(t.conversation, t.clock, 0);
    expect([await ending(t), t.calls.length]).toEqual([[outcome], 1]);
  });
});

describe('a tool job', () => {
  const slowTool = (rounds: any[], ms: number) =>
    talk(rounds, {
      tools: (after) => [toolSource('bikes', { reserve: () => after(ms, 'Bike 7 is yours.') })],
    });

  test('outlives its reply: the model sees it as pending, and the result is told unprompted', async () => {
    const t = await slowTool([[call('bikes/reserve')], 'It is noon.', 'You have bike 7.'], 20_000);
    await t.type('Reserve a bike');
    await t.pass(5000);
    await t.speak('What time is it?');
    await t.pass(2000);
    expect(t.history()[2]).toContain('still running');
    expect(t.said()).toEqual(['It is noon.']);
    await t.pass(14_000);
    expect(t.history().slice(2)).toEqual([
      'tool: Bike 7 is yours.',
      'user: What time is it?',
      'assistant: It is noon.',
      expect.stringMatching(/^note: .*bikes\/reserve has finished/),
    ]);
    expect(t.said()).toEqual(['It is noon.', 'You have bike 7.']);
    expect(t.calls).toHaveLength(1);
  });

  test('keeps its result when the confirmation is interrupted', async () => {
    const t = await slowTool(
      [[call('bikes/reserve')], 'I have reserved bike seven for you today.', 'Bike seven.'],
      100,
    );
    await t.type('Reserve a bike');
    await t.pass(300);
    await t.type('Go on');
    await t.pass(2000);
    expect(t.history().slice(1)).toEqual([
      'assistant: <bikes/reserve>',
      'tool: Bike 7 is yours.',
      'assistant: I',
      'user: Go on',
    ]);
    expect(t.model.prompts).toHaveLength(3);
  });

  test('can be called off in words, and is then not brought up again', async () => {
    const cancel = call('compere/cancel_running', { tool: 'bikes__reserve' });
    const t = await slowTool([[call('bikes/reserve')], [cancel], 'Stopped.'], 20_000);
    await t.type('Reserve a bike');
    await t.type('Forget that');
    await t.pass(1000);
    expect(t.calls[0].signal.aborted).toBe(true);
    expect(t.model.prompts.map(({ tools }) => tools.length)).toEqual([1, 2, 1]);
    expect(t.history()[2]).toMatch(/cancelled.*not known whether/);
  });
});

test('interrupted after any event, in any way, a reply leaves no stale audio, unpaired call or timer', async () => {
  const store = await testStore();
  const script = (after: any) => (prompt: any) => {
    const last = prompt.messages.at(-1);
    if (last.text === 'Go')
      return [after(64), 'Let me look. ', after(64), call('shop/a'), after(64), call('shop/ask'), after(32)];
    return [after(64), 'Here is what I found. ', after(64), 'That is all.'];
  };
  const tools = (after: any) => [
    toolSource('shop', {
      a: () => after(500, 'A'),
      ask: (_: any, { ask }: any) =>
        ask({ kind: 'url', message: 'Pay.', url: 'https://shop.example' }).then(() => 'paid'),
    }),
  ];
  const ways: Record<string, (t: any) => Promise<unknown>> = {
    typing: (t) => t.type('Something else'),
    speech: (t) => t.speak('Hold on there.', 450),
    button: (t) => t.command({ type: 'interrupt' }),
    ending: (t) => t.conversation.end('stopped'),
  };
  const run = async (events: number, way: string, lag: number) => {
    const t = await talk(script, { store, tools, warm: true });
    const settle = async (isDue = () => false) => {
      for (let ms = 0; ms < 9000 && !isDue(); ms += 32) {
        const question = t.of('question')[t.of('question_closed').length];
        if (question && t.clock.now() > question.time + 1000)
          await t.command({ type: 'answer', id: question.id, answer: { action: 'accept' } });
        await t.pass(32);
      }
    };
    await t.type('Go');
    await settle(() => t.events.length >= events);
    await t.pass(lag);
    await ways[way]!(t);
    await settle(() => t.closed.length > 0);
    if (way !== 'ending') expect(await t.conversation.waiting()).toBe('turn');
    // The script's own waits.
    await t.clock.advance(500);
    expect(t.clock.pending).toBe(0);

    for (const frame of t.frames) {
      const before = t.events.slice(0, frame.afterEvents);
      expect(
        before.filter(({ type, reply }) => reply === frame.reply && ['hush', 'reply_end'].includes(type)),
      ).toEqual([]);
    }
    const ids = async (type: string) => (await t.facts(type)).map((fact) => fact.call).sort();
    expect(await ids('tool_settled')).toEqual(await ids('tool_requested'));
    expect(t.of('notice')).toEqual([]);

    // What the model is told after a restart must be what it would have been told without one.
    await t.type('Again');
    await t.conversation.end('stopped');
    const resumed = await talk(['Yes.'], { store, resume: t.conversation.id });
    await resumed.type('Again');
    assertPaired(resumed.model.prompts[0].messages);
    if (way !== 'ending') expect(resumed.history().slice(0, -1)).toEqual(t.history());
    return t.events.length;
  };

  const total = await run(Number.POSITIVE_INFINITY, 'ending', 0);
  expect(total).toBeGreaterThan(15);
  for (let events = 1; events <= total; events++)
    for (const way of Object.keys(ways)) await run(events, way, 0);
  const cases = fc.tuple(
    fc.integer({ min: 1, max: total }),
    fc.constantFrom(...Object.keys(ways)),
    fc.integer({ min: 32, max: 900 }),
  );
  await fc.assert(
    fc.asyncProperty(cases, async (each) => void (await run(...each))),
    { seed: 7, numRuns: 30 },
  );
}, 120_000);
