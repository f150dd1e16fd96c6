import { originsOf } from '../compare/cell-rules.js';
import type { Finding } from '../model/finding.js';
import { distinct } from '../model/message.js';
import type { Report } from '../report/types/report.js';
import { culpritsOfDrop, whatBroke } from './culprits.js';
import { evalChangesIn } from './findings/eval-changes.js';
import type { Judgement } from './judgement.js';
import { isAcceptable, listed, runOutcome } from './outcome.js';
import { overallOf } from './overall.js';
import { chancesToFail } from './rules/fail-on-worse.js';
import { detailsOfRun } from './views/case-details.js';
import { choicesAmong } from './views/choices.js';

export function reportOf(judgement: Judgement, findings: Finding[]): Report {
  const { evidence, policy, judgedCells: cells, suites } = judgement;
  const outcome = runOutcome(judgement.totals, findings);
  const drops = judgement.scans.flatMap((scan) => scan.drops);
  const culprits = [
    ...drops.filter(({ rechecked }) => rechecked).flatMap(culpritsOfDrop),
    ...cells.flatMap(({ breaches }) => breaches.flatMap(({ culprits = [] }) => culprits)),
    ...drops.filter(({ rechecked }) => !rechecked).flatMap(culpritsOfDrop),
  ];
  return {
    kind: 'liftgate-report',
    version: 1,
    outcome,
    blocking: outcome !== 'pass' && !policy.reportOnly,
    reportOnly: policy.reportOnly,
    badInput: false,
    acceptable: isAcceptable(
      outcome,
      cells.map(({ report }) => report),
      judgement.rulings.breaches,
      findings,
    ),
    commit: evidence.run.commit,
    totals: judgement.totals,
    ...listed(findings),
    policyFrom: distinct(cells.flatMap(({ terms }) => (terms ? originsOf(terms) : []))),
    comparisons: chancesToFail(judgement.rated).length,
    suiteChance: judgement.suiteChance,
    historyRuns: evidence.history.length,
    history: judgement.earlier.history,
    base: judgement.base,
    suites,
    overall: suites.length === 0 ? overallOf(cells) : undefined,
    regressions: judgement.regressions,
    recheck: judgement.recheck,
    evalChanges: evalChangesIn(judgement, findings),
    broke: whatBroke(culprits),
    quarantined: evidence.quarantine.cases,
    evals: judgement.judged.map(({ report }) => report),
    effects: judgement.effects,
    choices: choicesAmong(cells, suites),
    details: () => detailsOfRun(judgement, culprits),
  };
}
