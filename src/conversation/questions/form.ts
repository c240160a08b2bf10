import { isObject, parseJson } from '../../base/json.ts';
import { readYesOrNo } from '../../language/consent.ts';
import { fieldNamedIn, isRefusal, readRemark, readWish } from '../../language/form-replies.ts';
import type { Phrasebook } from '../../language/phrasebook.ts';
import { readValue } from '../../language/spoken-values.ts';
import { Answer, type Field, type FieldValue } from '../../protocol/questions.ts';
import type { Dialogue, Heard, Of } from './dialogue.ts';

/** A form with more optional fields than this is left to the screen. */
const MOST_OPTIONAL_FIELDS = 3;
const MOST_SPOKEN_OPTIONS = 6;
const LONGEST_EXPLANATION = 200;

const CANCEL: Heard = { answer: { action: 'cancel' } };
const DECLINE: Heard = { answer: { action: 'decline' } };

/** Goes through a form by voice, a field at a time. */
export class FormDialogue implements Dialogue {
  readonly opening: string;
  readonly #book: Phrasebook;
  readonly #fields: Field[];
  readonly #content = new Map<string, FieldValue>();
  #at = 0;

  constructor({ message, fields }: Of<'form'>, book: Phrasebook) {
    const required = fields.filter((field) => field.required);
    this.#book = book;
    this.#fields = required.length > 0 || fields.length > MOST_OPTIONAL_FIELDS ? required : fields;
    const messageAsks = this.#fields.length <= 1 && !this.field()?.options && message.trimEnd().endsWith('?');
    this.opening = messageAsks ? message : `${message} ${this.prompt()}`;
  }

  field(): Field | undefined {
    return this.#fields[this.#at];
  }

  prompt(): string {
    const { lines } = this.#book;
    const field = this.field();
    if (!field) return lines.send;
    const { type, label, options } = field;
    if (type === 'boolean') return `${label.replace(/\?$/, '')}?`;
    if (!options || options.length > MOST_SPOKEN_OPTIONS) return lines.field(label);
    return lines.choice(
      label,
      options.map((option) => option.label),
    );
  }

  hear(text: string): Heard {
    const typed = parseJson(text);
    if (isObject(typed)) {
      const answer = Answer.safeParse({ action: 'accept', content: typed }).data;
      return answer ? { answer } : 'unclear';
    }
    const field = this.field();
    if (!field) return this.#confirm(text);
    const mayBeLeft = !field.required || field.default !== undefined;
    switch (readRemark(text, field, this.#book)) {
      case 'cancel':
        return CANCEL;
      case 'decline':
        return DECLINE;
      case 'withhold':
        return mayBeLeft ? this.#skip(field) : DECLINE;
      case 'skip':
        return mayBeLeft ? this.#skip(field) : { explanation: this.#book.lines.required };
      case 'back':
        return this.#back();
      case 'repeat':
        return 'more';
      case 'question':
        return { explanation: this.#explain(field) };
      case 'unclear':
        return 'unclear';
      case undefined:
        return this.#fill(field, text);
    }
  }

  #fill(asked: Field, text: string): Heard {
    const book = this.#book;
    const field = fieldNamedIn(text, [asked, ...this.#fields.slice(0, this.#at)], book);
    const value = readValue(field ?? asked, text, book);
    // "No, I meant Pam" does not say which field it mends, so the last one is asked again.
    const isMisplaced = asked.type === 'text' || value === undefined;
    if (!field && isMisplaced && this.#at > 0 && book.forms.correction.test(text)) return this.#back();
    if (value === undefined) return isRefusal(text, book) ? DECLINE : 'unclear';
    this.#content.set((field ?? asked).name, value);
    return field && field !== asked ? 'more' : this.#next();
  }

  #skip({ name }: Field): Heard {
    this.#content.delete(name);
    return this.#next();
  }

  #back(): Heard {
    this.#at = Math.max(this.#at - 1, 0);
    return 'more';
  }

  #next(): Heard {
    if (++this.#at < this.#fields.length) return 'more';
    return { answer: { action: 'accept', content: Object.fromEntries(this.#content) } };
  }

  #explain({ description = '' }: Field): string {
    const { why } = this.#book.lines;
    if (!description || description.length > LONGEST_EXPLANATION) return why;
    return `${why} ${description.replace(/(?<![.!?。])$/, '.')}`;
  }

  #confirm(text: string): Heard {
    const book = this.#book;
    if (readWish(text, book) === 'cancel') return CANCEL;
    const yes = readYesOrNo(text, book, { text: this.opening, verbs: book.actions.verbs.send, names: [] });
    return yes === undefined ? 'unclear' : { answer: { action: yes ? 'accept' : 'decline' } };
  }
}
