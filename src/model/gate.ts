export type Gate = 'all' | 'any' | 'lift-only' | { passRate: number };

/** Lets three cases at 0.7 meet a pass rate of 0.7, and a sum of weights such as 0.7 + 0.1 reach 0.8. */
export const SLACK = 1e-9;

/** Orders gates from the one that asks least to the one that asks most. */
export function strictness(gate: Gate | 'none'): number {
  return typeof gate === 'object' ? gate.passRate : { none: -1, 'lift-only': 0, any: Number.MIN_VALUE, all: 1 }[gate];
}
