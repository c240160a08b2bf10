import type { Passage } from '../../../reasoning/model.ts';
import type { Continuation } from '../decoding/continuation.ts';
import type { Judge } from '../decoding/judge.ts';
import { namesIn } from '../evidence/details.ts';
import { Vocabulary } from '../evidence/words.ts';
import { READING, READING_STEPS } from '../prompt/reading.ts';
import { type Excerpt, excerptOf, type Quote } from './excerpt.ts';

/** The model reads the first two passages, and more while there is room. */
const PASSAGES = { least: 2, most: 4, characters: 800 };
const MEANING_TOKENS = 32;
/**
 * The chance of "unknown" below which a quote answers. It must be lower if the question names something
 * that the passage does not, and above `doubt` the next sentence is tried too.
 */
const UNKNOWN = { most: 0.6, withNewName: 0.15, doubt: 0.1 };

/**
 * The documents' own words that answer the question, if any do. The model only chooses them, so it cannot
 * turn "closed" into "open". `earlier` are the questions before it.
 */
export async function answerIn(
  passages: readonly Passage[],
  { question, earlier }: { question: string; earlier: readonly string[] },
  judge: Judge,
): Promise<string | undefined> {
  const excerpts = fitting(passages.map(excerptOf));
  const quotes = excerpts.flatMap((excerpt) => excerpt.quotes);
  const text = excerpts.map((excerpt) => excerpt.text).join('\n');
  const reply = await judge.begin(READING, { text, question, earlier });
  const meaning = earlier.length > 0 ? READING_STEPS.meaning(await meaningOf(question, reply)) : '';
  const textOf = (quote: Quote) => openingOf(quote, quotes);
  const best = await reply
    .after(meaning + READING_STEPS.quoting)
    .likeliest({ options: quotes, textOf, end: '"' });
  if (!best) return undefined;

  const doubtOf = (quote: Quote) =>
    reply.after(meaning + READING_STEPS.quote(quote.text)).chanceOf(' unknown');
  let quote = best.option;
  let doubt = await doubtOf(quote);
  if (doubt > UNKNOWN.doubt && quote.longer) {
    const lesser = await doubtOf(quote.longer);
    if (lesser < doubt) [quote, doubt] = [quote.longer, lesser];
  }
  const source = excerpts.find((excerpt) => excerpt.quotes.includes(best.option))?.text ?? '';
  const hasNewName = !new Vocabulary([source]).holds(namesIn(question).join(' '));
  return doubt < (hasNewName ? UNKNOWN.withNewName : UNKNOWN.most) ? quote.spoken : undefined;
}

function fitting(excerpts: Excerpt[]): Excerpt[] {
  let left = PASSAGES.characters;
  return excerpts.slice(0, PASSAGES.most).filter(({ text }, rank) => {
    left -= text.length;
    return rank < PASSAGES.least || left >= 0;
  });
}

/** The question with what "it" or "And on Sundays?" stands for, unless the model loses its subject on the way. */
async function meaningOf(question: string, reply: Continuation): Promise<string> {
  for await (const meaning of reply.after(READING_STEPS.meaningLabel).sentences(MEANING_TOKENS)) {
    return new Vocabulary([meaning]).shareOf(question) > 0.5 ? meaning.trim() : question;
  }
  return question;
}

/** The model need not copy more of a quote than tells it from the others. */
function openingOf({ text }: Quote, quotes: readonly Quote[]): string {
  const words = text.split(' ');
  for (let count = 2; count < words.length; count++) {
    const opening = words.slice(0, count).join(' ');
    if (quotes.every((other) => other.text === text || !other.text.startsWith(opening))) return opening;
  }
  return text;
}
