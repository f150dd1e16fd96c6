/** A difference this small is rounding error. */
export const NEGLIGIBLE = 1e-12;

export function round3(value: number): number {
  // Adding 0 turns -0 into 0.
  return Math.round(value * 1000) / 1000 + 0;
}

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

export interface Spread {
  n: number;
  mean: number;
  deviation: number;
}

export function spread(values: readonly number[]): Spread {
  const centre = mean(values);
  const squares = values.reduce((sum, value) => sum + (value - centre) ** 2, 0);
  return { n: values.length, mean: centre, deviation: Math.sqrt(squares / (values.length - 1)) };
}

export function ascending(values: readonly number[]): ArrayLike<number> {
  return new Float64Array(values).sort();
}

/** Linear interpolation between order statistics (R's type 7). */
export function quantile(sorted: ArrayLike<number>, share: number): number {
  const position = (sorted.length - 1) * share;
  const below = sorted[Math.floor(position)] ?? Number.NaN;
  const above = sorted[Math.ceil(position)] ?? Number.NaN;
  return below + (above - below) * (position - Math.floor(position));
}

export function median(values: readonly number[]): number {
  return quantile(ascending(values), 0.5);
}
