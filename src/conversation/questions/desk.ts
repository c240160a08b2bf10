import { randomUUID } from 'node:crypto';
import { onAbort, until } from '../../base/abort.ts';
import type { Log } from '../../history/log.ts';
import { actionOf } from '../../language/action/question.ts';
import { en } from '../../language/books/en.ts';
import type { Phrasebook } from '../../language/phrasebook.ts';
import type { LiveEvent } from '../../protocol/events.ts';
import { type Answer, type Field, type FieldValues, Question } from '../../protocol/questions.ts';
import type { Ask, Asked, Response } from '../../tools/asking.ts';
import { type Dialogue, dialogueFor } from './dialogue.ts';
import { FormDialogue } from './form.ts';

/** After this many unclear answers the person has moved on, and the question is withdrawn. */
const MOST_TRIES = 3;

interface Open {
  id: string;
  question: Asked;
  dialogue: Dialogue;
  tries: number;
  close(response: Response): void;
}

export interface DeskOptions {
  log: Log;
  book: Phrasebook;
  say(text: string): void;
  send(event: LiveEvent): void;
}

/** Asks the person one question at a time, aloud and on screen, and takes their answer from either. */
export class QuestionDesk {
  readonly #options: DeskOptions;
  #open: Open | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(options: DeskOptions) {
    this.#options = options;
  }

  readonly ask: Ask = (call, question, signal) => {
    const response = this.#queue.then(() => this.#put(call, question, signal));
    this.#queue = response;
    return until(response, signal);
  };

  /** The open question, with the field of a form that is being asked for. */
  get asking(): { question: Question; field?: Field } | undefined {
    const open = this.#open;
    return open && { question: open.question, field: open.dialogue.field?.() };
  }

  /** A click or a key. */
  answer(id: string, answer: Answer): void {
    const open = this.#open;
    if (open?.id !== id) return;
    const problem = this.#accept(open, { answer });
    this.showForm();
    if (problem) this.#options.send({ type: 'unanswered', id, message: problem });
  }

  /** A change to a form on the screen. */
  fill(id: string, values: FieldValues): void {
    const open = this.#open;
    if (open?.id !== id || !(open.dialogue instanceof FormDialogue)) return;
    open.dialogue.enter(values);
    open.tries = 0;
    this.showForm();
  }

  /** Tells the client how the open form stands, if there is one. */
  showForm(): void {
    const { id = '', dialogue } = this.#open ?? {};
    if (dialogue instanceof FormDialogue) this.#options.send({ type: 'form', id, state: dialogue.state });
  }

  /** Speech, or typing. */
  hear(text: string): void {
    const { book, say, send } = this.#options;
    const open = this.#open;
    if (!open) return;
    const heard = open.dialogue.hear(text);
    this.showForm();
    if (heard === 'more') {
      open.tries = 0;
      return say(open.dialogue.prompt());
    }
    if (heard !== 'unclear' && 'explanation' in heard) {
      if (++open.tries >= MOST_TRIES) return open.close({ words: text });
      return say(`${heard.explanation} ${open.dialogue.prompt()}`);
    }
    const problem = heard === 'unclear' ? book.lines.unclear : this.#accept(open, heard);
    if (!problem) return;
    if (++open.tries >= MOST_TRIES) return open.close({ words: text });
    send({ type: 'unanswered', id: open.id, message: problem });
    say(`${book.lines.unclear} ${open.dialogue.prompt()}`);
  }

  withdraw(): void {
    this.#open?.close({});
  }

  #put(call: string, question: Asked, signal: AbortSignal): Promise<Response> {
    const { log, book, say } = this.#options;
    if (signal.aborted) return Promise.resolve({});
    return new Promise((resolve) => {
      const id = randomUUID();
      const stopListening = onAbort(signal, () => close({}));
      const close = (response: Response) => {
        stopListening();
        this.#open = undefined;
        log.append({ type: 'question_closed', id, answer: response.answer });
        resolve(response);
      };
      const dialogue = dialogueFor(question, book);
      this.#open = { id, question, dialogue, tries: 0, close };
      log.append({ type: 'question_asked', id, call, question: asShown(question) });
      say(dialogue.opening);
    });
  }

  /** Closes the question with this response, or says why it does not fit. */
  #accept({ question, dialogue, close }: Open, { answer, words }: Response): string | undefined {
    if (question.kind === 'approval') {
      const offered = answer && 'choice' in answer && question.choices.includes(answer.choice);
      if (!offered) return `Choose one of: ${question.choices.join(', ')}.`;
      close({ answer, words });
    } else if (!answer || !('action' in answer)) {
      return 'Accept, decline or cancel.';
    } else if (dialogue instanceof FormDialogue && answer.action === 'accept') {
      const { values } = dialogue;
      dialogue.enter(answer.content);
      const wrong = values.check().map(({ name, label }) => `${label}: ${values.problems[name]}`);
      if (wrong.length > 0) return wrong.join(' ');
      if (!values.fitsAsWhole) return 'These answers do not go together. Please check them.';
      close({ answer: { action: 'accept', content: values.content } });
    } else {
      close({ answer: { action: answer.action } });
    }
    return undefined;
  }
}

/** The page's own words are English, and an approval's action stands among them. */
function asShown(question: Asked): Question {
  if (question.kind !== 'approval') return Question.parse(question);
  const action = actionOf({ ...question.spoken.definition, name: question.tool }, en);
  return Question.parse({ ...question, action });
}
