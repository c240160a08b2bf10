// What the page and the server both say of a form's fields.
import type { Field, FieldValue } from './questions.ts';

export function isEmpty(value: FieldValue | undefined): boolean {
  return value === undefined || value === '' || (Array.isArray(value) && value.length === 0);
}

/** Such as "1 to 8" or "up to 40 characters". Undefined if the field has no limits. */
export function limitsOf({ type, min, max }: Field): string | undefined {
  const unit = type === 'text' ? ` character${(max ?? min) === 1 ? '' : 's'}` : '';
  if (min === undefined) return max === undefined ? undefined : `up to ${max}${unit}`;
  if (max === undefined) return `at least ${min}${unit}`;
  return min === max ? `exactly ${min}${unit}` : `${min} to ${max}${unit}`;
}
