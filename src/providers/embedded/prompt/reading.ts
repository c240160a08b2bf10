import { check } from './checks.ts';

/** The parts of the model's reply to `READING`, in order. */
export const READING_STEPS = {
  quoting: 'Quote: "',
  quote: (sentence: string) => `Quote: "${sentence}"\nAnswer:`,
};

const ROOMS =
  'Rooms: Each room has a safe. Cots cost 5 euros a night. Bring an iron, as we do not lend them.';
const MEALS = 'Meals: Breakfast is served from 7 to 10. It costs 12 euros. The bar is for adults only.';

interface Question {
  text: string;
  question: string;
}

function example(text: string, question: string, quote: string, answer: string): [Question, string] {
  return [{ text, question }, `${READING_STEPS.quote(quote)} ${answer}`];
}

/** Asked whether a sentence answers, a small model gives the answer instead. So it quotes, and then answers. */
export const READING = check<Question>(
  'Quote the sentence of the text that bears most on the question. Then answer in a word or two. ' +
    'If the quote is about something else, or lacks what was asked, answer "unknown".',
  ({ text, question }) => `${text}\n\nQuestion: ${question}`,
  [
    example(`${MEALS}\n${ROOMS}`, 'Can I borrow an iron?', 'Bring an iron, as we do not lend them.', 'no'),
    example(ROOMS, 'How much is an extra bed?', 'Cots cost 5 euros a night.', 'unknown'),
    example(MEALS, 'What is the price of breakfast?', 'It costs 12 euros.', '12 euros'),
    example(MEALS, 'When is lunch?', 'Breakfast is served from 7 to 10.', 'unknown'),
    example(MEALS, 'Can my toddler sit in the bar?', 'The bar is for adults only.', 'no'),
    example(ROOMS, 'Do the rooms have a kettle?', 'Each room has a safe.', 'unknown'),
    example(ROOMS, 'Where can I lock up my jewels?', 'Each room has a safe.', 'the safe'),
  ],
);
