import type { JsonObject } from '../../../base/json.ts';

const HASH = /\b[0-9a-f]{40}(?:[0-9a-f]{24})?\b/g;
const SHORT_HASH = /\b[0-9a-f]{8}\b/g;

/** A hash takes the model seconds to read or write, and nobody wants to hear one. So it sees only the start of each. */
export function shortenHashes<T>(value: T): { shortened: T; restore(values: JsonObject): JsonObject } {
  const whole = new Map<string, string>();
  const text = JSON.stringify(value, (_, member) =>
    typeof member === 'string'
      ? member.replace(HASH, (hash) => {
          const short = hash.slice(0, 8);
          if (!whole.has(short)) whole.set(short, hash);
          return whole.get(short) === hash ? short : hash;
        })
      : member,
  );
  const restored = (_: string, member: unknown) =>
    typeof member === 'string' ? member.replace(SHORT_HASH, (short) => whole.get(short) ?? short) : member;
  return { shortened: JSON.parse(text), restore: (values) => JSON.parse(JSON.stringify(values), restored) };
}
