// Moves values between a form's fields and the inputs that stand for them.
import type { Field, FieldValue } from '../../src/protocol/questions.ts';

/** Stands for a number or date that is half typed. The browser reports it as empty, which it is not. */
const UNREADABLE = '?';

export type Input = HTMLInputElement | HTMLSelectElement;

const isTicked = (input?: Input) => input instanceof HTMLInputElement && input.checked;

export function readField({ type, format }: Field, inputs: Input[]): FieldValue {
  const [first] = inputs;
  if (type === 'boolean') return isTicked(first);
  if (type === 'choices') return inputs.filter(isTicked).map(({ value }) => value);
  if (!first?.value) return first?.validity.badInput ? UNREADABLE : '';
  if (type === 'number' || type === 'integer') return Number(first.value);
  return format === 'date-time' ? (new Date(first.value).toJSON() ?? UNREADABLE) : first.value;
}

export function writeField({ format }: Field, inputs: Input[], value: FieldValue): void {
  for (const input of inputs) {
    if (input instanceof HTMLInputElement && input.type === 'checkbox') {
      input.checked = Array.isArray(value) ? value.includes(input.value) : value === true;
    } else input.value = format === 'date-time' ? asLocalTime(String(value)) : String(value);
  }
}

/** The input takes local time, to the minute and with no zone. */
function asLocalTime(text: string): string {
  const time = new Date(text);
  if (Number.isNaN(time.getTime())) return '';
  return new Date(time.getTime() - 60_000 * time.getTimezoneOffset()).toISOString().slice(0, 16);
}
