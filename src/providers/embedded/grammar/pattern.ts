/**
 * The texts that may still be written, as the ways to write one more character. It unfolds lazily, so
 * it may be endless. Every way leads to a whole text, and one that has no ways left is whole.
 */
export type Pattern = () => readonly Way[];

interface Way {
  /** The character or, with `among`, a typical one. */
  character: string;
  among?: RegExp;
  rest: Pattern;
}

/** Overlapping alternatives multiply. Dropping some is safe, since any one of them can be finished. */
const MAX_WAYS = 2000;

export const END: Pattern = () => [];

export function literal(text: string, rest: Pattern): Pattern {
  return () => {
    const [character] = text;
    return character ? [{ character, rest: literal(text.slice(character.length), rest) }] : rest();
  };
}

export function oneOf(among: RegExp, typical: string, rest: Pattern): Pattern {
  return () => [{ character: typical, among, rest }];
}

export function either(...patterns: Pattern[]): Pattern {
  return () => patterns.flatMap((pattern) => pattern());
}

/** What may follow `text`, or undefined if the pattern does not allow it. */
export function advance(pattern: Pattern, text: string): Pattern | undefined {
  let ways = pattern();
  for (const written of text) {
    const taken = ways.filter(({ character, among }) =>
      among ? among.test(written) : character === written,
    );
    if (taken.length === 0) return undefined;
    ways = taken.flatMap((way) => way.rest()).slice(0, MAX_WAYS);
  }
  return () => ways;
}

/** The text that must come next, and the characters that could follow it: none if it ends the pattern. */
export function forced(pattern: Pattern): { text: string; followers: string[] } {
  let text = '';
  for (let ways = pattern(); ; ways = ways.flatMap((way) => way.rest())) {
    const characters = [...new Set(ways.map((way) => way.character))];
    if (characters.length !== 1 || ways.some((way) => way.among)) return { text, followers: characters };
    text += characters[0];
  }
}
