import type { MeasuredCell } from '../compare/measured-cell.js';
import type { Policy } from '../config/policy.js';
import type { PreparedEvidence } from '../model/prepared.js';
import { type Against, baseRunOf } from '../model/run.js';
import { counted } from '../model/tally.js';
import { measureWithLifts } from '../recheck/results/lifts.js';
import { recheckedIn, settled } from '../recheck/results/rechecked-scan.js';
import { onTwoScales } from '../scan/scales.js';
import { type Scan, scanRun } from '../scan/scan.js';
import { withTrades } from '../scan/trades.js';
import { coveragesOf } from './coverage.js';
import { heldPoolsOf, poolsOf } from './lifts/pools.js';
import type { GatingCell, RuleContext } from './rule.js';
import { whyThresholdIsNeeded } from './rules/scores.js';

function isCountedAndGating(cell: MeasuredCell): cell is GatingCell {
  return cell.heldTo !== undefined && counted(cell.counts) > 0;
}

function hasUnsoundBase({ suite, measures }: Scan, evidence: PreparedEvidence): boolean {
  const remarks = baseRunOf(evidence)?.remarks ?? [];
  const deciding = new Set(suite.cells.map(({ cell }) => cell.decidedBy?.score));
  return (
    remarks.some(({ code }) => code === 'base-made-broken' || code === 'base-made-weak') ||
    measures.scores.some(({ name, cases }) => deciding.has(name) && onTwoScales(name, cases))
  );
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
  if (ofBase) ofBase.hasUnsoundBase = hasUnsoundBase(ofBase, evidence);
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
