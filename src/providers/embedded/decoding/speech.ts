import { CHOICE } from '../prompt/turns.ts';
import { type Decoder, HALF_CHARACTER } from '../runtime/decoder.ts';
import type { Token } from '../runtime/llama-types.ts';

/** These open JSON and the tags of other call formats, and no one says them aloud. */
const MARKUP = /[{<]/;
/** A full stop ends a sentence once a space follows it, unless it follows a title or a list's number. */
const SENTENCE = /^\s*\S.*?(?:(?<!\b(?:Dr|Mr|Mrs|Ms|St|[A-Z])|^\s*\d+)[.!?]["”']?(?=\s)|(?=\n))/;

/** Writes the likeliest words, and yields them a sentence or a line at a time, each with the space before it. */
export async function* writeSentences(
  decoder: Decoder,
  { before, most }: { before: readonly Token[]; most: number },
  signal: AbortSignal,
): AsyncGenerator<string> {
  const written: Token[] = [];
  let text = '';
  let sent = 0;
  while (written.length < most && !text.includes(CHOICE)) {
    const [sentence] = SENTENCE.exec(text.slice(sent)) ?? [];
    if (sentence) yield sentence;
    sent += sentence?.length ?? 0;

    const context = [...before, ...written];
    const token = [...(await decoder.predict(context, signal)).keys()].find((candidate) => {
      if (decoder.endsReply(candidate)) return text !== '';
      const piece = decoder.spell([candidate], context);
      return !MARKUP.test(piece) && (text ? piece !== '' : canOpen(piece));
    });
    if (token === undefined || decoder.endsReply(token)) break;
    written.push(token);
    text = decoder.spell(written, before);
  }
  const last = text.split(CHOICE, 1)[0]?.slice(sent).replaceAll(HALF_CHARACTER, '').trimEnd();
  if (last) yield last;
}

/** A reply that began with a blank or with another choice of tool would say nothing. */
function canOpen(piece: string): boolean {
  return piece.trim() !== '' && `${piece.trim()}:` !== CHOICE;
}
