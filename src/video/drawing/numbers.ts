/** An item that is known to be there. */
export function at<T>(list: ArrayLike<T>, index: number): T {
  const item = list[index];
  if (item === undefined) throw new RangeError(`There is no item ${index} among ${list.length}.`);
  return item;
}

/** The whole numbers from `start` up to, and without, `end`. */
export function range(start: number, end: number): number[] {
  return Array.from({ length: Math.max(0, end - start) }, (_, index) => start + index);
}

export const mix = (from: number, to: number, share: number) => from + (to - from) * share;
export const clamp = (value: number, least = 0, most = 1) => Math.max(least, Math.min(most, value));

/** Rises smoothly from 0 to 1 as the value does. */
export function smooth(value: number): number {
  const x = clamp(value);
  return x * x * (3 - 2 * x);
}

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
export const mean = (values: number[]) => sum(values) / values.length;

export function dot(a: number[], b: number[]): number {
  let total = 0;
  for (let index = 0; index < a.length; index++) total += (a[index] ?? 0) * (b[index] ?? 0);
  return total;
}

export function distance(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0;
  for (let index = 0; index < a.length; index++) total += ((a[index] ?? 0) - (b[index] ?? 0)) ** 2;
  return Math.sqrt(total);
}

export function mixLists(from: number[], to: number[], share: number): number[] {
  return from.map((value, index) => mix(value, to[index] ?? 0, share));
}

/** The sum of the lists, each times its weight. */
export function weighted(lists: number[][], weights: number[]): number[] {
  const total = at(lists, 0).map(() => 0);
  for (const [index, list] of lists.entries()) {
    const weight = weights[index] ?? 0;
    for (let item = 0; item < total.length; item++)
      total[item] = (total[item] ?? 0) + weight * (list[item] ?? 0);
  }
  return total;
}
