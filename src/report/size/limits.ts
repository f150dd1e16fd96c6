/** How much of each kind of content a rendering has room for. */
export interface SizeLimits {
  /** Failed evals that get a table and an explanation of their own. */
  explained: number;
  /** Evals listed in the table of further failures, and in that of the rest. */
  failing: number;
  passing: number;
  /** Evals whose cases, checks, effort and questions are shown. */
  detailed: number;
  /** Rows of any one eval's table, and items of any one list. */
  rows: number;
  effects: number;
  /** Whether the tables that hold many evals draw their intervals. */
  plots: boolean;
}

export const COMMENT_LIMITS: SizeLimits = {
  explained: 4,
  failing: 250,
  passing: 300,
  detailed: 15,
  rows: 20,
  effects: 0,
  plots: true,
};
export const SUMMARY_LIMITS: SizeLimits = {
  explained: 300,
  failing: 6000,
  passing: 6000,
  detailed: 500,
  rows: 200,
  effects: 1000,
  plots: true,
};
export const NO_LIMITS: SizeLimits = {
  explained: Infinity,
  failing: Infinity,
  passing: Infinity,
  detailed: Infinity,
  rows: 200,
  effects: Infinity,
  plots: true,
};

export const FAILURES_ONLY = { passing: 0, detailed: 0, effects: 0, plots: false };

/** What gives way, first to last, and how far at that stage. Failures stay longest. */
const STAGES: [Exclude<keyof SizeLimits, 'plots'>, number][] = [
  ['detailed', 0],
  ['effects', 0],
  ['passing', 0],
  ['explained', 3],
  ['failing', 20],
  ['rows', 2],
  ['failing', 0],
  ['explained', 0],
];

/** A little less room, or none where nothing is left to give up. `share` is how much of the text fitted. */
export function tighter(limits: SizeLimits, needed: Omit<SizeLimits, 'plots'>, share: number): SizeLimits | undefined {
  for (const [part, floor] of STAGES) {
    const used = Math.min(limits[part], needed[part]);
    if (part === 'passing' && limits.plots) return { ...limits, plots: false };
    if (used <= floor) continue;
    // Rows go by about what the overflow calls for. The rest is a small share of the text, so it goes faster.
    const isRows = part === 'failing' || part === 'passing';
    const kept = isRows ? 0.92 * share : share ** 4 / 2;
    return { ...limits, [part]: Math.max(floor, Math.floor(used * kept)) };
  }
  return undefined;
}
