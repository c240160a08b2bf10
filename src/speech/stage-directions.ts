import type { Reading, TextReader } from './text-reader.ts';

const CLOSERS: Record<string, string> = { '*': '*', _: '_', '(': ')', '[': ']' };
const LONGEST = 80;
/** What a model that plays a part says it is doing. */
const GESTURE =
  /^(\w+ly )?((smil|chuckl|giggl|wav|paus|gestur)(es|ing)|(laugh|wink|sigh|lean|beam|gasp|whisper|cough|frown|smirk|blush|bow)(e?s|ing)|(grin|nod|shrug)(s|.ing)|clears (\w+ )?throat|takes a (\w+ )?breath|(an? )?(\w+ )?(smile|chuckle|sigh|wink|grin)$|laughter$|pause$)(?![\w'’-])/i;
/** With no subject and no capital, as in "checks the diary". */
const ACTION =
  /^([a-z]+ly )?(?!(?:always|sometimes|perhaps|yes|thanks|this|his|its|is|was|has|does|unless|plus|\w*thing|during|\w+ss)\b)[a-z]{2,}(s|ing)\b[^.!?:]*$/;

/**
 * The length of the stage direction that opens here, as in "*smiles warmly* Hello", or 0. It stands apart
 * from the sentences around it, where an emphasis is a part of one.
 */
export function* stageDirectionLength(input: TextReader, last: string, inSentence: boolean): Reading<number> {
  const opener = input.seen(0, 1);
  const closer = CLOSERS[opener];
  if (!closer || !/\s/.test(last) || !/[a-z]/i.test(yield* input.peek(1))) return 0;
  const end = yield* input.runEnd(/[a-z ,.'’-]/i, 1, LONGEST);
  if ((yield* input.peek(end)) !== closer) return 0;
  const words = input.seen(1, end);
  const isGesture = GESTURE.test(words) && !/^\w+ (is|are|will|can)\b/.test(words);
  if (!isGesture && (inSentence || opener !== closer || !ACTION.test(words))) return 0;

  const next = yield* input.runEnd(/ /, end + 1, 3);
  const following = yield* input.peek(next);
  // A link's words, and a word that its sentence needs, are said.
  if (next === end + 1 && /[([\w]/.test(following)) return 0;
  const standsApart = /^[\p{Lu}\n"“*_([]?$/u.test(following) || /[\ud800-\udbff]/.test(following);
  if (!isGesture) return standsApart && following !== '' && following !== '\n' ? end + 1 : 0;
  return standsApart || opener !== closer || (!inSentence && /[.,!]/.test(following)) ? end + 1 : 0;
}
