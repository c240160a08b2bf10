import MiniSearch from 'minisearch';
import { termsOf } from './terms.ts';

/** What the best match by words adds to a cosine. Meaning leads; words settle names, codes and near ties. */
const WORD_WEIGHT = 0.1;
/** Unrelated texts seldom have a cosine above this. */
const RELATED = 0.27;
/** The share of a query's terms that makes an entry relevant, whatever its cosine. */
const ENOUGH_TERMS = { withVectors: 0.6, alone: 0.25 };
const MOST_QUERY_CHARACTERS = 1000;

export interface Entry {
  text: string;
  /** Matched as words only. Names that many entries share would blur their meanings. */
  keywords: string;
  /** The path of the document that it is from, if it is from one. */
  source?: string;
}

export interface Hit {
  /** The entry's place among those that were indexed. */
  at: number;
  /** The cosine, or 0 when there are no vectors. */
  similarity: number;
  /** Whether it has to do with the query at all. The best of a bad lot does not. */
  isRelevant: boolean;
}

export interface Meanings {
  /** Undefined until all are embedded, or if that failed. A part of them would outrank the rest. */
  entries: readonly Float32Array[] | undefined;
  isIndexing: boolean;
  /** Undefined if the model failed, and words must do. */
  ofQuery(text: string): Promise<Float32Array | undefined>;
}

/** Finds texts by their meaning and by their words. */
export class SearchIndex {
  readonly #words = new MiniSearch<{ id: number; text: string }>({ fields: ['text'], tokenize: termsOf });
  readonly #meanings: Meanings | undefined;

  static async of(entries: readonly Entry[], meanings: Meanings | undefined): Promise<SearchIndex> {
    const index = new SearchIndex(meanings);
    const texts = entries.map(({ text, keywords }, id) => ({ id, text: `${keywords} ${text}` }));
    await index.#words.addAllAsync(texts, { chunkSize: 100 });
    return index;
  }

  private constructor(meanings: Meanings | undefined) {
    this.#meanings = meanings;
  }

  get isIndexing(): boolean {
    return this.#meanings?.isIndexing ?? false;
  }

  /** The best first. */
  async search(wholeQuery: string, most: number): Promise<Hit[]> {
    const query = wholeQuery.slice(0, MOST_QUERY_CHARACTERS).trim();
    if (!query) return [];
    // The model's thread works while this one looks up the words.
    const entries = this.#meanings?.entries;
    const embedding = entries && this.#meanings?.ofQuery(query);
    const matches = this.#matches(query);
    const vector = await embedding;
    const enough = vector ? ENOUGH_TERMS.withVectors : ENOUGH_TERMS.alone;

    const best: (Hit & { score: number })[] = [];
    for (let at = 0; at < this.#words.documentCount; at++) {
      const match = matches.get(at);
      const entry = entries?.[at];
      if (!vector && !match) continue;
      const similarity = vector && entry ? dot(vector, entry) : 0;
      const score = similarity + WORD_WEIGHT * (match?.score ?? 0);
      const place = best.findLastIndex((hit) => hit.score >= score) + 1;
      if (place >= most) continue;
      const isRelevant = similarity >= RELATED || (match?.share ?? 0) >= enough;
      best.splice(place, 0, { at, similarity, isRelevant, score });
      best.length = Math.min(best.length, most);
    }
    return best;
  }

  /** By entry: its BM25 score as a share of the best, and the share of the query's terms that it has. */
  #matches(query: string): Map<number, { score: number; share: number }> {
    const terms = [...new Set(termsOf(query))];
    const results = this.#words.search(query, { tokenize: () => terms });
    // MiniSearch multiplies by the number of terms matched, which lets many weak terms beat one telling one.
    const bm25 = (result: (typeof results)[number]) => result.score / result.queryTerms.length;
    const top = results.reduce((most, result) => Math.max(most, bm25(result)), 0);
    return new Map(
      results.map((result) => [
        result.id,
        { score: bm25(result) / top, share: result.queryTerms.length / terms.length },
      ]),
    );
  }
}

function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i] ?? 0) * (b[i] ?? 0);
  return sum;
}
