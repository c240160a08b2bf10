/** One thing for the person to do while they are filmed. */
export interface Cue {
  instruction: string;
  words?: string;
  seconds: number;
}

/** Between them these hold every shape of the mouth several times, with p, b and m to close the lips. */
export const SCRIPT = [
  'Hello, and welcome. My name is on the badge, and I am happy to help.',
  'Maybe you would like to book a room, buy a map, or pay a bill.',
  'Who moved the two blue boots? We found them by the pool at noon.',
  'Father parked the car far from the harbour, after half past five.',
  'She chose fresh cheese, a large jar of jam, and three ripe peaches.',
  'I think that both of those old boats go north on Thursday.',
  'Please keep these seats free. We will see you very soon.',
  'Oh, wow! That was a lot more fun than we thought it would be.',
];

const LISTENING_SECONDS = 10;
const WORDS_A_SECOND = 2.8;
/** For reading ahead, and for closing the lips after a line. */
const BREATH_SECONDS = 1;

export const consentOf = (name: string) =>
  `I, ${name}, agree to an AI presenter being made from this recording, and to it saying words that I have not said.`;

/** The consent comes first, since the start of the recording is what is kept of it. */
export function cuesFor(name: string): [Cue, ...Cue[]] {
  const line = (instruction: string, words: string): Cue => ({
    instruction,
    words,
    seconds: words.split(' ').length / WORDS_A_SECOND + BREATH_SECONDS,
  });
  const consent = line('If you agree, say:', consentOf(name));
  return [
    { ...consent, seconds: consent.seconds + BREATH_SECONDS },
    {
      instruction: 'Now just listen. Look at the camera with your lips together, and blink as usual.',
      seconds: LISTENING_SECONDS,
    },
    ...SCRIPT.map((words) => line('Say, facing the camera:', words)),
  ];
}
