import type { ComponentChild } from 'preact';
import type { Answer, Question } from '../../src/protocol/questions.ts';

/** What the body of each kind of question card is given. */
export interface AskingProps<Kind extends Question['kind']> {
  question: Extract<Question, { kind: Kind }>;
  /** Why the last answer was not accepted, to be shown above the buttons. */
  fault: ComponentChild;
  /** False at first, when a click was meant for whatever was there before. */
  armed: boolean;
  answer(answer: Answer): void;
}

/** The two halves of `server/tool`. */
export function nameParts(name: string): { server: string; tool: string } {
  const [server = '', ...rest] = name.split('/');
  return { server, tool: rest.join('/') };
}
