import type { Verdict } from '../../report/types/report.js';

/** One verdict on a pull request, as its comment remembers it. */
export interface TrailEntry {
  commit: string;
  run: number;
  attempt: number;
  outcome: Verdict;
}
