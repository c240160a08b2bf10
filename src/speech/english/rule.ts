/** What a rule may look at beside its match. */
export interface Place {
  /** The text just before the match, and just after it. */
  before: string;
  after: string;
  /** The agent's country, such as US or GB. */
  region: string;
}

export interface Rule {
  pattern: RegExp;
  /** Takes the pattern's groups, with `''` for those that did not match. Undefined leaves it to the next rule. */
  say(groups: string[], place: Place): string | undefined;
  /**
   * Whether a speech service is given this reading in place of the text. It is given one that the text
   * settles, and a plain one only as a part of that, as in "10-15%". It guesses better than we do.
   */
  certainty: 'settled' | 'plain' | 'guess';
}

const ruleOf =
  (certainty: Rule['certainty']) =>
  (pattern: string, say: Rule['say'] | string): Rule => ({
    pattern: new RegExp(pattern, 'uy'),
    say: typeof say === 'string' ? () => say : say,
    certainty,
  });

export const settled = ruleOf('settled');
export const plain = ruleOf('plain');
export const guess = ruleOf('guess');

export const raw = String.raw;
export const START = raw`(?<![\p{L}\d])`;
export const END = raw`(?![\p{L}\d])`;
export const SPACE = '[ \u00a0\u202f]';
export const DASH = '[-–‐‑]';
/** An abbreviation's dot, unless it also ends the sentence. */
export const INNER_DOT = raw`(?:\.(?!\s*$|\s+\p{Lu}))?`;

/** A group that matches any key of the table. */
export function anyOf(table: ReadonlyMap<string, string>): string {
  const longestFirst = [...table.keys()].sort((a, b) => b.length - a.length);
  return `(${longestFirst.map((key) => key.replace(/[$.*+?^|\\()[\]{}]/g, '\\$&')).join('|')})`;
}

/** Letters by their names. */
export function spell(letters: string): string {
  return letters.toLowerCase().replaceAll('.', '').replace(/./gu, '$&. ');
}
