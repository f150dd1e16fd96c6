/** How much of each kind of content a rendering has room for. */
export interface Room {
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

export const COMMENT_ROOM: Room = {
  explained: 4,
  failing: 250,
  passing: 300,
  detailed: 15,
  rows: 20,
  effects: 0,
  plots: true,
};
export const SUMMARY_ROOM: Room = {
  explained: 300,
  failing: 6000,
  passing: 6000,
  detailed: 500,
  rows: 200,
  effects: 1000,
  plots: true,
};
export const UNLIMITED_ROOM: Room = {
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
const STAGES: [Exclude<keyof Room, 'plots'>, number][] = [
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
export function tighter(room: Room, needed: Omit<Room, 'plots'>, share: number): Room | undefined {
  for (const [part, floor] of STAGES) {
    const used = Math.min(room[part], needed[part]);
    if (part === 'passing' && room.plots) return { ...room, plots: false };
    if (used <= floor) continue;
    // Rows go by about what the overflow calls for. The rest is a small share of the text, so it goes faster.
    const isRows = part === 'failing' || part === 'passing';
    const kept = isRows ? 0.92 * share : share ** 4 / 2;
    return { ...room, [part]: Math.max(floor, Math.floor(used * kept)) };
  }
  return undefined;
}
