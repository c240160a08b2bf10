import { check } from './checks.ts';

/** The parts of the model's reply to `READING`, in order. */
export const READING_STEPS = {
  meaningLabel: 'Meaning:',
  meaning: (question: string) => `Meaning: ${question}\n`,
  quoting: 'Quote: "',
  quote: (sentence: string) => `Quote: "${sentence}"\nAnswer:`,
};

const ROOMS =
  'Rooms: Each room has a safe. Cots cost 5 euros a night. Bring an iron, as we do not lend them.';
const MEALS = 'Meals: Breakfast is served from 7 to 10. It costs 12 euros. The bar is for adults only.';

interface Question {
  text: string;
  question: string;
  earlier: readonly string[];
}

function example(
  text: string,
  asked: string[],
  [quote, answer, meaning]: [string, string, string?],
): [Question, string] {
  const reply = `${meaning ? READING_STEPS.meaning(meaning) : ''}${READING_STEPS.quote(quote)} ${answer}`;
  return [{ text, question: asked.at(-1) ?? '', earlier: asked.slice(0, -1) }, reply];
}

/** Asked whether a sentence answers, a small model gives the answer instead. So it quotes, and then answers. */
export const READING = check<Question>(
  'Quote the sentence of the text that bears most on the question. Then answer in a word or two. ' +
    'If the quote is about something else, or lacks what was asked, answer "unknown".',
  ({ text, question, earlier }) =>
    `${text}\n\n${earlier.length > 0 ? `Earlier: ${earlier.join(' ')}\n` : ''}Question: ${question}`,
  [
    example(
      `${MEALS}\n${ROOMS}`,
      ['Can I borrow an iron?'],
      ['Bring an iron, as we do not lend them.', 'no'],
    ),
    example(ROOMS, ['How much is an extra bed?'], ['Cots cost 5 euros a night.', 'unknown']),
    example(
      MEALS,
      ['When is breakfast?', 'And the price?'],
      ['It costs 12 euros.', '12 euros', 'What is the price of breakfast?'],
    ),
    example(
      MEALS,
      ['When is breakfast?', 'And lunch?'],
      ['Breakfast is served from 7 to 10.', 'unknown', 'When is lunch?'],
    ),
    example(
      MEALS,
      ['Is there a lift?', 'Can my toddler sit in the bar?'],
      ['The bar is for adults only.', 'no', 'Can my toddler sit in the bar?'],
    ),
    example(ROOMS, ['Do the rooms have a kettle?'], ['Each room has a safe.', 'unknown']),
  ],
);
