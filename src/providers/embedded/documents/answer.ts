import type { Passage } from '../../../reasoning/model.ts';
import type { Continuation } from '../decoding/continuation.ts';
import type { Judge } from '../decoding/judge.ts';
import { namesIn } from '../evidence/details.ts';
import { subjectTerms, Vocabulary } from '../evidence/words.ts';
import { READING, READING_STEPS } from '../prompt/reading.ts';
import { type Excerpt, excerptOf, type Quote } from './excerpt.ts';

/** The model reads the first two passages, and more while there is room. */
const PASSAGES = { least: 2, most: 4, characters: 800 };
/** The chance of "unknown" below which a quote answers. It must be lower if the question names something that the passage does not. */
const UNKNOWN = { most: 0.6, withNewName: 0.15 };
/** A quote is a rival if its chance is this share of the likeliest one's. */
const RIVAL = 0.15;
/** What each word of the question multiplies a quote's chance by. */
const SHARED_WORD = 2;

/**
 * The documents' own words that answer the question, if any do. The model only chooses them, so it cannot
 * turn "closed" into "open".
 */
export async function answerIn(
  passages: readonly Passage[],
  question: string,
  judge: Judge,
): Promise<string | undefined> {
  const excerpts = fitting(passages.map(excerptOf));
  const reply = await judge.begin(READING, { text: excerpts.map(({ text }) => text).join('\n'), question });
  const quote = await bestQuote(
    reply,
    excerpts.flatMap(({ quotes }) => quotes),
    question,
  );
  if (!quote) return undefined;

  const doubt = await reply.after(READING_STEPS.quote(quote.spoken)).chanceOf(' unknown');
  const source = excerpts.find(({ quotes }) => quotes.includes(quote))?.text ?? '';
  const hasNewName = !new Vocabulary([source]).holds(namesIn(question).join(' '));
  return doubt < (hasNewName ? UNKNOWN.withNewName : UNKNOWN.most) ? quote.spoken : undefined;
}

/** Where the model is torn, as it often is between neighbours, the question's own words decide. */
async function bestQuote(
  reply: Continuation,
  quotes: readonly Quote[],
  question: string,
): Promise<Quote | undefined> {
  const terms = [...new Set(subjectTerms(question))];
  const textOf = (quote: Quote) => openingOf(quote, quotes);
  const rivals: { quote: Quote; probability: number; score: number }[] = [];
  for await (const { option, probability } of reply
    .after(READING_STEPS.quoting)
    .ranked({ options: quotes, textOf, end: '"' })) {
    if (probability < RIVAL * (rivals[0]?.probability ?? 0)) break;
    const words = new Vocabulary([option.text]);
    const shared = terms.filter((term) => words.hasTerm(term)).length;
    rivals.push({ quote: option, probability, score: probability * SHARED_WORD ** shared });
    if (probability > 1 - RIVAL) break;
  }
  return rivals.sort((a, b) => b.score - a.score)[0]?.quote;
}

function fitting(excerpts: Excerpt[]): Excerpt[] {
  let left = PASSAGES.characters;
  return excerpts.slice(0, PASSAGES.most).filter(({ text }, rank) => {
    left -= text.length;
    return rank < PASSAGES.least || left >= 0;
  });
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
