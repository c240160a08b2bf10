// What an English question asks for. In other languages, only a form's own schema says.
import { wordsOf } from '../base/words.ts';
import { anyOf, list } from './phrasebook.ts';

const LENGTHS =
  list(`zero, one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve, thirteen,
  fourteen, fifteen, sixteen`);
const DIGITS = new RegExp(String.raw`\b(\d{1,2}|${LENGTHS.join('|')}) digits?\b`);
const HOW_MUCH = /\bhow (?:many|much|old)\b/;
const REQUEST = anyOf(
  'what, whats, which, tell me, give me, say, read, enter, provide, confirm, have, need, and',
);
const NUMERIC = anyOf('number, pin, digits?, quantity, amount, age, zip code, extension');
const FOR_A_NUMBER = new RegExp(String.raw`\b${REQUEST}\b.*\b${NUMERIC}\b`);
/** "Is your number 4471?" wants a yes or a no. */
const CHECKING = /^(?:is|was|are)\b/;
const ARTICLE = /^(?:a|an|the) /i;
const LONGEST_CHOICE = 4;

/** The sentence that the person is to answer: the last question, or else the last sentence. */
export function questionIn(said: string): string {
  const sentences = said.trim().split(/(?<=[.!?])(?<!\b(?:Dr|Mrs?|Ms|Prof|St)\.)\s+/);
  return sentences.findLast((sentence) => sentence.endsWith('?')) ?? sentences.at(-1) ?? '';
}

export function asksForNumber(question: string): boolean {
  const words = wordsOf(question).join(' ');
  const isAsking = question.endsWith('?') || /\b(?:please|tell me|give me|i need|ill need)\b/.test(words);
  if (!isAsking || CHECKING.test(words)) return false;
  return HOW_MUCH.test(words) || FOR_A_NUMBER.test(words) || DIGITS.test(words);
}

/** The length in "your eight-digit number" or "the last 4 digits". */
export function digitsIn(text: string): number | undefined {
  const [, length = ''] = DIGITS.exec(wordsOf(text).join(' ')) ?? [];
  return Number(length) || Math.max(0, LENGTHS.indexOf(length)) || undefined;
}

/** The alternatives in "Would you like oat milk, soy milk or cream?" */
export function choicesIn(question: string): string[] {
  if (!question.endsWith('?') || !/ or /.test(question)) return [];
  const [opening = '', ...others] = question
    .slice(question.lastIndexOf(':') + 1, -1)
    .split(/,? or |, /)
    .map((choice) => choice.trim().replace(ARTICLE, ''));
  // The first choice ends the question's opening, and is taken to be as long as the second.
  const first = opening
    .split(' ')
    .slice(-(others[0] ?? '').split(' ').length)
    .join(' ');
  return [first.replace(ARTICLE, ''), ...others].filter(
    (choice) => choice.split(' ').length <= LONGEST_CHOICE,
  );
}
