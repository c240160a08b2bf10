import { isObject, parseJson } from '../../base/json.ts';
import { inWords, wordsOf } from '../../base/words.ts';
import { Answer, type Field, type FieldValue, type Question } from '../../protocol/questions.ts';
import type { Response } from '../../tools/asking.ts';
import { LINES } from '../lines.ts';
import { readConsent, readYesOrNo } from './consent.ts';
import { readValue } from './spoken-values.ts';

/** A form with more optional fields than this is left to the screen. */
const MOST_OPTIONAL_FIELDS = 3;
const MOST_SPOKEN_OPTIONS = 6;

type Of<Kind extends Question['kind']> = Extract<Question, { kind: Kind }>;

/** How one question is asked and answered in words. */
export interface Dialogue {
  opening: string;
  /** What is being asked at present, for asking again. */
  prompt(): string;
  /** `more` means that the words were taken, and there is a new prompt. */
  hear(text: string): Response | 'more' | 'unclear';
}

export function dialogueFor(question: Question): Dialogue {
  if (question.kind === 'approval') return approval(question);
  return question.kind === 'form' ? form(question) : link(question);
}

function approval({ tool, choices }: Of<'approval'>): Dialogue {
  const opening = LINES.approval(inWords(tool.slice(tool.indexOf('/') + 1)));
  return {
    opening,
    prompt: () => opening,
    hear(text) {
      const { choice, saidMore } = readConsent(text);
      if (choice === 'unclear') return choice;
      // A wider scope than is on offer counts as the widest that is.
      const offered = choices.includes(choice) ? choice : choices.findLast((other) => other !== 'deny');
      return { answer: { choice: offered ?? 'deny' }, words: saidMore ? text : undefined };
    },
  };
}

function link({ message }: Of<'url'>): Dialogue {
  return {
    opening: `${message} ${LINES.link}`,
    prompt: () => LINES.link,
    hear(text) {
      if (isCancel(text)) return { answer: { action: 'cancel' } };
      return confirm(text.replace(/\b(i'?m |i am |i'?ve |i have )?(done|finished)\b/i, 'yes'));
    },
  };
}

function form({ message, fields }: Of<'form'>): Dialogue {
  const required = fields.filter((field) => field.required);
  const waiting = required.length > 0 || fields.length > MOST_OPTIONAL_FIELDS ? required : [...fields];
  const content: Record<string, FieldValue> = {};
  const prompt = () => (waiting[0] ? promptFor(waiting[0]) : LINES.send);
  const messageAsks = waiting.length <= 1 && !waiting[0]?.options && message.trimEnd().endsWith('?');
  return {
    opening: messageAsks ? message : `${message} ${prompt()}`,
    prompt,
    hear(text) {
      const typed = parseJson(text);
      if (isObject(typed)) {
        const answer = Answer.safeParse({ action: 'accept', content: typed }).data;
        return answer ? { answer } : 'unclear';
      }
      if (isCancel(text)) return { answer: { action: 'cancel' } };
      const [field] = waiting;
      if (!field) return confirm(text);

      const refused = isRefusal(text);
      const value = refused && field.type === 'text' ? undefined : readValue(field, text);
      if (wordsOf(text).join(' ') === 'skip') {
        if (field.required && field.default === undefined) return 'unclear';
      } else if (value === undefined) return refused ? { answer: { action: 'decline' } } : 'unclear';
      else content[field.name] = value;
      waiting.shift();
      return waiting.length > 0 ? 'more' : { answer: { action: 'accept', content } };
    },
  };
}

function promptFor({ type, label, options }: Field): string {
  if (type === 'boolean') return `${label.replace(/\?$/, '')}?`;
  if (!options || options.length > MOST_SPOKEN_OPTIONS) return LINES.field(label);
  return LINES.choice(
    label,
    options.map((option) => option.label),
  );
}

function confirm(text: string): Response | 'unclear' {
  const yes = readYesOrNo(text);
  return yes === undefined ? 'unclear' : { answer: { action: yes ? 'accept' : 'decline' } };
}

function isRefusal(text: string): boolean {
  const { choice, saidMore } = readConsent(text);
  return choice === 'deny' && !saidMore;
}

function isCancel(text: string): boolean {
  return /^(please )?(cancel|never ?mind|forget it)( that| it| please)?$/.test(wordsOf(text).join(' '));
}
