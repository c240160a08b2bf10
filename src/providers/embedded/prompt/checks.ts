import { assistant, type Turn, user } from './turns.ts';

/** A narrow question, which the model answers apart from the conversation. A small one does that far better. */
export interface Check<Case> {
  /** The question and its worked examples, which are read once. */
  head: Turn[];
  textOf(one: Case): string;
  /** The words that the examples answer with. */
  answers: string[];
}

export function check<Case>(
  question: string,
  textOf: (one: Case) => string,
  examples: [Case, string][],
): Check<Case> {
  const turns = examples.flatMap(([one, answer]) => [user(textOf(one)), assistant(answer)]);
  const answers = [...new Set(examples.map(([, answer]) => answer))];
  return { head: [{ role: 'system', text: question }, ...turns], textOf, answers };
}

/** For a tool whose server does not say that it only reads. */
export const KIND_OF_TOOL = check<string>(
  'Does the tool make something happen, or does it only give an answer?',
  (tool) => tool,
  [
    ['book taxi: Book a taxi.', 'happen'],
    ['weather: The forecast for a city.', 'answer'],
    ['convert: Convert units.', 'answer'],
    ['lights: Switch the lights.', 'happen'],
  ],
);

/** For a change that would drop some of what is there. */
export const KIND_OF_EDIT = check<string>(
  'Does the request only add something, or does it change or remove what is there?',
  (request) => `Request: ${request}`,
  [
    ['Put socks on my list.', 'add'],
    ['Cross the hat off my list.', 'remove'],
    ['Note down a torch as well.', 'add'],
    ['The code is 4410 now.', 'change'],
  ],
);

/** For a value that the user named beside a word such as "no". */
export const WANTS = check<[words: string, value: string]>(
  'Does the speaker want the thing named? Answer no if they refuse it or take it back.',
  ([words, value]) => `Speaker: ${words}\nDo they want "${value}"?`,
  [
    [['with no dressing', 'dressing'], 'no'],
    [['no make it the red', 'red'], 'yes'],
    [['but skip the onions', 'onions'], 'no'],
    [['why not a large', 'large'], 'yes'],
    [['rather than rice', 'rice'], 'no'],
    [['gluten free', 'gluten'], 'no'],
  ],
);

/** For a value that the user did not name in its own words. Dots stand for words that name other values. */
export const ASKS_FOR = check<[words: string, value: string]>(
  'Do the words state this setting? Answer no if it is only a guess or a usual choice.',
  ([words, value]) => `Words: ${words}\nSetting: ${value}`,
  [
    [['a huge one', 'size = large'], 'yes'],
    [['send me ... please', 'size = medium'], 'no'],
    [['wake me in half an hour', 'minutes = 30'], 'yes'],
    [['... with no dressing', 'dressing = some oil'], 'no'],
    [['i want a cold ...', 'flavour = lemon'], 'no'],
    [['ship ... as fast as you can', 'delivery = express delivery'], 'yes'],
  ],
);

/** For a sentence that may be only politeness. */
export const KIND_OF_REPLY = check<[said: string, sentence: string]>(
  'Does the reply give a fact about a business, a person, a thing or the world? Or is it chat: a greeting, ' +
    'a feeling, an opinion, a joke or an offer of help? Or is it a refusal?',
  ([said, sentence]) => `Visitor: ${said}\nReply: ${sentence}`,
  [
    [['How are you?', "I'm doing great, thanks for asking!"], 'chat'],
    [['Can I bring my cat?', 'Yes, you can.'], 'fact'],
    [['I went to Rome.', 'That sounds like a lovely trip.'], 'chat'],
    [['Is it nice out?', "It's sunny and warm."], 'fact'],
    [['Are you a robot?', 'Yes, I am a virtual assistant.'], 'chat'],
    [['Where is my key?', "Sorry, I don't know what you mean by a key."], 'refusal'],
    [['My room was cold.', "I'm sorry to hear that."], 'chat'],
    [['Do I need a tie?', "No, you don't have to wear one."], 'fact'],
  ],
);

/** For a sentence that gives a fact, or that tells of an action. */
export const FOLLOWS = check<[record: string, sentence: string]>(
  'By the record alone, is the sentence true, false or unknown?',
  ([record, sentence]) => `Record: ${record}\nSentence: ${sentence}`,
  [
    [['Shop hours: closed on Mondays', 'Yes, we are open on Mondays.'], 'false'],
    [['Did save note (ideas, run, swim): Saved', "I've added swim to your ideas."], 'true'],
    [['Did add to cart (lamp): ok', "I've added the lamp and paid for it."], 'unknown'],
    [['stock: lamp: 0; desk: 4', 'No, the lamp is sold out.'], 'true'],
    [['Did rename note (ideas, old): Renamed', 'The note has been deleted.'], 'false'],
    [
      [
        'Did save note (trip, see the castle): Saved',
        'I made a note called trip that says "see the castle".',
      ],
      'true',
    ],
    [['We have taxi: small, large.', 'Every taxi has a radio.'], 'unknown'],
    [['Did book taxi (zoo): confirmed', 'Your ride to the zoo is arranged.'], 'true'],
  ],
);

/** Those that most conversations need. The others are read when they are first asked. */
export const CHECKS: Check<never>[] = [KIND_OF_REPLY, FOLLOWS, ASKS_FOR, WANTS];
