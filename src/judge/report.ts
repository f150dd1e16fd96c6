import { originsOf } from '../compare/cell-rules.js';
import type { Finding } from '../model/finding.js';
import { distinct } from '../model/message.js';
import type { Report } from '../report/types/report.js';
import { withoutCovered } from './covered.js';
import { culpritsOfDrop, whatBroke } from './culprits.js';
import { evalChangesIn } from './findings/eval-changes.js';
import type { Judgement } from './judgement.js';
import { isAcceptable, listed, outcomeOf } from './outcome.js';
import { overallOf } from './overall.js';
import { chancesToFail } from './rules/fail-on-worse.js';
import { detailsOfRun } from './views/case-details.js';
import { choicesAmong } from './views/choices.js';

export function reportOf(judgement: Judgement, all: Finding[]): Report {
  const { evidence, policy, judgedCells: cells, suites } = judgement;
  const findings = withoutCovered(all);
  const outcome = outcomeOf(findings);
  const drops = judgement.scans.flatMap((scan) => scan.drops);
  const culprits = [
    ...drops.filter(({ rechecked }) => rechecked).flatMap(culpritsOfDrop),
    ...cells.flatMap(({ blockedBy }) => blockedBy.flatMap(({ subject, cases = [] }) => (subject ? cases : []))),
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
    totals: judgement.totals,
    ...listed(findings),
    policyFrom: distinct(cells.flatMap(({ terms }) => (terms ? originsOf(terms) : []))),
    comparisons: chancesToFail(judgement.rated).length,
    historyRuns: evidence.history.length,
    history: judgement.earlier.summary,
    base: judgement.base,
    suites,
    overall: suites.length === 0 ? overallOf(cells) : undefined,
    regressions: judgement.regressions,
    recheck: judgement.recheck,
    evalChanges: evalChangesIn(judgement, findings),
    broke: whatBroke(culprits),
    quarantined: evidence.quarantine.cases,
    evals: judgement.judged.map(({ report }) => report),
    effects: judgement.earlier.effects,
    choices: choicesAmong(cells, suites),
    details: () => detailsOfRun(judgement, culprits),
  };
}
