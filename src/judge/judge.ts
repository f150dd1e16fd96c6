import type { Policy } from '../config/policy.js';
import { runHistory } from '../history/run-history.js';
import type { PreparedEvidence } from '../model/prepared.js';
import type { Report } from '../report/types/report.js';
import { measureAndScan } from './context.js';
import { blockedEvalChanges } from './findings/eval-changes.js';
import { FINDERS } from './findings/index.js';
import { judgementOf } from './judgement.js';
import { reportOf } from './report.js';
import { combined } from './rule.js';
import { RULES } from './rules/index.js';
import { verdictsOn } from './verdict.js';

/** A pure function of the evidence and the policy. */
export function judge(evidence: PreparedEvidence, policy: Policy): Report {
  const context = measureAndScan(evidence, policy);
  const rulings = combined(RULES.map((rule) => rule(context)));
  const earlier = runHistory(context);
  const judged = verdictsOn(context, rulings, earlier);
  const judgement = judgementOf(context, rulings, judged, earlier);
  const findings = FINDERS.flatMap((find) => find(judgement));
  return reportOf(judgement, [...blockedEvalChanges(judgement, findings), ...findings]);
}
