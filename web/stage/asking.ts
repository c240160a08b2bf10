import type { ComponentChild } from 'preact';
import type { Answer, Question } from '../../src/protocol/questions.ts';
import type { ToolEntry } from '../client/transcript.ts';
import { inWords, revealed } from './arguments.tsx';

/** What the body of each kind of question card is given. */
export interface AskingProps<Kind extends Question['kind']> {
  question: Extract<Question, { kind: Kind }>;
  /** Why the last answer was not accepted, to be shown above the buttons. */
  fault: ComponentChild;
  /** False at first, when a click was meant for whatever was there before. */
  armed: boolean;
  answer(answer: Answer): void;
}

/** A tool as a visitor may know it, such as "Book a table". */
export function labelOf({ tool, decisions = [] }: Pick<ToolEntry, 'tool' | 'decisions'>): string {
  const approval = decisions.map(({ question }) => question).find((question) => question.kind === 'approval');
  return revealed(inWords(approval?.action ?? approval?.title ?? tool.slice(tool.indexOf('/') + 1)));
}
