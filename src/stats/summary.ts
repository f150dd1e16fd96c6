/** A difference this small is rounding error. */
export const NEGLIGIBLE = 1e-12;

export function round3(value: number): number {
  // Adding 0 turns -0 into 0.
  return Math.round(value * 1000) / 1000 + 0;
}

export function sum<Item>(items: readonly Item[], of: (item: Item) => number): number {
  return items.reduce((running, item) => running + of(item), 0);
}

export function mean(values: readonly number[]): number {
  return total(values) / values.length;
}

export function total(values: readonly number[]): number {
  let running = 0;
  for (let index = 0; index < values.length; index++) running += values[index] ?? 0;
  return running;
}

/** The sum of squared deviations from `centre`. */
export function squaresAround(values: readonly number[], centre: number): number {
  let squares = 0;
  for (let index = 0; index < values.length; index++) squares += ((values[index] ?? 0) - centre) ** 2;
  return squares;
}

export interface Spread {
  n: number;
  mean: number;
  deviation: number;
}

export function spread(values: readonly number[]): Spread {
  const centre = mean(values);
  const squares = squaresAround(values, centre);
  return { n: values.length, mean: centre, deviation: Math.sqrt(squares / (values.length - 1)) };
}

/** Up to this many values, making a typed array costs more than sorting by hand. */
const HANDFUL = 16;

export function ascending(values: readonly number[]): ArrayLike<number> {
  if (values.length > HANDFUL) return new Float64Array(values).sort();
  const sorted = values.slice();
  for (let next = 1; next < sorted.length; next++) {
    const value = sorted[next] ?? 0;
    let at = next;
    for (; at > 0 && (sorted[at - 1] ?? 0) > value; at--) sorted[at] = sorted[at - 1] ?? 0;
    sorted[at] = value;
  }
  return sorted;
}

/** Linear interpolation between order statistics (R's type 7). */
export function quantile(sorted: ArrayLike<number>, share: number): number {
  const position = (sorted.length - 1) * share;
  const below = sorted[Math.floor(position)] ?? Number.NaN;
  const above = sorted[Math.ceil(position)] ?? Number.NaN;
  return below + (above - below) * (position - Math.floor(position));
}

export function median(values: readonly number[]): number {
  const sorted = ascending(values);
  return ((sorted[(sorted.length - 1) >> 1] ?? 0) + (sorted[sorted.length >> 1] ?? 0)) / 2;
}

/** Like `flat`, which takes ten times as long. */
export function joinedValues(lists: readonly (readonly number[])[]): number[] {
  const all: number[] = [];
  for (const list of lists) for (const value of list) all.push(value);
  return all;
}
