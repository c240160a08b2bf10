import type { Passage } from '../../reasoning/model.ts';
import { clip, tokensIn } from '../../reasoning/tokens.ts';

/** Short enough to be about one thing, and for a small model to read two. */
const PASSAGE_TOKENS = 180;
/** A short last sentence also opens the next passage, which may lean on it. */
const OVERLAP_TOKENS = 45;
const PLACE_TOKENS = 50;
const SENTENCE_END = /(?<=[.!?]\s|[。！？\n])/;

/** A stretch of a document. */
export type Section = Omit<Passage, 'document'>;

/** Each keeps the space that follows it. */
export function sentencesOf(text: string): string[] {
  return text.split(SENTENCE_END);
}

/** Cuts a section between sentences, or failing that between words. */
export function split({ place, text }: Section): Section[] {
  const texts: string[] = [];
  let current = '';
  let last = '';
  for (const piece of sentencesOf(text.replace(/[^\S\n]+/g, ' ').replace(/ ?\n\s*/g, '\n')).flatMap(
    bounded,
  )) {
    if (tokensIn(current + piece) > PASSAGE_TOKENS) {
      texts.push(current);
      current = tokensIn(last) <= OVERLAP_TOKENS && tokensIn(last + piece) <= PASSAGE_TOKENS ? last : '';
    }
    current += piece;
    last = piece;
  }
  return [...texts, current]
    .map((part) => ({ place: place && clip(place, PLACE_TOKENS), text: part.trim() }))
    .filter((part) => part.text);
}

function bounded(sentence: string): string[] {
  const pieces: string[] = [];
  for (let rest = sentence; rest; ) {
    const most = clip(rest, PASSAGE_TOKENS);
    const piece = most.length < rest.length ? most.slice(0, most.lastIndexOf(' ') + 1) || most : most;
    pieces.push(piece);
    rest = rest.slice(piece.length);
  }
  return pieces;
}
