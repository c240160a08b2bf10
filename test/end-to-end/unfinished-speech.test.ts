import { describe, expect, test } from 'vitest';
import { recording, useRooms } from '../support/room.ts';
import { call } from '../support/scripted.ts';
import { connectPlayer, toolSource } from '../support/talk.ts';

const openRoom = useRooms();
const robot = () => [toolSource('robot', { move: () => 'Moved.' })];

describe('an answer', () => {
  async function asked(question: string) {
    const room = await openRoom([question, 'Thank you.', 'Thank you.']);
    await room.type('Hello');
    await room.pass(3000);
    return room;
  }

  test.each([700, 2000])(
    'of eight digits is one turn despite a pause of %i ms, and ends promptly',
    async (pause) => {
      const room = await asked('What is your eight-digit number?');
      const fourDigits = recording('tidigits/dhd.2934z.raw', 200, 1130);
      await room.say(fourDigits);
      await room.pass(pause);
      await room.say(fourDigits);
      await room.pass(700);
      expect(room.turns()).toEqual([
        'Hello',
        expect.stringMatching(/^((2|two)\W*(9|nine)\W*(3|three)\W*(4|four)\W*){2}$/i),
      ]);
    },
  );

  test('of two words waits no longer than a whole sentence', async () => {
    const room = await asked('What was the score?');
    await room.say(recording('cards/004.wav', 0, 1250));
    await room.pass(700);
    expect(room.turns()).toHaveLength(2);
  });
});

describe('a sentence that is cut short', () => {
  const halfSaid = async () => {
    const room = await openRoom(() => () => [call('robot/move')], { tools: robot(), maxSteps: 2 });
    await room.say(recording('goforward.raw', 0, 1500));
    return room;
  };

  test.each<[string, (room: any) => unknown]>([
    ['a socket that closes', (room) => room.connection.leave()],
    ['another client', (room) => connectPlayer(room.conversation, room.clock, 0)],
    ['a microphone that stalls', () => {}],
    ['a microphone that is unplugged', (room) => room.command({ type: 'microphone_off', cut: true })],
    ['a node that lets go', (room) => room.conversation.release()],
  ])('by %s is not acted on', async (_, cut) => {
    const room = await halfSaid();
    await cut(room);
    await room.wait(10_000);
    expect([room.calls, await room.facts('user_said')]).toEqual([[], []]);
  });

  test('by letting go of push-to-talk is a turn', async () => {
    const room = await halfSaid();
    await room.command({ type: 'microphone_off' });
    await room.wait(100);
    expect(room.turns()).toEqual([expect.stringMatching(/^go forward/i)]);
  });
});

test('no call is made on the first half of a request while the person says the second', async () => {
  const room = await openRoom(
    (after: any) => (prompt: any) =>
      prompt.messages.at(-1).role === 'tool' ? 'Done.' : [after(1500), call('robot/move')],
    { tools: robot() },
  );
  await room.say(recording('something.raw', 400, 2200));
  await room.pass(900);
  expect(room.turns()).toHaveLength(1);
  await room.say(recording('goforward.raw', 400, 2200));
  expect(room.calls).toEqual([]);
  await room.pass(2500);
  expect(room.calls).toHaveLength(1);
  expect(room.history().slice(0, 2)).toEqual([
    expect.stringMatching(/^user: go somewhere/i),
    expect.stringMatching(/^user: go forward/i),
  ]);
});
