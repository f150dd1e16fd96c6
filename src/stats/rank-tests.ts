import { binomialAtMost, twoSidedNormalP } from './distributions.js';
import { ascending, memoize, total } from './summary.js';

const EXACT_RANK_SUM_UP_TO = 40;
const EXACT_SIGNED_RANK_UP_TO = 50;

export interface RankTest {
  p: number;
  /** The lowest p that any rearrangement of the same values could give. */
  lowestP: number;
  /** Negative when the first sample ranks lower. */
  direction: number;
}

/** Mid-ranks of two sorted samples taken together. They are doubled, so that ties stay whole numbers. */
function rankTogether(first: number[], second: number[]) {
  const ranks: number[] = [];
  let firstSum = 0;
  let tieWeight = 0;
  for (let i = 0, j = 0; i < first.length || j < second.length; ) {
    const value = Math.min(first[i] ?? Infinity, second[j] ?? Infinity);
    const firstBefore = i;
    while (first[i] === value) i++;
    while (second[j] === value) j++;
    const tied = i + j - ranks.length;
    const rank = 2 * ranks.length + tied + 1;
    firstSum += rank * (i - firstBefore);
    tieWeight += tied ** 3 - tied;
    while (ranks.length < i + j) ranks.push(rank);
  }
  return { ranks, firstSum, tieWeight };
}

/** `ways[sum]` arrangements give each rank sum; the result is the p of each whole distance from `centre`. */
function pByDistance(ways: Float64Array, centre: number): Float64Array {
  const countAt = (distance: number) =>
    (ways[centre - distance] ?? 0) + (distance > 0 ? (ways[centre + distance] ?? 0) : 0);
  let farthest = centre;
  while (farthest > 0 && countAt(farthest) === 0) farthest--;
  const ps = new Float64Array(farthest + 1);
  let beyond = 0;
  for (let distance = farthest; distance >= 0; distance--) {
    beyond += countAt(distance);
    ps[distance] = beyond;
  }
  for (let distance = 0; distance <= farthest; distance++) ps[distance] = (ps[distance] ?? 0) / beyond;
  return ps;
}

/** Adds the counts from `low` to `high` to those `shift` further on. */
function addShifted(ways: Float64Array, shift: number, low: number, high: number): void {
  for (let at = high; at >= low; at--) ways[at + shift] = (ways[at + shift] ?? 0) + (ways[at] ?? 0);
}

/** Counts the rank sums of every choice of `size` ranks, without listing the choices. The table has a row for each size. */
const rankSumPs = memoize((size: number, ...ranks: number[]) => {
  const centre = size * (ranks.length + 1);
  const width = 2 * centre + 1;
  const ways = new Float64Array((size + 1) * width).fill(1, 0, 1);
  // The lowest sum of so many ranks. The highest comes from the last ones seen.
  const lowest = [0];
  ranks.forEach((rank, seen) => {
    const all = lowest[seen] ?? 0;
    const fewestUseful = Math.max(0, size - (ranks.length - seen));
    for (let chosen = Math.min(seen, size - 1); chosen >= fewestUseful; chosen--) {
      const row = chosen * width;
      addShifted(ways, width + rank, row + (lowest[chosen] ?? 0), row + all - (lowest[seen - chosen] ?? 0));
    }
    lowest.push(all + rank);
  });
  return pByDistance(ways.subarray(size * width), centre);
});

/** Two-sided Mann-Whitney test on sorted samples: the share of splits at least as far from the mean. */
export function mannWhitney(first: number[], second: number[]): RankTest {
  const { ranks, firstSum, tieWeight } = rankTogether(first, second);
  const n = ranks.length;
  const direction = firstSum - first.length * (n + 1);
  if (ranks[0] === ranks[n - 1]) return { p: 1, lowestP: 1, direction };
  const smaller = Math.min(first.length, second.length);
  if (n <= EXACT_RANK_SUM_UP_TO) {
    const ps = rankSumPs(smaller, ...ranks);
    return { p: ps[Math.abs(direction)] ?? 0, lowestP: ps.at(-1) ?? 1, direction };
  }
  const variance = ((first.length * second.length) / 12) * (n + 1 - tieWeight / (n * (n - 1)));
  const pAt = (doubledSum: number) => normalP(doubledSum - smaller * (n + 1), variance);
  const lowestP = Math.min(pAt(total(ranks.slice(0, smaller))), pAt(total(ranks.slice(-smaller))));
  return { p: normalP(direction, variance), lowestP, direction };
}

function normalP(doubledDistance: number, variance: number): number {
  return twoSidedNormalP((Math.abs(doubledDistance) / 2 - 0.5) / Math.sqrt(variance));
}

const signedRankPs = memoize((...ranks: number[]) => {
  const centre = (ranks.length * (ranks.length + 1)) / 2;
  const ways = new Float64Array(2 * centre + 1).fill(1, 0, 1);
  let highest = 0;
  for (const rank of ranks) {
    addShifted(ways, rank, 0, highest);
    highest += rank;
  }
  return pByDistance(ways, centre);
});

/** Two-sided Wilcoxon signed-rank test. Zeros are dropped; with nothing left there is no p. */
export function signedRank(differences: readonly number[]) {
  const gains = ascending(differences.filter((difference) => difference > 0));
  const losses = ascending(differences.filter((difference) => difference < 0).map(Math.abs));
  const { ranks, firstSum, tieWeight } = rankTogether(gains, losses);
  const n = ranks.length;
  const direction = firstSum - (n * (n + 1)) / 2;
  if (n === 0) return { p: null, nonZero: 0, direction };
  const p =
    n <= EXACT_SIGNED_RANK_UP_TO
      ? (signedRankPs(...ranks)[Math.abs(direction)] ?? 0)
      : normalP(direction, (n * (n + 1) * (2 * n + 1)) / 24 - tieWeight / 48);
  return { p, nonZero: n, direction };
}

/** McNemar's exact two-sided test on the pairs where only one side passed. */
export function mcNemar(variantOnly: number, controlOnly: number): number {
  return Math.min(1, 2 * binomialAtMost(Math.min(variantOnly, controlOnly), variantOnly + controlOnly, 0.5));
}
