import type { Favour, Progress } from './favour.ts';

export const END = 2;

/** Transcripts that are followed at once, and how far in log probability one may fall behind the best. */
export const BEAM = { width: 3, margin: 5 };
/** A transcript that runs to the limit has looped, and any that ends by itself is better. */
const LOOPED = 30;
/** The length, and the mean log probability of a token, that outweigh the model's first thought of silence. */
const CONVINCING = { tokens: 6, withPhrase: -1.2, without: -0.6 };

export type Choice = readonly [token: number, logProbability: number];

export interface Decoder {
  /** The likely next tokens of each transcript, best first. Each goes on by one token from the last call's. */
  next(transcripts: readonly (readonly number[])[]): Promise<Choice[][]>;
  /** A token's text. */
  piece(token: number): string;
}

interface Path {
  tokens: number[];
  /** Its letters, by which paths that differ only in case or punctuation count as one. */
  words: string;
  logProbability: number;
  progress: Progress;
}

const hasEnded = ({ tokens }: Path) => tokens.at(-1) === END;
const scoreOf = ({ logProbability, progress }: Path) => logProbability + progress.bonus;
const earnedBy = ({ logProbability, progress }: Path) => logProbability + progress.earned;

/**
 * A beam search for the likeliest transcript, once the expected phrases have their bonus. With nothing
 * expected it is greedy. Where the model's first thought is silence, it looks further only if it `insists`.
 */
export async function search(
  decoder: Decoder,
  favour: Favour,
  limit: number,
  insists: boolean,
): Promise<number[]> {
  let paths: Path[] = [{ tokens: [], words: '', logProbability: 0, progress: favour.start }];
  let choices = await decoder.next([[]]);
  const seemsSilent = choices[0]?.[0]?.[0] === END;
  if (seemsSilent && !insists) return [];

  let best: { path?: Path; score: number } = { score: Number.NEGATIVE_INFINITY };
  for (;;) {
    const longer = paths.flatMap((path, at) => extend(path, choices[at] ?? [], decoder, favour));
    paths = [];
    for (const path of prune(longer, favour.isEmpty ? 1 : BEAM.width, best.score)) {
      const score = path.logProbability + favour.atEnd(path.progress) - (hasEnded(path) ? 0 : LOOPED);
      if (!hasEnded(path) && path.tokens.length < limit) paths.push(path);
      else if (score > best.score) best = { path, score };
    }
    if (!paths.some((path) => scoreOf(path) > best.score)) break;
    choices = await decoder.next(paths.map(({ tokens }) => tokens));
  }
  return best.path && (!seemsSilent || isConvincing(best.path)) ? best.path.tokens : [];
}

/** Made to find words in noise, the model gives a few, or a sentence of which it is unsure. */
function isConvincing(path: Path): boolean {
  const { tokens, logProbability, progress } = path;
  const least = progress.earned > 0 ? CONVINCING.withPhrase : CONVINCING.without;
  return hasEnded(path) && tokens.length >= CONVINCING.tokens && logProbability / tokens.length > least;
}

function extend(path: Path, choices: Choice[], decoder: Decoder, favour: Favour): Path[] {
  return choices.flatMap(([token, logProbability], rank) => {
    // Every token costs something, so a beam would end early if it could end wherever it liked.
    if (token === END && (rank > 0 || path.tokens.length === 0)) return [];
    const piece = token === END ? '.' : decoder.piece(token);
    return {
      tokens: [...path.tokens, token],
      words:
        token === END
          ? `${path.words}.`
          : (path.words + piece).toLowerCase().replace(/[^\p{L}\p{N}]+/gu, ' '),
      logProbability: path.logProbability + logProbability,
      progress: favour.after(path.progress, piece),
    };
  });
}

/** The path that is best without any loan is always kept, since every loan may be taken back. */
function prune(paths: Path[], width: number, bestEnded: number): Path[] {
  const [first] = paths.sort((a, b) => scoreOf(b) - scoreOf(a));
  if (!first) return [];
  const floor = Math.max(scoreOf(first), bestEnded) - BEAM.margin;
  const kept: Path[] = [];
  for (const path of paths) {
    if (kept.length === width || scoreOf(path) < floor) break;
    if (!kept.some(({ words }) => words === path.words)) kept.push(path);
  }
  const safest = paths.reduce((a, b) => (earnedBy(b) > earnedBy(a) ? b : a));
  return kept.includes(safest) ? kept : [...kept, safest];
}
