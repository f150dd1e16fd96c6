import type { MeasuredCell } from '../compare/measured-cell.js';
import type { Policy } from '../config/policy.js';
import { type RunHistory, runHistory } from '../history/run-history.js';
import type { Finding } from '../model/finding.js';
import type { PreparedEvidence } from '../model/prepared.js';
import type { BaseReport, CellFigures, Report, Verdict } from '../report/types/report.js';
import type { Regression, SuiteReport } from '../report/types/suite.js';
import { regressionReports, suiteReport } from '../scan/suite-report.js';
import { baseReportOf } from './base-report.js';
import { measureAndScan } from './context.js';
import { coverageFinder } from './coverage.js';
import { FINDERS } from './findings/index.js';
import { outcomeOf } from './outcome.js';
import { reportOf } from './report.js';
import { combined, type RuleContext, type Ruling } from './rule.js';
import { RULES } from './rules/index.js';
import { type JudgedCell, type JudgedEval, verdictsOn } from './verdict.js';

/** A run with its verdicts and figures: all that the report holds but its findings. */
export interface Judgement extends RuleContext {
  rulings: Required<Ruling>;
  judged: JudgedEval[];
  judgedCells: JudgedCell[];
  judgedPools: CellFigures[];
  /** By the rules alone. */
  outcome: Verdict;
  suites: SuiteReport[];
  regressions: Regression[];
  base?: BaseReport;
  earlier: RunHistory;
}

/** Says something of a run whose cells have been judged. */
export type Finder = (judgement: Judgement) => Finding[];

function judgementOf(context: RuleContext): Judgement {
  const { evidence, evals, scans, coverages } = context;
  const rulings = combined(RULES.map((rule) => rule(context)));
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
    base: evidence.base && 'run' in evidence.base ? baseReportOf(evidence.base, evals) : undefined,
    earlier,
  };
}

/** A pure function of the evidence and the policy. */
export function judge(evidence: PreparedEvidence, policy: Policy): Report {
  const judgement = judgementOf(measureAndScan(evidence, policy));
  return reportOf(
    judgement,
    FINDERS.flatMap((find) => find(judgement)),
  );
}
