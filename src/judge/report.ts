import { originsOf } from '../compare/cell-rules.js';
import type { Finding } from '../model/finding.js';
import { distinct } from '../model/message.js';
import { recheckReport } from '../recheck/results/report.js';
import type { Report } from '../report/types/report.js';
import { overallOf } from '../scan/overall.js';
import { detailsOfRun } from './case-details.js';
import { choicesAmong } from './choices.js';
import { withoutCovered } from './covered.js';
import { culpritsOfDrop, whatBroke } from './culprits.js';
import { evalChangesIn } from './findings/eval-changes.js';
import type { Judgement } from './judge.js';
import { isAcceptable, outcomeOf, totalsOf } from './outcome.js';

export function reportOf(judgement: Judgement, all: Finding[]): Report {
  const { evidence, policy, judgedCells: cells, suites } = judgement;
  const findings = withoutCovered(all);
  const outcome = outcomeOf(findings);
  const drops = judgement.scans.flatMap((scan) => scan.drops);
  const culprits = [
    ...drops.filter(({ rechecked }) => rechecked).flatMap(culpritsOfDrop),
    ...cells.flatMap(({ report }) => report.reasons.flatMap(({ found }) => (found.subject && found.cases) || [])),
    ...drops.filter(({ rechecked }) => !rechecked).flatMap(culpritsOfDrop),
  ];
  return {
    outcome,
    blocking: outcome !== 'pass' && !policy.reportOnly,
    reportOnly: policy.reportOnly,
    badInput: false,
    acceptable: isAcceptable(
      all,
      cells.filter(({ terms }) => terms).map(({ cell }) => cell),
    ),
    commit: evidence.run.commit,
    totals: totalsOf(cells.map(({ report }) => report)),
    findings,
    policyFrom: distinct(cells.flatMap(({ terms }) => (terms ? originsOf(terms) : []))),
    historyRuns: evidence.history.length,
    history: judgement.earlier.summary,
    base: judgement.base,
    suites,
    overall: suites.length === 0 ? overallOf(cells) : undefined,
    regressions: judgement.regressions,
    recheck: evidence.recheck && recheckReport(evidence.recheck, judgement.rechecked),
    evalChanges: evalChangesIn(judgement),
    broke: whatBroke(culprits),
    quarantined: evidence.quarantine.cases,
    evals: judgement.judged.map(({ report }) => report),
    pools: judgement.judgedPools,
    effects: judgement.earlier.effects,
    choices: choicesAmong(cells, suites),
    details: () => detailsOfRun(judgement, culprits),
  };
}
