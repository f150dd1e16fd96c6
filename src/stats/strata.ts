import { sum } from './summary.js';

/** One case: `a` passes in `n` attempts on the head, and `c` in `m` on the base. Neither side is empty. */
export interface Stratum {
  a: number;
  n: number;
  c: number;
  m: number;
}

/** All the cases that have the same counts. Even a large suite has few distinct counts, which keeps sums short. */
export interface Kind extends Stratum {
  copies: number;
}

export function kindsOf(strata: readonly Stratum[]): Kind[] {
  const kinds = new Map<string, Kind>();
  for (const { a, n, c, m } of strata) {
    const key = `${a} ${n} ${c} ${m}`;
    const kind = kinds.get(key) ?? { a, n, c, m, copies: 0 };
    kind.copies++;
    kinds.set(key, kind);
  }
  return [...kinds.values()];
}

export function sumOverCases(kinds: readonly Kind[], of: (stratum: Stratum) => number): number {
  return sum(kinds, (kind) => kind.copies * of(kind));
}

/** Only a case with both passes and fails can be permuted into another result. */
export function isMixed({ a, n, c, m }: Stratum): boolean {
  return a + c > 0 && a + c < n + m;
}

export function weightOf({ n, m }: Stratum): number {
  return (n * m) / (n + m);
}

/** The head's passes minus those expected if the sides were alike. */
export function excessOf({ a, n, c, m }: Stratum): number {
  return (a * m - c * n) / (n + m);
}
