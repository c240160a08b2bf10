import type { Timings } from '../../src/history/facts.ts';
import { median, quantile } from '../base/statistics.ts';

/** One side's result for one measure. */
export interface Figure {
  side: string;
  /** The median, unless the measure is a share or a rate. */
  value: number;
  p95?: number;
  n: number;
  /** The share of turns, in percent, whose right answer never came. */
  unanswered?: number;
  /** Whatever else helps to read the value. */
  details?: Record<string, unknown>;
}

export interface Result {
  compere: Figure;
  /** The peer that the goal is judged against. */
  peer?: Figure;
  /** The peers and settings that are only shown. */
  others?: Figure[];
}

/** At most this share of the peer's figure, or at most or at least this figure. */
export type Goal = { ratio: number } | { most: number } | { least: number };

export function spread(side: string, values: number[], details?: Figure['details']): Figure {
  return { side, value: median(values), p95: quantile(values, 0.95), n: values.length, details };
}

export function percentOf<T>(all: T[], counts: (one: T) => boolean): number {
  return (100 * all.filter(counts).length) / all.length;
}

/** Judges Compere against the best of the peers. Lower is better. */
export function againstBest([compere, ...peers]: Figure[]): Result {
  const [peer, ...others] = peers.toSorted((a, b) => a.value - b.value);
  return { compere: compere!, peer, others };
}

/** For each stage in Compere's log, the median time from the end of speech. */
export function stagesOf(timings: Timings[]): Record<string, number> {
  const entries = timings.flatMap((timing) => Object.entries(timing));
  const timesOf = (stage: string) => entries.filter(([name]) => name === stage).map(([, ms]) => ms);
  return Object.fromEntries(entries.map(([stage]) => [stage, median(timesOf(stage))]));
}
