import type { MeasuredCell } from '../compare/measured-cell.js';
import type { Policy } from '../config/policy.js';
import type { PreparedEvidence } from '../model/prepared.js';
import type { Against } from '../model/run.js';
import { counted } from '../model/tally.js';
import { measureWithLifts } from '../recheck/results/lifts.js';
import { recheckedIn, settled } from '../recheck/results/rechecked-scan.js';
import { scanRun } from '../scan/scan.js';
import { withTrades } from '../scan/trades.js';
import { coveragesOf } from './coverage.js';
import { heldPoolsOf, poolsOf } from './lifts/pools.js';
import type { GatingCell, RuleContext } from './rule.js';
import { whyThresholdIsNeeded } from './rules/scores.js';

function isCountedAndGating(cell: MeasuredCell): cell is GatingCell {
  return cell.heldTo !== undefined && counted(cell.counts) > 0;
}

/** Measures each cell and scans each suite, or only those `against` one side. No rule has been applied yet. */
export function measureAndScan(evidence: PreparedEvidence, policy: Policy, against?: Against): RuleContext {
  const evals = measureWithLifts(evidence, policy);
  const all = evals.flatMap(({ cells }) => cells);
  const pools = poolsOf(all);
  const cells = all.filter(isCountedAndGating);
  const first = scanRun(all, policy, against);
  // A recheck settles regressions only against the base run. Those between arms are judged on the first run.
  const ofBase = first.find(({ suite }) => suite.against === 'base');
  const rechecked = evidence.recheck && ofBase && recheckedIn(ofBase, evidence.recheck);
  const scans = first.map((scan) =>
    scan === ofBase && rechecked ? withTrades(settled(scan, rechecked), policy, rechecked) : withTrades(scan, policy),
  );
  return {
    evidence,
    policy,
    evals,
    pools,
    heldPools: heldPoolsOf(pools, policy),
    cells,
    rated: cells.filter((cell) => !whyThresholdIsNeeded(cell)),
    scans,
    rechecked,
    coverages: coveragesOf(evidence, evals, policy),
  };
}
