import type { Outcome } from '../run.js';

/** One verdict on a pull request, as its comment remembers it. */
export interface TrailEntry {
  commit: string;
  run: number;
  attempt: number;
  outcome: Exclude<Outcome, 'skipped'>;
}
