import type { Reading, TextReader } from './text-reader.ts';

/** Elements whose content is no more for the ear than their tags are. */
const HIDDEN_ELEMENT =
  /^(think(ing)?|thought|reasoning|(\w+:)?tool_?(calls?|use|code|response|result)|function(_calls?)?|invoke|script|style|svg|pre)$/;
const BLOCK_ELEMENT = /^(br|hr|p|div|li|ul|ol|tr|td|th|table|h[1-6]|blockquote|details|summary)$/;
/** Attributes must have values, so that "x<y and y>z" is no tag. */
const TAG =
  /^<(\/?)([a-z][\w:-]*)(?:=[^\s>]+)?(?:\s+[\w:-]+=(?:"[^"]*"|'[^']*'|[^\s"'>]+)(?:\s+[a-z]+(?![\w:=-]))*)*\s*(\/?)>$/i;
const LONGEST_TAG = 500;
/** Chat-template tokens that open a stretch of reasoning or calls, and the tokens that close it. */
const TOKEN_PAIRS = [
  ['<|channel|>analysis', '<|end|>'],
  ['<|channel|>', '<|message|>'],
  ['<|start|>', 'assistant'],
  ['<|tool_call_start|>', '<|tool_call_end|>'],
  ['<|tool_calls_section_begin|>', '<|tool_calls_section_end|>'],
  ['<｜tool▁calls▁begin｜>', '<｜tool▁calls▁end｜>'],
  ['<!--', '-->'],
] as const;
const URL_CHAR = /[^\s<>"`|\u2000-\u206f\u3000-\u9fff\uff00-\uffef،؛؟।]/;
const MAY_FOLLOW_URL = /[.,;:!?'*_~]/;
const LONGEST_URL = 2000;
const SCHEME = String.raw`^([\w.+-]+:\/\/(?:[^/@]*@)?|(?=www))`;
const HOST = String.raw`[\p{L}\d.-]{1,100}(?::\d{1,5})?`;
/** What is left out at the start of a URL, and what is said: an address, a host with a path of a few words, or a host. */
const URL_PARTS = [
  /^(mailto:)([^?]{1,100})/i,
  /^(file:\/\/)(\/[^?#]{1,100})$/i,
  new RegExp(String.raw`${SCHEME}(${HOST}(?:\/[a-z][a-z-]{0,19}){1,2})\/?$`, 'u'),
  new RegExp(`${SCHEME}(${HOST})`, 'iu'),
];

/** At `<`: skips a tag, with its content if that is hidden. Says what parts the words around it, if it was one. */
export function* skipTag(input: TextReader): Reading<'' | ' ' | '\n' | undefined> {
  if (!/[a-z/!|｜]/i.test(yield* input.peek(1))) return undefined;
  for (const [opening, closing] of TOKEN_PAIRS) {
    if (!(yield* input.has(opening))) continue;
    yield* input.skipPast(closing);
    return ' ';
  }
  const end = yield* input.runEnd(/[^<>\n]/, 1, LONGEST_TAG);
  if ((yield* input.peek(end)) !== '>') return undefined;
  const tag = input.seen(0, end + 1);
  const [isElement, closes, name = '', isEmpty] = TAG.exec(tag.toLowerCase()) ?? [];
  if (!isElement && !/^<[|｜]\S+[|｜]>$/.test(tag)) return undefined;
  // As in "press <Enter>" and "List<String>".
  if (/^<[A-Z][a-z]+>$/.test(tag)) return undefined;
  input.take(tag.length);
  if (HIDDEN_ELEMENT.test(name)) {
    if (!closes && !isEmpty) yield* input.skipPast(`</${name}>`);
    return ' ';
  }
  return BLOCK_ELEMENT.test(name) ? '\n' : '';
}

/** Whether a JSON object opens this far ahead. "{name}" and "{1, 2}" are prose. */
export function* opensObject(input: TextReader, at: number): Reading<boolean> {
  if ((yield* input.peek(at)) !== '{') return false;
  const key = yield* input.runEnd(/\s/, at + 1);
  if (/["'}]/.test(yield* input.peek(key))) return true;
  const keyEnd = yield* input.runEnd(/[a-z_]/i, key);
  return keyEnd > key && (yield* input.peek(keyEnd)) === ':';
}

/** Whether the name that ends at `at` is being called: `dim({…})`, `dim{…}`, `dim(to=2)` or `get_time()`. */
export function* opensArguments(input: TextReader, at: number): Reading<boolean> {
  if ((yield* input.peek(at)) !== '(') return yield* opensObject(input, at);
  const first = yield* input.runEnd(/\s/, at + 1);
  if (/[)"]/.test(yield* input.peek(first))) return /^[a-z]/.test(input.seen(0, 1));
  const keyEnd = yield* input.runEnd(/\w/, first);
  if (keyEnd === first) return yield* opensObject(input, first);
  // A one-letter name is more likely mathematics, as in "P(X=2)".
  return at > 1 && (yield* input.peek(keyEnd)) === '=';
}

/** At an opening bracket: skips to its partner. One left open ends with its paragraph, so that speech resumes. */
export function* skipBracketed(input: TextReader): Reading {
  let depth = 0;
  let quote = '';
  let previous = '';
  do {
    const char = yield* input.peek();
    if (!char || (yield* input.has('\n\n'))) return;
    input.take(1);
    if (quote) {
      if (char === quote) quote = '';
      else if (char === '\\' && (yield* input.peek())) input.take(1);
    } else if (char === '"' || (char === "'" && !/\w/.test(previous))) quote = char;
    else if ('([{'.includes(char)) depth++;
    else if (')]}'.includes(char)) depth--;
    previous = char;
  } while (depth > 0);
}

/**
 * Takes a URL, but not the punctuation or the closing bracket of the sentence around it. `said` is the
 * part that a person would read out, which begins `at` characters in.
 */
export function* takeUrl(input: TextReader): Reading<{ said: string; at: number }> {
  let url = '';
  for (let depth = 0; ; ) {
    const at = yield* input.runEnd(MAY_FOLLOW_URL);
    const char = yield* input.peek(at);
    if (char === '(' || char === '[') depth++;
    if (char === ')' || char === ']') depth--;
    if (depth < 0 || !URL_CHAR.test(char)) break;
    const taken = input.take(at + 1);
    if (url.length < LONGEST_URL) url += taken;
  }
  const [, unsaid = '', said = ''] = URL_PARTS.find((parts) => parts.test(url))?.exec(url) ?? [];
  return { said, at: unsaid.length };
}
