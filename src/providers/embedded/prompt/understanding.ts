import { check } from './checks.ts';

/** What the user wants: to be told something, to have something done, to tell a fact, or only to talk. */
export const KINDS = ['question', 'action', 'fact', 'pleasantry'] as const;
export type Kind = (typeof KINDS)[number];

/** The parts of the model's reply to `UNDERSTANDING`, in order. */
export const UNDERSTANDING_STEPS = {
  meaning: 'In full:',
  kind: (meaning: string) => `In full: ${meaning}\nKind:`,
};

/** What the user said and what they were told. */
export type Exchange = [said: string, reply: string];

type Case = [earlier: readonly Exchange[], message: string];

function example(earlier: Exchange[], message: string, kind: Kind, meaning = message): [Case, string] {
  return [[earlier, message], `${UNDERSTANDING_STEPS.kind(meaning)} ${kind}`];
}

const BOOKS: Exchange = ['What is on my reading list?', 'Emma and Dune.'];
const KEN: Exchange = ['Where does Ken work?', 'Ken Ito works in Oslo.'];

/** "Add Ulysses" cannot be routed or checked by itself, so the model first says it in full. */
export const UNDERSTANDING = check<Case>(
  "Say the user's last message in full, so that it is clear without the conversation. Keep its words, and " +
    'name what "it", "that" or "she" stands for. Then give its kind: question (they want to be told or shown ' +
    'something), action (they want something done or changed), fact (they give new information) or ' +
    'pleasantry (a greeting, thanks or a feeling).',
  ([earlier, message]) =>
    [...earlier.map(([said, reply]) => `User: ${said}\nReply: ${reply}`), `Last message: ${message}`].join(
      '\n',
    ),
  [
    example([], 'Can I get a big taxi?', 'action'),
    example([BOOKS], 'Ulysses too, please.', 'action', 'Add Ulysses to my reading list.'),
    example([KEN], 'I need his address.', 'question', "I need Ken Ito's address."),
    example([KEN], 'Could you fax him?', 'action', 'Could you fax Ken Ito?'),
    example([BOOKS], 'Great, thank you.', 'pleasantry'),
    example(
      [['Make an album.', 'What shall I call it?']],
      'Maybe Summer.',
      'action',
      'Make an album called Summer.',
    ),
    example(
      [['Which songs have I got?', 'Hey Jude and Help.']],
      'Read me the second one.',
      'question',
      'Read me the song Help.',
    ),
    example([KEN], 'Do you have electric taxis?', 'question'),
    example([BOOKS], "I've finished Emma, so cross it off.", 'action', 'Cross Emma off my reading list.'),
    example([KEN], 'He has a new boat.', 'fact', 'Ken Ito has a new boat.'),
    example([['Is it cold in Rome?', 'No, it is mild.']], 'And Paris?', 'question', 'Is it cold in Paris?'),
    example(
      [['Find my photo.', 'It is cat.jpg.']],
      'Go on and share that one.',
      'action',
      'Share the photo cat.jpg.',
    ),
    example(
      [['Find me a hotel.', 'There is the Ritz.']],
      'How many rooms does that have?',
      'question',
      'How many rooms does the Ritz have?',
    ),
    example([['Open tip.md.', 'It is empty.']], 'Try tips.md then.', 'question', 'Open tips.md.'),
    example([], 'Hello, how are you?', 'pleasantry'),
    example([['Can I park at the zoo?', 'No.']], 'How come?', 'question', 'Why can I not park at the zoo?'),
    example([KEN], 'Is he tall?', 'question', 'Is Ken Ito tall?'),
    example(
      [['When does the spa open?', 'At six.']],
      'Can I eat there?',
      'question',
      'Can I eat at the spa?',
    ),
    example(
      [['Read me plan.md.', 'There is no such file.']],
      'Sorry, I meant plans.md.',
      'question',
      'Read me plans.md.',
    ),
    example([], 'I have a new friend, Ann Lee. Keep in mind that she is a judge.', 'action'),
    example(
      [['When is Ken free?', 'I do not know.']],
      'I mean Len Ito.',
      'question',
      'When is Len Ito free?',
    ),
    example([BOOKS], "I just met Bo Chan. He's a baker. Can you remember him for me?", 'action'),
  ],
);
