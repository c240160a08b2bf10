import { isObject, parseJson } from '../../base/json.ts';
import { inWords } from '../../base/words.ts';
import { isOneOf, readConsent, readYesOrNo } from '../../language/consent.ts';
import type { Phrasebook } from '../../language/phrasebook.ts';
import { readValue } from '../../language/spoken-values.ts';
import { Answer, type Field, type FieldValue, type Question } from '../../protocol/questions.ts';
import type { Response } from '../../tools/asking.ts';

/** A form with more optional fields than this is left to the screen. */
const MOST_OPTIONAL_FIELDS = 3;
const MOST_SPOKEN_OPTIONS = 6;

type Of<Kind extends Question['kind']> = Extract<Question, { kind: Kind }>;

/** How one question is asked and answered in words. */
export interface Dialogue {
  opening: string;
  /** What is being asked at present, for asking again. */
  prompt(): string;
  field?(): Field | undefined;
  /** `more` means that the words were taken, and there is a new prompt. */
  hear(text: string): Response | 'more' | 'unclear';
}

export function dialogueFor(question: Question, book: Phrasebook): Dialogue {
  if (question.kind === 'approval') return approval(question, book);
  return question.kind === 'form' ? form(question, book) : link(question, book);
}

function approval({ tool, choices }: Of<'approval'>, book: Phrasebook): Dialogue {
  const opening = book.lines.approval(inWords(tool.slice(tool.indexOf('/') + 1)));
  return {
    opening,
    prompt: () => opening,
    hear(text) {
      const { choice, saidMore } = readConsent(text, book);
      if (choice === 'unclear') return choice;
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
      if (isOneOf(text, book.forms.cancel)) return { answer: { action: 'cancel' } };
      return isOneOf(text, book.forms.done) ? { answer: { action: 'accept' } } : confirm(text, book);
    },
  };
}

function form({ message, fields }: Of<'form'>, book: Phrasebook): Dialogue {
  const required = fields.filter((field) => field.required);
  const waiting = required.length > 0 || fields.length > MOST_OPTIONAL_FIELDS ? required : [...fields];
  const content: Record<string, FieldValue> = {};
  const prompt = () => (waiting[0] ? promptFor(waiting[0], book) : book.lines.send);
  const messageAsks = waiting.length <= 1 && !waiting[0]?.options && message.trimEnd().endsWith('?');
  return {
    opening: messageAsks ? message : `${message} ${prompt()}`,
    prompt,
    field: () => waiting[0],
    hear(text) {
      const typed = parseJson(text);
      if (isObject(typed)) {
        const answer = Answer.safeParse({ action: 'accept', content: typed }).data;
        return answer ? { answer } : 'unclear';
      }
      if (isOneOf(text, book.forms.cancel)) return { answer: { action: 'cancel' } };
      const [field] = waiting;
      if (!field) return confirm(text, book);

      const refused = isRefusal(text, book);
      const value = refused && field.type === 'text' ? undefined : readValue(field, text, book);
      if (isOneOf(text, book.forms.skip)) {
        if (field.required && field.default === undefined) return 'unclear';
      } else if (value === undefined) return refused ? { answer: { action: 'decline' } } : 'unclear';
      else content[field.name] = value;
      waiting.shift();
      return waiting.length > 0 ? 'more' : { answer: { action: 'accept', content } };
    },
  };
}

function promptFor({ type, label, options }: Field, book: Phrasebook): string {
  if (type === 'boolean') return `${label.replace(/\?$/, '')}?`;
  if (!options || options.length > MOST_SPOKEN_OPTIONS) return book.lines.field(label);
  return book.lines.choice(
    label,
    options.map((option) => option.label),
  );
}

function confirm(text: string, book: Phrasebook): Response | 'unclear' {
  const yes = readYesOrNo(text, book);
  return yes === undefined ? 'unclear' : { answer: { action: yes ? 'accept' : 'decline' } };
}

function isRefusal(text: string, book: Phrasebook): boolean {
  const { choice, saidMore } = readConsent(text, book);
  return choice === 'deny' && !saidMore;
}
