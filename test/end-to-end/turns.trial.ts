// People's recorded orders through the real detector, recogniser and turn machine, on a fake clock.
import { expect, test } from 'vitest';
import { levelOf } from '../../src/base/samples.ts';
import { MICROPHONE_RATE } from '../../src/protocol/audio.ts';
import { largest, levels } from '../../src/speech/samples.ts';
import { coffee, kitchenNoise } from '../speech-models/orders/benchmark.ts';
import { inNoise, inQuiet, LEAD } from '../speech-models/orders/scene.ts';
import { durationOf, useRooms } from '../support/room.ts';

const WINDOW = 512;
const AFTER = 3 * MICROPHONE_RATE;

const openRoom = useRooms();
const all = coffee(process.env.ORDERS_PREFIXES ?? '4567').orders;
const orders = all.slice(0, Number(process.env.ORDERS_COUNT ?? 100));
const phrases = [...new Set(all.flatMap(({ fields }) => Object.values(fields).map(String)))];
const newRoom = () => openRoom(() => () => 'Fine.', { phrases });

/** From the first to the last sound within 25 dB of the loudest. */
function spokenPart(sound: Int16Array): [number, number] {
  const loudness = levels(sound, WINDOW);
  const isSpeech = (level: number) => level > largest(loudness) / 18;
  return [loudness.findIndex(isSpeech) * WINDOW, (loudness.findLastIndex(isSpeech) + 1) * WINDOW];
}

/** Every speaker at the same level, with no silence around. */
async function voiceOf(index: number): Promise<Int16Array> {
  const sound = await orders[index % orders.length]!.sound();
  const speech = sound.slice(...spokenPart(sound));
  const gain = 1500 / levelOf(speech);
  return speech.map((sample) => sample * gain);
}

test.each(['quiet', 'kitchen'])('an order is one turn: %s', async (condition) => {
  const noise = kitchenNoise();
  const waits: number[] = [];
  for (const { name, sound } of orders) {
    const speech = await sound();
    const scene = condition === 'quiet' ? inQuiet(speech) : inNoise(speech, noise, 9, name);
    const room = await newRoom();
    await room.say(Int16Array.from({ length: LEAD + speech.length + AFTER }, (_, at) => scene(at)));
    const turns = room.turns();
    if (turns.length !== 1) console.log(name, turns);
    else waits.push(room.frames[0].time - (1000 * (LEAD + spokenPart(speech)[1])) / MICROPHONE_RATE);
    await room.conversation.end('stopped');
  }
  const [median, late] = [0.5, 0.95].map(
    (share) => waits.toSorted((a, b) => a - b)[Math.floor(share * waits.length)],
  );
  console.log(
    `${condition}: ${waits.length} of ${orders.length} are one turn, which ends after ${median} ms (${late})`,
  );
  expect(waits.length / orders.length).toBeGreaterThanOrEqual(0.97);
});

test('another speaker 18 dB down takes no turn, and the visitor 10 dB down does', async () => {
  const count = Math.ceil(orders.length / 2);
  const tally = { tookTurn: 0, noticed: 0, softHeard: 0, heardOverOther: 0 };
  for (let i = 0; i < count; i++) {
    const [visitor, other] = [await voiceOf(i), await voiceOf(i + count)];
    const room = await newRoom();
    await room.say(visitor);
    await room.pass(2000);
    const [turns, events] = [room.turns().length, room.events.length];
    room.add(other, -18);
    await room.pass(durationOf(other) + 2000);
    if (room.turns().length > turns) tally.tookTurn++;
    if (room.events.slice(events).some(({ phase }) => phase === 'listening')) tally.noticed++;
    const before = room.turns().length;
    await room.say(visitor, -10);
    await room.pass(2000);
    if (room.turns().length === before + 1) tally.softHeard++;
    const alone = room.turns().length;
    room.add(other, -18);
    room.add(other, -18, durationOf(other));
    room.add(other, -18, 2 * durationOf(other));
    await room.pass(1500);
    await room.say(visitor);
    await room.pass(1500);
    if (room.turns().length === alone + 1) tally.heardOverOther++;
    await room.conversation.end('stopped');
  }
  console.log(`Of ${count} pairs of speakers:`, tally);
  expect(tally.tookTurn / count).toBeLessThanOrEqual(0.05);
  expect(tally.heardOverOther / count).toBeGreaterThanOrEqual(0.9);
  expect(tally.softHeard / count).toBeGreaterThanOrEqual(0.95);
});
