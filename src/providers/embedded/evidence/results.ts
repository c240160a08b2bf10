import { isObject, parseJson } from '../../../base/json.ts';
import { inWords } from '../../../base/words.ts';

/** A result as words on one line, with the marks of JSON taken out. */
export function plainText(result: string): string {
  const value = /^\s*[[{]/.test(result) ? parseJson(result) : undefined;
  if (value !== undefined) return inPlainWords(value) || 'nothing';
  return result
    .split('\n')
    .flatMap((line) => line.trim().replace(/^\[(.*)\]$/, '$1') || [])
    .reduce((text, line) => (text ? `${text}${/[.:;,!?]$/.test(text) ? '' : ';'} ${line}` : line), '');
}

const NOTHING_FOUND = /^(?:nothing|no \w+ found|the tool finished and returned nothing)\W*$/i;

export function isEmpty(result: string): boolean {
  return NOTHING_FOUND.test(plainText(result));
}

export function isEmptyJson(result: string): boolean {
  return /^\s*[[{]/.test(result) && isEmpty(result);
}

function inPlainWords(value: unknown): string {
  if (Array.isArray(value)) return value.map(inPlainWords).filter(Boolean).join('; ');
  if (!isObject(value)) return String(value ?? '');
  return Object.entries(value)
    .flatMap(([key, member]) => {
      const words = inPlainWords(member);
      return words ? `${inWords(key)}: ${words}` : [];
    })
    .join(', ');
}
