import { proposalFor } from '../../language/action/question.ts';
import { readConsent, readYesOrNo } from '../../language/consent.ts';
import { readWish, saysDone } from '../../language/form-replies.ts';
import type { Phrasebook } from '../../language/phrasebook.ts';
import type { Field, Question } from '../../protocol/questions.ts';
import type { Asked, Response } from '../../tools/asking.ts';
import { FormDialogue } from './form.ts';

export type Of<Kind extends Question['kind']> = Extract<Asked, { kind: Kind }>;

/** After `more` the prompt is said, which may be a new one. An explanation is said before the same one. */
export type Heard = Response | 'more' | 'unclear' | { explanation: string };

/** How one question is asked and answered in words. */
export interface Dialogue {
  opening: string;
  /** What is being asked at present, for asking again. */
  prompt(): string;
  field?(): Field | undefined;
  hear(text: string): Heard;
}

export function dialogueFor(question: Asked, book: Phrasebook): Dialogue {
  if (question.kind === 'approval') return approval(question, book);
  return question.kind === 'form' ? new FormDialogue(question, book) : link(question, book);
}

function approval({ tool, spoken, choices }: Of<'approval'>, book: Phrasebook): Dialogue {
  const proposal = proposalFor({ ...spoken.definition, name: tool }, spoken.arguments, book);
  return {
    opening: proposal.text,
    prompt: () => proposal.text,
    hear(text) {
      const { choice, saidMore } = readConsent(text, book, proposal);
      if (choice === 'unclear') return choice;
      if (choice === 'other') return { answer: { choice: 'deny' }, words: text };
      // A wider scope than is on offer counts as the widest that is.
      const offered = choices.includes(choice) ? choice : choices.findLast((other) => other !== 'deny');
      return { answer: { choice: offered ?? 'deny' }, words: saidMore ? text : undefined };
    },
  };
}

function link({ message }: Of<'url'>, book: Phrasebook): Dialogue {
  return {
    opening: `${message} ${book.lines.link}`,
    prompt: () => book.lines.link,
    hear(text) {
      if (saysDone(text, book)) return { answer: { action: 'accept' } };
      if (readWish(text, book) === 'cancel') return { answer: { action: 'cancel' } };
      const yes = readYesOrNo(text, book);
      return yes === undefined ? 'unclear' : { answer: { action: yes ? 'accept' : 'decline' } };
    },
  };
}
