import type { Source } from '../../reasoning/engine.ts';
import type { Passage } from '../../reasoning/model.ts';
import { termsOf } from '../terms.ts';
import { sentencesOf } from './passages.ts';
import type { Shelf } from './shelf.ts';

const MOST_SENTENCES = 12;
const CANDIDATES = 40;
/** The share of a sentence's own terms that a passage must have. */
const ENOUGH = { outright: 0.5, ifAlike: 0.2 };
/** The cosine from which a sentence may be a passage in other words. */
const ALIKE = 0.45;

export interface Answer {
  text: string;
  /** What else the model could have taken words from: the question, and other tools' results. */
  otherwise: string;
  wasRead(passage: Passage): boolean;
}

/**
 * For each sentence, the passage that best accounts for what it adds to the question. The model is not
 * asked to cite: its words are spoken as they come, and a small model cites badly.
 */
export async function sourcesOf(answer: Answer, shelf: Shelf): Promise<Source[]> {
  const known = new Set(termsOf(answer.otherwise));
  const drawnOn = new Set<Passage>();
  const sentences = sentencesOf(answer.text).filter((sentence) => termsOf(sentence).length > 0);
  for (const sentence of sentences.slice(0, MOST_SENTENCES)) {
    // "Anything else?" states nothing.
    if (/[?？]\s*$/.test(sentence)) continue;
    const terms = [...new Set(termsOf(sentence))];
    const added = terms.filter((term) => !known.has(term));
    const hits = await shelf.search(sentence, CANDIDATES);
    const supported = hits
      .filter(({ passage, isRelevant }) => isRelevant && answer.wasRead(passage))
      .map(({ passage, similarity }) => {
        const has = new Set(termsOf(`${passage.place ?? ''} ${passage.text}`));
        const share = (some: string[]) => some.filter((term) => has.has(term)).length / some.length;
        // "Yes, dogs are allowed" adds no term, so it must agree with the passage throughout.
        const support = added.length > 0 ? share(added) : Math.floor(share(terms));
        return { passage, support, enough: similarity >= ALIKE ? ENOUGH.ifAlike : ENOUGH.outright };
      })
      .filter(({ support, enough }) => support >= enough)
      .sort((a, b) => b.support - a.support);

    // A sentence may join two passages: the second must bring terms that the first lacks.
    let unexplained = added;
    for (const [rank, { passage }] of supported.entries()) {
      const has = new Set(termsOf(passage.text));
      const left = unexplained.filter((term) => !has.has(term));
      if (rank > 0 && unexplained.length - left.length < 2) continue;
      drawnOn.add(passage);
      unexplained = left;
    }
  }
  return [...drawnOn].map(({ document, place, text }) => ({ document, place, excerpt: text }));
}
