import { at, dot, mean, range, sum, weighted } from '../drawing/numbers.ts';

/** The value that this share of them lie below. NaN if there are none. */
export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.round(share * (values.length - 1))] ?? Number.NaN;
}

export const median = (values: number[]) => quantile(values, 0.5);

export function deviation(values: number[]): number {
  const middle = mean(values);
  return Math.sqrt(mean(values.map((value) => (value - middle) ** 2)));
}

/** Pearson's r. */
export function correlation(a: number[], b: number[]): number {
  return (dot(a, b) / a.length - mean(a) * mean(b)) / (deviation(a) * deviation(b));
}

export const column = (rows: number[][], index: number) => rows.map((row) => at(row, index));

/** One figure for each column. */
export function byColumn(rows: number[][], figure: (values: number[]) => number): number[] {
  return at(rows, 0).map((_, index) => figure(column(rows, index)));
}

/** The mean, or the median, of each of the numbers that `rowOf` gives for an item. */
export const meanOf = <T>(items: T[], rowOf: (item: T) => number[]) => byColumn(items.map(rowOf), mean);
export const medianOf = <T>(items: T[], rowOf: (item: T) => number[]) => byColumn(items.map(rowOf), median);

/** The item with the lowest cost, if there are any. */
export function cheapest<T>(items: Iterable<T>, costOf: (item: T) => number): T | undefined {
  let best: { item: T; cost: number } | undefined;
  for (const item of items) {
    const cost = costOf(item);
    if (!best || cost < best.cost) best = { item, cost };
  }
  return best?.item;
}

/** Each row mixed with its neighbours, by a bell curve that is `spread` rows wide. */
export function smoothed(rows: number[][], spread: number): number[][] {
  const reach = Math.ceil(2.5 * spread);
  return rows.map((_, middle) => {
    const near = range(Math.max(0, middle - reach), Math.min(rows.length, middle + reach + 1));
    const pulls = near.map((index) => Math.exp(-0.5 * ((index - middle) / spread) ** 2));
    const total = sum(pulls);
    return weighted(
      near.map((index) => at(rows, index)),
      pulls.map((pull) => pull / total),
    );
  });
}

/** The stretches of consecutive indexes below `count` that pass, each as its first and one past its last. */
export function runsOf(count: number, passes: (index: number) => boolean, breaksAt = (_: number) => false) {
  const runs: { start: number; end: number }[] = [];
  for (const index of range(0, count).filter(passes)) {
    const last = runs.at(-1);
    if (last?.end === index && !breaksAt(index)) last.end++;
    else runs.push({ start: index, end: index + 1 });
  }
  return runs;
}

/**
 * Ridge regression. Gives a row of weights for each input, so that `weighted(weights, inputs[n])` is near
 * `outputs[n]`. `restraint` pulls each input's weights towards zero.
 */
export function regress(inputs: number[][], outputs: number[][], restraint: (input: number) => number) {
  const columns = at(inputs, 0).map((_, index) => column(inputs, index));
  const equations = columns.map((own, row) => [
    ...columns.map((other, index) => dot(own, other) + (index === row ? restraint(row) : 0)),
    ...weighted(outputs, own),
  ]);
  // Gauss-Jordan elimination. These equations are positive definite, so they need no pivoting.
  for (const pivot of equations.keys()) {
    const own = at(equations, pivot);
    const unit = own.map((value) => value / at(own, pivot));
    for (const [row, equation] of equations.entries()) {
      equations[row] = row === pivot ? unit : weighted([equation, unit], [1, -at(equation, pivot)]);
    }
  }
  return equations.map((equation) => equation.slice(columns.length));
}
