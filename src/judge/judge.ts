import { rulesInForce } from '../compare/cell-rules.js';
import type { MeasuredCell } from '../compare/measured-cell.js';
import { type Policy, withInputs } from '../config/policy.js';
import type { Settings } from '../config/settings.js';
import { type RunHistory, runHistory } from '../history/run-history.js';
import type { Finding } from '../model/finding.js';
import type { PreparedEvidence } from '../model/prepared.js';
import { baseRunOf } from '../model/run.js';
import { recheckReport } from '../recheck/results/rechecked-scan.js';
import type { BaseReport, CellFigures, Report, Verdict } from '../report/types/report.js';
import type { Regression, SuiteReport } from '../report/types/suite.js';
import { overallOf } from '../scan/overall.js';
import { regressionReports, suiteReport } from '../scan/suite-report.js';
import { baseReportOf } from './base-report.js';
import { detailsOfRun } from './case-details.js';
import { choicesAmong } from './choices.js';
import { measureAndScan } from './context.js';
import { coverageFinder } from './coverage.js';
import { culpritsOfDrop, whatBroke } from './culprits.js';
import { evalChangesIn } from './findings/eval-changes.js';
import { FINDERS } from './findings/index.js';
import type { Pool } from './lifts/pools.js';
import { isAcceptable, outcomeOf, totalsOf, withoutCovered } from './outcome.js';
import { combined, type RuleContext, type Ruling } from './rule.js';
import { RULES } from './rules/index.js';
import { somethingPasses } from './rules/something-to-judge.js';
import { type JudgedCell, type JudgedEval, verdictsOn } from './verdict.js';

/** A run with its verdicts and figures: all that the report holds but its findings. */
export interface Judgement extends RuleContext {
  rulings: Required<Ruling>;
  judged: JudgedEval[];
  judgedCells: JudgedCell[];
  judgedPools: (Pool & { report: CellFigures })[];
  /** By the rules alone. */
  outcome: Verdict;
  suites: SuiteReport[];
  regressions: Regression[];
  base?: BaseReport;
  earlier: RunHistory;
  /** Whether the run would pass if these were given as inputs. Advice must not promise that on a guess. */
  passesWith(settings: Settings): boolean;
}

/** Says something of a run whose cells have been judged. */
export type Finder = (judgement: Judgement) => Finding[];

function rulingsOn(context: RuleContext): Required<Ruling> {
  const rulings = combined(RULES.map((rule) => rule(context)));
  const wouldPass = outcomeOf([...context.evidence.findings, ...rulings.findings]) === 'pass';
  return wouldPass ? combined([rulings, somethingPasses(context)]) : rulings;
}

function judgementOf(evidence: PreparedEvidence, policy: Policy, passesWith: Judgement['passesWith']): Judgement {
  const context = measureAndScan(evidence, policy);
  const { evals, scans, coverages } = context;
  const baseRun = baseRunOf(evidence);
  const rulings = rulingsOn(context);
  const earlier = runHistory(context);
  const { judged, judgedPools } = verdictsOn(context, rulings, earlier);
  const judgedCells = judged.flatMap(({ cells }) => cells);
  const byCell = new Map(judgedCells.map(({ cell, report }) => [cell, report]));
  const reportOfCell = ({ cell }: MeasuredCell) => byCell.get(cell);
  const coverageOf = coverageFinder(coverages);
  return {
    ...context,
    rulings,
    judged,
    judgedCells,
    judgedPools,
    outcome: outcomeOf([...evidence.findings, ...rulings.findings]),
    suites: scans.map((scan) => suiteReport(scan, coverageOf(scan.suite), reportOfCell)),
    regressions: scans.flatMap((scan) => regressionReports(scan, reportOfCell)),
    base: baseRun && baseReportOf(baseRun, evals),
    earlier,
    passesWith,
  };
}

/** A pure function of the evidence and the policy. */
export function judge(evidence: PreparedEvidence, policy: Policy): Report {
  const passesWith = (settings: Settings) =>
    reportOf(judgementOf(evidence, withInputs(policy, settings), () => false)).outcome === 'pass';
  return reportOf(judgementOf(evidence, policy, passesWith));
}

function reportOf(judgement: Judgement): Report {
  const { evidence, policy, judgedCells: cells, suites } = judgement;
  const all = FINDERS.flatMap((find) => find(judgement));
  const findings = withoutCovered(all);
  const gating = cells.filter(({ heldTo }) => heldTo).map(({ cell }) => cell);
  const outcome = outcomeOf(findings);
  const drops = judgement.scans.flatMap((scan) => scan.drops);
  const culprits = [
    ...drops.filter(({ rechecked }) => rechecked).flatMap(culpritsOfDrop),
    ...cells.flatMap((cell) =>
      cell.report.reasons
        .flatMap(({ found }) => (found.subject && found.cases) || [])
        .map((culprit) => ({ ...culprit, isFlaky: judgement.earlier.isFlaky(cell, culprit.head) })),
    ),
    ...drops.filter(({ rechecked }) => !rechecked).flatMap(culpritsOfDrop),
  ];
  return {
    outcome,
    blocking: outcome !== 'pass' && !policy.reportOnly,
    reportOnly: policy.reportOnly,
    badInput: false,
    acceptable: isAcceptable(all, gating),
    commit: evidence.run.commit,
    totals: totalsOf(cells.map(({ report }) => report)),
    findings,
    rulesInForce: rulesInForce(
      [...cells.filter(({ report }) => report.reasons.length > 0), ...cells].flatMap(({ heldTo }) => heldTo ?? []),
    ),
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
    pools: judgement.judgedPools.map(({ report }) => report),
    effects: judgement.earlier.effects,
    choices: choicesAmong(cells, suites),
    details: () => detailsOfRun(judgement, culprits),
  };
}
