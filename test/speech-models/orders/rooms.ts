// Model-written requests and labels, spoken by the Piper voices. Nothing was tuned on them.
import { z } from 'zod';
import type { Voice } from '../../../src/speech/voice.ts';
import { record } from '../audio.ts';
import type { Domain, Fields } from './domain.ts';

const SHAPE = {
  room: z.enum(['Kestrel', 'Marlowe', 'Juniper', 'Osprey', 'Halcyon', 'Tamarind', 'Orangery', 'Loft']),
  day: z.enum(['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday']).optional(),
  session: z.enum(['morning', 'lunchtime', 'afternoon', 'evening', 'all day']).optional(),
  layout: z.enum(['boardroom', 'theatre', 'classroom', 'horseshoe', 'cabaret']).optional(),
  equipment: z.enum(['projector', 'whiteboard', 'flip chart', 'video link', 'lectern']).optional(),
  people: z.int().min(1).max(200).optional(),
};

/** Each line is a request, then its values in the order of `SHAPE`. */
const REQUESTS = `
Book the Kestrel room for Monday morning. | Kestrel, Monday, morning
I'd like Marlowe on Tuesday afternoon for six people. | Marlowe, Tuesday, afternoon, , , 6
Can I have the Juniper room with a projector? | Juniper, , , , projector
Reserve Osprey for twelve people on Friday. | Osprey, Friday, , , , 12
We need Halcyon all day on Wednesday, in a horseshoe. | Halcyon, Wednesday, all day, horseshoe
Please book Tamarind for Thursday evening, cabaret style, for forty people. | Tamarind, Thursday, evening, cabaret, , 40
Get me the Orangery on Saturday at lunchtime. | Orangery, Saturday, lunchtime
Book the Loft for three people, with a whiteboard. | Loft, , , , whiteboard, 3
I want the Marlowe room, theatre layout, with a lectern. | Marlowe, , , theatre, lectern
Could you reserve Kestrel on Thursday with a video link? | Kestrel, Thursday, , , video link
Juniper on Wednesday morning for eight people, please. | Juniper, Wednesday, morning, , , 8
Book Osprey as a classroom for twenty people on Monday afternoon. | Osprey, Monday, afternoon, classroom, , 20
I need the Halcyon room with a flip chart on Tuesday. | Halcyon, Tuesday, , , flip chart
Reserve the Tamarind room, please. | Tamarind
Can we have the Orangery for sixty people on Friday evening? | Orangery, Friday, evening, , , 60
Put us in the Loft on Monday, boardroom style. | Loft, Monday, , boardroom
Book Kestrel for five people on Friday at lunchtime, with a whiteboard. | Kestrel, Friday, lunchtime, , whiteboard, 5
I'd like to book Marlowe all day on Saturday. | Marlowe, Saturday, all day
Please reserve Juniper in a horseshoe layout for fourteen people. | Juniper, , , horseshoe, , 14
On Thursday morning we need Osprey, with a projector. | Osprey, Thursday, morning, , projector
Book Halcyon for two people. | Halcyon, , , , , 2
I want Tamarind on Tuesday morning, classroom style, with a flip chart. | Tamarind, Tuesday, morning, classroom, flip chart
Reserve the Orangery in theatre layout for eighty people, with a lectern. | Orangery, , , theatre, lectern, 80
Can I get the Loft on Wednesday evening? | Loft, Wednesday, evening
There will be nine of us, so book Kestrel for Tuesday. | Kestrel, Tuesday, , , , 9
Book Marlowe with a video link for Wednesday afternoon. | Marlowe, Wednesday, afternoon, , video link
We'd like Juniper on Friday, cabaret style. | Juniper, Friday, , cabaret
I need Osprey for the evening, for twenty five people. | Osprey, , evening, , , 25
Please book Halcyon on Monday at lunchtime, boardroom layout, for ten people, with a projector. | Halcyon, Monday, lunchtime, boardroom, projector, 10
Could I have Tamarind with a whiteboard on Saturday morning? | Tamarind, Saturday, morning, , whiteboard
Book the Orangery all day on Thursday for thirty people. | Orangery, Thursday, all day, , , 30
Reserve the Loft for the afternoon, with a flip chart. | Loft, , afternoon, , flip chart
Hello, I'd like the Kestrel room on Wednesday, set out as a classroom. | Kestrel, Wednesday, , classroom
Marlowe for four people on Monday, please. | Marlowe, Monday, , , , 4
Book Juniper on Thursday afternoon, and we will need a lectern. | Juniper, Thursday, afternoon, , lectern
Can you book Osprey on Saturday for seven people? | Osprey, Saturday, , , , 7
Book Halcyon on Friday morning, with no projector. | Halcyon, Friday, morning
I'd like Tamarind on Monday, no, make that Wednesday. | Tamarind, Wednesday
Reserve the Orangery, not the Loft, for Tuesday evening. | Orangery, Tuesday, evening
Book the Loft on Friday for a dozen people. | Loft, Friday, , , , 12
`;

export function rooms(voices: Voice[]): Domain {
  const orders = REQUESTS.trim()
    .split('\n')
    .map((line, i) => {
      const [text, values] = line.split(' | ') as [string, string];
      const fields: Fields = {};
      for (const [at, value] of values.split(/, ?/).entries())
        if (value) fields[Object.keys(SHAPE)[at]!] = Number(value) || value;
      return { name: `"${text}"`, fields, sound: () => record(voices[i % voices.length]!, text) };
    });
  const description = 'Book a meeting room.';
  return { tool: { name: 'book_room', description, shape: SHAPE, result: 'The room is booked.' }, orders };
}
