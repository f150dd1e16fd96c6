import { ALPHA, normalAtMost, Z_95 } from './distributions.js';
import { clamped, type Interval } from './intervals.js';
import { memoize, sum, total } from './summary.js';

/** One case: `a` passes in `n` attempts on the head, and `c` in `m` on the base. Neither side is empty. */
export interface Stratum {
  a: number;
  n: number;
  c: number;
  m: number;
}

/** All the cases that have the same counts. Even a large suite has few distinct counts, which keeps sums short. */
export interface AlikeStrata extends Stratum {
  copies: number;
}

export function groupAlike(strata: readonly Stratum[]): AlikeStrata[] {
  const kinds = new Map<string, AlikeStrata>();
  for (const { a, n, c, m } of strata) {
    const key = `${a} ${n} ${c} ${m}`;
    const kind = kinds.get(key) ?? { a, n, c, m, copies: 0 };
    kind.copies++;
    kinds.set(key, kind);
  }
  return [...kinds.values()];
}

function sumOverCases(kinds: readonly AlikeStrata[], of: (stratum: Stratum) => number): number {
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

// The exact conditional form of the Cochran–Mantel–Haenszel test: if each case's results were permuted between the
// two sides, how often would the head get this few passes?

export interface ExactTest {
  /** One-sided p-values: of this few passes, and of this many. */
  p: number;
  pUp: number;
  /** Every p that these cases could have given, ascending to 1. */
  cumulative: ArrayLike<number>;
}

/** Past this many possible totals a normal approximation is used, which keeps the work linear. */
const EXACT_UP_TO = 1000;

export function isAtMost(p: number, limit: number): boolean {
  return p <= limit * (1 + 1e-9);
}

function varianceOf({ a, n, c, m }: Stratum): number {
  const all = n + m;
  return (n * m * (a + c) * (all - a - c)) / (all * all * (all - 1));
}

const fewest = ({ a, c, m }: Stratum) => Math.max(0, a + c - m);
const most = ({ a, c, n }: Stratum) => Math.min(n, a + c);

/** The chance of each count of the head's passes, from the fewest possible. Logarithms keep large counts from overflowing. */
const hypergeometric = memoize((n: number, m: number, passes: number) => {
  const logs = [0];
  for (let k = Math.max(0, passes - m); k < Math.min(n, passes); k++) {
    logs.push((logs.at(-1) ?? 0) + Math.log(((n - k) * (passes - k)) / ((k + 1) * (m - passes + k + 1))));
  }
  const highest = Math.max(...logs);
  const weights = logs.map((log) => Math.exp(log - highest));
  const all = total(weights);
  return weights.map((weight) => weight / all);
});

/** Totals less likely than this are dropped as they arise. Most are, and arithmetic near underflow is very slow. */
const NEGLIGIBLE_MASS = 1e-18;

/** Adds one case's passes to the chances of each total, which are 0 outside `low` to `high`. */
function convolve(mass: Float64Array, low: number, high: number, chances: number[]): void {
  for (let before = high; before >= low; before--) {
    const chance = mass[before] ?? 0;
    mass[before] = 0;
    for (let own = 0; own < chances.length; own++)
      mass[before + own] = (mass[before + own] ?? 0) + chance * (chances[own] ?? 0);
  }
}

function exactCumulative(mixed: readonly AlikeStrata[], span: number): Float64Array {
  const mass = new Float64Array(span + 1).fill(1, 0, 1);
  let [low, high] = [0, 0];
  for (const { a, n, c, m, copies } of mixed) {
    const chances = hypergeometric(n, m, a + c);
    for (let copy = 0; copy < copies; copy++) {
      convolve(mass, low, high, chances);
      high += chances.length - 1;
      while ((mass[low] ?? 1) < NEGLIGIBLE_MASS) mass[low++] = 0;
      while ((mass[high] ?? 1) < NEGLIGIBLE_MASS) mass[high--] = 0;
    }
  }
  for (let step = 1; step <= span; step++) mass[step] = (mass[step] ?? 0) + (mass[step - 1] ?? 0);
  return mass;
}

function normalCumulative(mixed: readonly AlikeStrata[], span: number, seen: number): Float64Array {
  const [excess, deviation] = [sumOverCases(mixed, excessOf), Math.sqrt(sumOverCases(mixed, varianceOf))];
  const middle = seen - excess - 0.5;
  return Float64Array.from({ length: span + 1 }, (_, step) => normalAtMost((step - middle) / deviation));
}

const testOfCounts = memoize((a: number, n: number, c: number, m: number) => exactTest([{ a, n, c, m, copies: 1 }]));

/** Cases with equal counts share one result. */
export function testOfOne({ a, n, c, m }: Stratum): ExactTest {
  return testOfCounts(a, n, c, m);
}

export function exactTest(kinds: readonly AlikeStrata[]): ExactTest {
  const mixed = kinds.filter(isMixed);
  const seen = sumOverCases(mixed, (stratum) => stratum.a - fewest(stratum));
  const span = sumOverCases(mixed, (stratum) => most(stratum) - fewest(stratum));
  const cumulative = span > EXACT_UP_TO ? normalCumulative(mixed, span, seen) : exactCumulative(mixed, span);
  cumulative[span] = 1;
  return { p: cumulative[seen] ?? 1, pUp: 1 - (cumulative[seen - 1] ?? 0), cumulative };
}

/** The lift, with Sato's interval padded by two pseudo-attempts, and then made to agree with the test. */
export function stratifiedLift(kinds: readonly AlikeStrata[], { p, pUp }: ExactTest): Interval & { lift: number } {
  let [weight, excess, slope, level, paired] = [0, 0, 0, 0, 0];
  for (const kind of kinds) {
    const { a, n, c, m, copies } = kind;
    weight += copies * weightOf(kind);
    excess += copies * excessOf(kind);
    slope += (copies * (n * n * c - m * m * a + (n * m * (m - n)) / 2)) / (n + m) ** 2;
    level += (copies * (a * (m - c) + c * (n - a))) / (2 * (n + m));
    paired += copies * Math.min(n, m);
  }
  const lift = excess / weight;
  const padding = 2 * (weight / paired) ** 2;
  const reach = (Z_95 * Math.sqrt(Math.max(0, slope * lift + level) + padding)) / weight;
  const { lo, hi } = clamped(lift - reach, lift + reach);
  return {
    lift,
    lo: isAtMost(pUp, ALPHA / 2) ? Math.max(lo, 0) : Math.min(lo, 0),
    hi: isAtMost(p, ALPHA / 2) ? Math.min(hi, 0) : Math.max(hi, 0),
  };
}
