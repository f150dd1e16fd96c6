/** A difference this small is rounding error. */
export const NEGLIGIBLE = 1e-12;

export function round3(value: number): number {
  // Adding 0 turns -0 into 0.
  return Math.round(value * 1000) / 1000 + 0;
}

/** Three decimals, or three digits of a small number. */
export function tidy(value: number): number {
  return Math.abs(value) >= 0.01 || Math.abs(value) < NEGLIGIBLE ? round3(value) : Number(value.toPrecision(3));
}

export function sum<Item>(items: readonly Item[], of: (item: Item) => number): number {
  return items.reduce((running, item) => running + of(item), 0);
}

export function mean(values: readonly number[]): number {
  return total(values) / values.length;
}

export function total(values: readonly number[]): number {
  return values.reduce((running, value) => running + value, 0);
}

/** The sum of squared deviations from `centre`. */
export function squaresAround(values: readonly number[], centre: number): number {
  return sum(values, (value) => (value - centre) ** 2);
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

export function ascending(values: readonly number[]): number[] {
  return values.toSorted((a, b) => a - b);
}

/** `Math.min(...values)` would overflow the stack on a long list. */
export function lowestOf(values: readonly number[]): number {
  return values.reduce((lowest, value) => Math.min(lowest, value), Infinity);
}

export function highestOf(values: readonly number[]): number {
  return values.reduce((highest, value) => Math.max(highest, value), -Infinity);
}

export function rangeOf(values: readonly number[]): number {
  return values.length > 0 ? highestOf(values) - lowestOf(values) : 0;
}

/** Linear interpolation between order statistics (R's type 7). */
export function quantile(sorted: number[], share: number): number {
  const position = (sorted.length - 1) * share;
  const below = sorted[Math.floor(position)] ?? Number.NaN;
  const above = sorted[Math.ceil(position)] ?? Number.NaN;
  return below + (above - below) * (position - Math.floor(position));
}

export function median(values: readonly number[]): number {
  const sorted = ascending(values);
  return ((sorted[(sorted.length - 1) >> 1] ?? 0) + (sorted[sorted.length >> 1] ?? 0)) / 2;
}

/** Caches by arguments. It pays because a suite's cases repeat the same few counts. */
export function memoize<Args extends (number | string)[], Result>(
  compute: (...args: Args) => Result,
): (...args: Args) => Result {
  const known = new Map<string, { result: Result }>();
  return (...args) => {
    const key = args.join();
    const entry = known.get(key);
    if (entry) return entry.result;
    const result = compute(...args);
    known.set(key, { result });
    return result;
  };
}
