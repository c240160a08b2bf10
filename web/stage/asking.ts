import type { ComponentChild } from 'preact';
import type { Answer, Question } from '../../src/protocol/questions.ts';

/** What the body of each kind of question card is given. */
export interface AskingProps<Kind extends Question['kind']> {
  question: Extract<Question, { kind: Kind }>;
  /** Why the last answer was not accepted, to be shown above the buttons. */
  fault: ComponentChild;
  answer(answer: Answer): void;
}
