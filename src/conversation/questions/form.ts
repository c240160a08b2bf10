import { isObject, parseJson } from '../../base/json.ts';
import { readYesOrNo } from '../../language/consent.ts';
import { fieldNamedIn, isRefusal, readRemark, readWish } from '../../language/form-replies.ts';
import { fill, type Phrasebook } from '../../language/phrasebook.ts';
import { readValue } from '../../language/spoken-values.ts';
import { type Field, FieldValues, type FormState } from '../../protocol/questions.ts';
import type { Dialogue, Heard, Of } from './dialogue.ts';
import { FormValues } from './form-values.ts';

/** A form with more optional fields than this is left to the screen. */
const MOST_OPTIONAL_FIELDS = 3;
const MOST_SPOKEN_OPTIONS = 6;
const LONGEST_EXPLANATION = 200;

const CANCEL: Heard = { answer: { action: 'cancel' } };
const DECLINE: Heard = { answer: { action: 'decline' } };

/** Goes through a form by voice, a field at a time, and passes over what has been filled in on the screen. */
export class FormDialogue implements Dialogue {
  readonly opening: string;
  readonly values: FormValues;
  readonly #book: Phrasebook;
  readonly #all: Field[];
  /** The fields that are asked for aloud. */
  readonly #asked: Field[];
  readonly #skipped = new Set<Field>();
  /** A field that is asked for out of turn, because it is wrong or the person went back to it. */
  #again: Field | undefined;
  /** The fields that the last words changed. */
  #heard: string[] = [];

  constructor(question: Of<'form'>, book: Phrasebook) {
    const { message, fields } = question;
    const required = fields.filter((field) => field.required);
    this.values = new FormValues(question);
    this.#book = book;
    this.#all = fields;
    this.#asked = required.length > 0 || fields.length > MOST_OPTIONAL_FIELDS ? required : fields;
    const messageAsks = this.#asked.length <= 1 && !this.field()?.options && message.trimEnd().endsWith('?');
    this.opening = messageAsks ? message : `${message} ${this.prompt()}`;
  }

  get state(): FormState {
    const { shown, problems } = this.values;
    return { values: shown, problems, heard: this.#heard, asking: this.field()?.name };
  }

  field(): Field | undefined {
    const { values } = this;
    return (
      this.#again ??
      this.#all.find((field) => values.isMarked(field)) ??
      this.#asked.find((field) => !values.has(field) && !this.#skipped.has(field))
    );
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

  /** Takes what was entered on the screen. */
  enter(values: FieldValues = {}): void {
    this.values.set(values);
    this.#heard = [];
    if (this.#again && Object.hasOwn(values, this.#again.name)) this.#again = undefined;
  }

  hear(text: string): Heard {
    this.#heard = [];
    const typed = parseJson(text);
    if (isObject(typed)) {
      const values = FieldValues.safeParse(typed).data;
      if (values) this.#take(values);
      return values ? this.#send() : 'unclear';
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
        return this.#back(field);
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
    const named = fieldNamedIn(text, [asked, ...this.#all], book);
    const field = named ?? asked;
    const value = readValue(field, text, book);
    // "No, I meant Pam" does not say which field it mends, so the last one is asked again.
    const isMisplaced = asked.type === 'text' || value === undefined;
    const isCorrection = this.#asked.indexOf(asked) > 0 && book.forms.correction.test(text);
    if (!named && isMisplaced && isCorrection) return this.#back(asked);
    if (value === undefined) return isRefusal(text, book) ? DECLINE : 'unclear';
    this.#take({ [field.name]: value });
    return this.#objection([field]) ?? this.#next();
  }

  #take(values: FieldValues): void {
    this.enter(values);
    this.#heard = Object.keys(values);
  }

  #skip(field: Field): Heard {
    this.values.unset(field);
    this.#skipped.add(field);
    this.#again = undefined;
    this.#heard = [field.name];
    return this.#next();
  }

  #back(from: Field): Heard {
    this.#again = this.#asked[this.#asked.indexOf(from) - 1] ?? from;
    return 'more';
  }

  #next(): Heard {
    return this.field() ? 'more' : this.#send();
  }

  #send(): Heard {
    return this.#objection(this.#all) ?? { answer: { action: 'accept' } };
  }

  /** If one of the fields is wrong, says why, and asks for it next. */
  #objection(fields: Field[]): Heard | undefined {
    const [wrong] = this.values.check(fields);
    if (!wrong) return undefined;
    this.#again = wrong;
    const { lines } = this.#book;
    const { label, min = Number.NEGATIVE_INFINITY, max = Number.POSITIVE_INFINITY } = wrong;
    const value = this.values.valueOf(wrong);
    if (value === '') return 'more';
    if (typeof value === 'number' && value < min)
      return { explanation: fill(lines.atLeast, label, `${min}`) };
    if (typeof value === 'number' && value > max) return { explanation: fill(lines.atMost, label, `${max}`) };
    return { explanation: fill(lines.misfit, label) };
  }

  #explain({ description = '' }: Field): string {
    const { why } = this.#book.lines;
    if (!description || description.length > LONGEST_EXPLANATION) return why;
    return `${why} ${description.replace(/(?<![.!?。])$/, '.')}`;
  }

  /** Nothing is left to ask for, but a field may still be named: "My town is Leeds". */
  #confirm(text: string): Heard {
    const book = this.#book;
    if (readWish(text, book) === 'cancel') return CANCEL;
    const named = fieldNamedIn(text, this.#all, book);
    const value = named && readValue(named, text, book);
    if (named && value !== undefined) {
      this.#take({ [named.name]: value });
      return this.#objection([named]) ?? 'more';
    }
    const yes = readYesOrNo(text, book, { text: this.opening, verbs: book.actions.verbs.send, names: [] });
    if (yes === undefined) return 'unclear';
    return yes ? this.#send() : DECLINE;
  }
}
