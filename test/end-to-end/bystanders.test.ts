import { expect, test } from 'vitest';
import { recording, useRooms } from '../support/room.ts';

const BYSTANDER = -18;
const LONG_REPLY = 'This answer goes on for a good while. '.repeat(4);
const FORWARD = expect.stringMatching(/^go forward (ten|10) met(er|re)s\W*$/i);
const SOMEWHERE = expect.stringMatching(/^go somewhere and do something\W*$/i);

const openRoom = useRooms();
const forward = () => recording('goforward.raw', 400, 2200);
const somewhere = () => recording('something.raw', 400, 2200);
const chatter = () => recording('librivox/sense_and_sensibility_01_austen_64kb-0870.wav');

async function afterOneTurn(reply = 'Done.') {
  const room = await openRoom([reply, 'Done.']);
  await room.say(forward());
  await room.pass(1500);
  return room;
}

test('a bystander takes no turn, and the presenter neither ducks nor stops', async () => {
  const room = await afterOneTurn(LONG_REPLY);
  const before = room.events.length;
  await room.say(chatter(), BYSTANDER);
  await room.say(chatter(), BYSTANDER);
  await room.pass(1500);
  expect(room.turns()).toEqual([FORWARD]);
  expect(room.of('reply_end')).toMatchObject([{ outcome: 'complete' }]);
  expect(room.events.slice(before).filter(({ playback = 'normal' }) => playback !== 'normal')).toEqual([]);
});

test("a bystander neither holds the visitor's turn open nor adds words to it", async () => {
  const room = await afterOneTurn();
  room.add(chatter(), BYSTANDER);
  await room.pass(2000);
  await room.say(somewhere());
  await room.pass(900);
  expect(room.turns()).toEqual([FORWARD, SOMEWHERE]);
});

test("a bystander who begins during the visitor's first sentence is left out of it", async () => {
  const room = await openRoom(['Done.']);
  room.add(chatter(), BYSTANDER, 1000);
  await room.say(forward());
  await room.pass(1500);
  expect(room.turns()).toEqual([FORWARD]);
});

test('a visitor who drops their voice by 10 dB is heard', async () => {
  const room = await afterOneTurn();
  await room.say(somewhere(), -10);
  await room.pass(1500);
  expect(room.turns()).toEqual([FORWARD, SOMEWHERE]);
});

test.each([
  ['after a pause', (room: any) => room.pass(8000)],
  ['with push-to-talk', (room: any) => room.command({ type: 'microphone_held' })],
])('a new visitor as faint as a bystander is heard %s', async (_, prepare) => {
  const room = await afterOneTurn();
  await prepare(room);
  await room.say(somewhere(), BYSTANDER);
  await room.command({ type: 'microphone_off' });
  await room.pass(300);
  expect(room.turns()).toEqual([FORWARD, SOMEWHERE]);
});
