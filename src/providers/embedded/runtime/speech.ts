import { CHOICE } from '../prompt/turns.ts';
import type { Decoder, Writing } from './decoder.ts';

/** These open JSON and the tags of other call formats, and no one says them aloud. */
const MARKUP = /[{<]/;
/** What the start of a character spells when its other bytes are in the next token. */
const HALF_CHARACTER = '\uFFFD';

/** Streams the likeliest words. Each piece comes with the count of tokens so far. */
export async function* speak(
  decoder: Decoder,
  { before, start, most }: Writing,
  signal: AbortSignal,
): AsyncGenerator<{ text: string; tokens: number }> {
  const written = [...start];
  let text = decoder.spell(written, before);
  let sent = 0;
  while (written.length < most) {
    const context = [...before, ...written];
    const token = [...(await decoder.predict(context, signal)).keys()].find((candidate) => {
      if (decoder.endsReply(candidate)) return text !== '';
      const piece = decoder.spell([candidate], context);
      return !MARKUP.test(piece) && (text ? piece !== '' : canOpen(piece));
    });
    if (token === undefined || decoder.endsReply(token)) break;
    written.push(token);
    text = decoder.spell(written, before);
    if (text.includes(CHOICE)) break;
    const safe = safeLength(text);
    if (safe > sent) yield { text: text.slice(sent, safe), tokens: written.length };
    sent = Math.max(sent, safe);
  }
  const last = text.split(CHOICE, 1)[0]?.slice(sent).replaceAll(HALF_CHARACTER, '');
  if (last) yield { text: last, tokens: written.length };
}

/** A reply that began with a blank or with another choice of tool would say nothing. */
function canOpen(piece: string): boolean {
  return piece.trim() !== '' && `${piece.trim()}:` !== CHOICE;
}

/** The length of `text` without an ending that the next token may turn into something else. */
function safeLength(text: string): number {
  let length = text.length;
  while (text[length - 1] === HALF_CHARACTER) length--;
  for (let size = CHOICE.length - 1; size > 0; size--) {
    if (text.endsWith(CHOICE.slice(0, size))) return text.length - size;
  }
  return length;
}
