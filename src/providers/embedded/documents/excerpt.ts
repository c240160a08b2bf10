import { sentencesOf } from '../../../language/claims.ts';
import type { Passage } from '../../../reasoning/model.ts';

const LIST_MARK = /^\s*(?:[-*•]|\d+[.)])\s+/;
/** A line of a PDF or a text file may end in the middle of a sentence. */
const WRAP = /(?<![.!?:])\n(?=\p{Ll})/gu;
const NUMBERED_PLACE = /^(?:page|row) \d+$/;
/** In "Item: Day pass; Price: £11", the first label adds nothing. */
const FIRST_LABEL = /^[^:;.]+: (?=\p{L}[^;]*; [^:;]+: )/u;
const VERDICT = /^(?:yes|no)\b/i;
const QUALIFYING = /^(?:however|but|except|unless|otherwise|only|this does not)\b/i;
/** A sentence that opens so needs the one before it. */
const CONTINUING = /^(?:it|its|they|their|he|she|her|his|this|these|that|after|then)\b/i;
const REFERRING = /\b(?:it|they|them)\b/i;
/** The most sentences that are said after the one that was chosen. */
const MOST_FOLLOWING = 2;

/** One sentence or list item, which the model may quote. */
export interface Quote {
  text: string;
  /** What is said if it is chosen: it, and the sentences around it that are about the same thing. */
  spoken: string;
}

export interface Excerpt {
  /** The passage on one line, under its heading. */
  text: string;
  quotes: Quote[];
}

export function excerptOf({ place = '', text }: Passage): Excerpt {
  const heading = NUMBERED_PLACE.test(place) ? '' : (place.split(' > ').at(-1) ?? '');
  const lines = text.replace(WRAP, ' ').split('\n');
  const quotes = lines.flatMap((line, at) =>
    LIST_MARK.test(line)
      ? [itemAt(lines, at, heading)]
      : sentenceQuotes(line.replace(FIRST_LABEL, ''), heading),
  );
  return { text: under(heading, quotes.map((quote) => quote.text).join(' ')), quotes };
}

function sentenceQuotes(paragraph: string, heading: string): Quote[] {
  const sentences = sentencesOf(paragraph).map(ended);
  const goesOn = (sentence = '') => [QUALIFYING, CONTINUING, REFERRING].some((form) => form.test(sentence));
  return sentences.map((text, at) => {
    // "Yes" answers the heading's question, which may not be the visitor's.
    if (heading.endsWith('?') && VERDICT.test(text))
      return { text, spoken: under(heading, sentences.slice(at).join(' ')) };
    let end = at + 1;
    while (end <= at + MOST_FOLLOWING && goesOn(sentences[end])) end++;
    const start = at > 0 && CONTINUING.test(text) ? at - 1 : at;
    return { text, spoken: sentences.slice(start, end).join(' ') };
  });
}

/** An item that is no sentence is said with its whole list, and with the line that says what the list is of. */
function itemAt(lines: readonly string[], at: number, heading: string): Quote {
  const textOf = (line = '') => line.replace(LIST_MARK, '');
  const text = ended(textOf(lines[at]));
  const start = lines.findLastIndex((line, other) => other < at && !LIST_MARK.test(line)) + 1;
  const end = lines.findIndex((line, other) => other > at && !LIST_MARK.test(line));
  const items = lines
    .slice(start, end < 0 ? undefined : end)
    .map((line) => textOf(line).replace(/[.;,]$/, ''));
  const lead = lines[start - 1]?.endsWith(':') ? sentencesOf(lines[start - 1] ?? '').at(-1) : heading;
  return { text, spoken: under(lead ?? '', ended(items.join('; '))) };
}

function under(heading: string, text: string): string {
  return heading ? `${heading}${/[?:]$/.test(heading) ? '' : ':'} ${text}` : text;
}

function ended(text: string): string {
  return /[.!?:]["”']?$/.test(text) ? text : `${text}.`;
}
