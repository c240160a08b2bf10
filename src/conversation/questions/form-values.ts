import { isObject, type JsonObject } from '../../base/json.ts';
import { isEmpty, limitsOf } from '../../protocol/fields.ts';
import type { Field, FieldValue } from '../../protocol/questions.ts';
import { validationError } from '../../tools/validation.ts';

const FORMATS: Record<string, string> = {
  email: 'Enter an email address, such as name@example.com.',
  uri: 'Enter a web address, starting with https://.',
  date: 'Enter a full date.',
  'date-time': 'Enter a full date and time.',
};

/** What stands in a form, whether it was put there on the screen or in words. An empty text clears any field. */
export class FormValues {
  readonly #fields: Field[];
  readonly #schema: JsonObject;
  readonly #given = new Map<string, FieldValue>();
  /** By field: what was wrong when it was last checked, until it is changed. */
  readonly #problems = new Map<string, string>();

  constructor({ fields, schema }: { fields: Field[]; schema: JsonObject }) {
    this.#fields = fields;
    this.#schema = schema;
  }

  /** Every field's value, as the screen should show it. */
  get shown(): Record<string, FieldValue> {
    return Object.fromEntries(this.#fields.map((field) => [field.name, this.valueOf(field)]));
  }

  get problems(): Record<string, string> {
    return Object.fromEntries(this.#problems);
  }

  /** What the tool is sent. */
  get content(): Record<string, FieldValue> {
    return Object.fromEntries(
      this.#fields.filter((field) => this.#isSent(field)).map((field) => [field.name, this.valueOf(field)]),
    );
  }

  valueOf({ name, default: preset }: Field): FieldValue {
    return this.#given.get(name) ?? preset ?? '';
  }

  /** Whether the person has put something in it. */
  has({ name }: Field): boolean {
    return !isEmpty(this.#given.get(name));
  }

  isMarked({ name }: Field): boolean {
    return this.#problems.has(name);
  }

  /** Names that the form does not have are ignored. */
  set(values: Record<string, FieldValue> = {}): void {
    for (const [name, value] of Object.entries(values)) {
      if (!this.#fields.some((field) => field.name === name)) continue;
      this.#given.set(name, value);
      this.#problems.delete(name);
    }
  }

  /** Takes back what the person put in it. A field that they cleared stays clear. */
  unset(field: Field): void {
    if (this.has(field)) this.#given.delete(field.name);
    this.#problems.delete(field.name);
  }

  /** Marks the fields that are wrong, and returns them. */
  check(fields = this.#fields): Field[] {
    return fields.filter((field) => {
      const problem = this.#problemOf(field);
      if (problem) this.#problems.set(field.name, problem);
      return problem;
    });
  }

  /** A schema may also have rules that join several fields. */
  get fitsAsWhole(): boolean {
    return !validationError(this.#schema, this.content);
  }

  /** A tool may fill in its own default for what is left out, so a cleared default is sent empty if it can be. */
  #isSent(field: Field): boolean {
    const value = this.valueOf(field);
    if (!isEmpty(value)) return true;
    const isOfItsType = field.type === (Array.isArray(value) ? 'choices' : 'text');
    return isOfItsType && (field.required || !isEmpty(field.default)) && this.#fits(field);
  }

  #problemOf(field: Field): string | undefined {
    const value = this.valueOf(field);
    if (isEmpty(value) && !field.required) return undefined;
    if (value === '') return field.options ? 'Choose an answer.' : 'Fill this in.';
    return this.#fits(field) ? undefined : remedyFor(field, value);
  }

  #fits(field: Field): boolean {
    const { properties } = this.#schema;
    const schema = isObject(properties) && properties[field.name];
    return !isObject(schema) || !validationError(schema, this.valueOf(field));
  }
}

function remedyFor(field: Field, value: FieldValue): string {
  const { type, format = '', min = 0, max = Number.POSITIVE_INFINITY } = field;
  const limits = limitsOf(field);
  switch (type) {
    case 'number':
    case 'integer':
      return `Enter a ${type === 'integer' ? 'whole ' : ''}number${limits ? `, ${limits}` : ''}.`;
    case 'text': {
      const { length } = [...String(value)];
      if (length < min || length > max) return `Enter ${limits}.`;
      return FORMATS[format] ?? 'This is not in the form that is asked for.';
    }
    case 'choices':
      return `Choose ${limits ?? 'from the list'}.`;
    case 'choice':
    case 'boolean':
      return 'Choose another answer.';
  }
}
