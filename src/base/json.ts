export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/**
 * The value that `text` spells, or undefined if it is not JSON. A whole number that JavaScript would round comes
 * as the text of its digits. One that looks rounded already stays a number, so that it is never taken for exact.
 */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(
      quoteLongNumbers(text, (digits) => String(Number(digits)) !== digits.replace(/\.0+$/, '')),
    );
  } catch {
    return undefined;
  }
}

/** Puts quotes around each number past 2^53. The sandbox runs this function's source, so it must stand alone. */
export function quoteLongNumbers(json: string, isWanted = (_digits: string) => true): string {
  if (!/\d{16}/.test(json)) return json;
  let isInString = false;
  return json.replace(/\\.|"|(?<![^\s:,[])-?[1-9]\d{15,}(?:\.\d+)?(?![^\s,\]}])/g, (token) => {
    if (token === '"') isInString = !isInString;
    const isLong = !isInString && Math.abs(Number(token)) > Number.MAX_SAFE_INTEGER;
    return isLong && isWanted(token) ? `"${token}"` : token;
  });
}

export function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((child) => isDeeperThan(levels - 1, child));
}

/** Zod reports on every wrong item, so a long list of them must be refused before it gets there. */
export function hasMoreValuesThan(most: number, value: unknown): boolean {
  const found = [value];
  for (const item of found) {
    const children = typeof item === 'object' && item !== null ? Object.values(item) : [];
    if (found.length + children.length > most) return true;
    for (const child of children) found.push(child);
  }
  return false;
}

/** The same value with each string in it changed. Keys stay as they are. */
export function mapStrings<T>(value: T, change: (text: string) => string): T {
  if (typeof value === 'string') return change(value) as T;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change)) as T;
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapStrings(item, change)])) as T;
}
