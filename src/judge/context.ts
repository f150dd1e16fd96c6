import type { Policy } from '../config/policy.js';
import type { PreparedEvidence } from '../model/prepared.js';
import { counted } from '../model/tally.js';
import { coveragesOf } from './coverage.js';
import { type MeasuredCell, measureRun } from './measure.js';
import type { GatingCell, RuleContext } from './rule.js';
import { whyThresholdIsNeeded } from './rules/pass-score.js';
import { scanRun } from './scan/scan.js';

function isCountedAndGating(cell: MeasuredCell): cell is GatingCell {
  return cell.terms !== undefined && counted(cell.counts) > 0;
}

/** Measures each cell and scans each suite. No rule has been applied yet. */
export function measureAndScan(evidence: PreparedEvidence, policy: Policy): RuleContext {
  const evals = measureRun(evidence, policy);
  const all = evals.flatMap(({ cells }) => cells);
  const cells = all.filter(isCountedAndGating);
  return {
    evidence,
    policy,
    evals,
    cells,
    rated: cells.filter((cell) => !whyThresholdIsNeeded(cell)),
    scans: scanRun(all, policy),
    coverages: coveragesOf(evidence, evals, policy),
  };
}
