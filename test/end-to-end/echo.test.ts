import { beforeAll, expect, test } from 'vitest';
import { loadVoice } from '../../src/providers/speech/index.ts';
import { LOADING } from '../speech-models/audio.ts';
import { testAssets } from '../support/assets.ts';
import { recording, useRooms } from '../support/room.ts';

const REPLY =
  'The museum opens at nine tomorrow, and the last entry is at half past four. Children under twelve get in free.';
const DRY = [[120, -15]];
const REVERBERANT = [250, 257, 269, 288, 311, 347, 390, 452].map((delay, i) => [delay, -12 - 2 * i]);

const openRoom = useRooms();
let voice: Awaited<ReturnType<typeof loadVoice>>;
beforeAll(async () => {
  voice = await loadVoice({ provider: 'embedded', voice: 'kristin' }, testAssets());
  return () => voice.close();
}, LOADING);

test.each([
  ['a dry room', DRY],
  ['a reverberant room, on a slow loudspeaker', REVERBERANT],
])('the presenter does not answer or stop for its own voice in %s', async (_, echo) => {
  const room = await openRoom([REPLY, 'Of course.'], { voice, echo });
  await room.type('When are you open?');
  await room.pass(12_000);
  expect(room.turns()).toEqual(['When are you open?']);
  expect(room.of('reply_end')).toMatchObject([{ outcome: 'complete' }]);
});

test('a visitor is still heard over that echo', async () => {
  const room = await openRoom([REPLY, 'Of course.'], { voice, echo: DRY });
  await room.type('When are you open?');
  await room.pass(3500);
  await room.say(recording('something.raw'));
  await room.pass(1500);
  expect(room.of('reply_end')[0]).toMatchObject({ outcome: 'interrupted' });
  expect(room.turns()[1]).toMatch(/somewhere and do something/i);
});

test.each([
  ['no echo', []],
  ['echo', DRY],
])("a quick answer in the question's own words is a turn, and so is the next, with %s", async (_, echo) => {
  const question = 'Shall I stay here, or go forward ten meters?';
  const room = await openRoom([question, REPLY, 'Of course.'], { voice, echo });
  await room.type('Drive');
  await room.pass(8000, () => room.of('reply_end').length > 0);
  await room.say(recording('goforward.raw', 440, 2200));
  await room.pass(2500);
  await room.say(recording('something.raw', 400, 2200));
  await room.pass(1500);
  expect(room.turns().slice(1)).toEqual([
    expect.stringMatching(/^go forward (ten|10) met(er|re)s/i),
    expect.stringMatching(/somewhere and do something/i),
  ]);
});
