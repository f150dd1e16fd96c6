import type { MeasuredCell } from '../compare/measured-cell.js';
import type { RunHistory } from '../history/run-history.js';
import { recheckReport } from '../recheck/results/report.js';
import type { RecheckReport } from '../report/types/recheck.js';
import type { BaseReport, Totals, Verdict } from '../report/types/report.js';
import type { Regression, SuiteReport } from '../report/types/suite.js';
import { baseReportOf } from './base-report.js';
import { coverageFinder } from './coverage.js';
import { outcomeOf, totalsOf } from './outcome.js';
import type { RuleContext, Ruling } from './rule.js';
import { regressionReports, suiteReport } from './suite-report.js';
import type { JudgedCell, JudgedEval } from './verdict.js';

/** A run with its verdicts and figures: all that the report holds but its findings. */
export interface Judgement extends RuleContext {
  rulings: Required<Ruling>;
  judged: JudgedEval[];
  judgedCells: JudgedCell[];
  totals: Totals;
  outcome: Verdict;
  suites: SuiteReport[];
  regressions: Regression[];
  recheck?: RecheckReport;
  base?: BaseReport;
  earlier: RunHistory;
}

export function judgementOf(
  context: RuleContext,
  rulings: Required<Ruling>,
  judged: JudgedEval[],
  earlier: RunHistory,
): Judgement {
  const { evidence, evals, scans, coverages } = context;
  const { base } = evidence;
  const judgedCells = judged.flatMap(({ cells }) => cells);
  const reports = judgedCells.map(({ report }) => report);
  const totals = totalsOf(reports);
  const byCell = new Map(judgedCells.map(({ cell, report }) => [cell, report]));
  const reportOf = ({ cell }: MeasuredCell) => byCell.get(cell);
  const coverageOf = coverageFinder(coverages);
  return {
    ...context,
    rulings,
    judged,
    judgedCells,
    totals,
    outcome: outcomeOf([...evidence.findings, ...rulings.findings]),
    suites: scans.map((scan) => suiteReport(scan, coverageOf(scan.suite), reportOf)),
    regressions: scans.flatMap((scan) => regressionReports(scan, reportOf)),
    recheck: evidence.recheck && recheckReport(evidence.recheck, context.rechecked),
    base: base && 'run' in base ? baseReportOf(base, evals) : undefined,
    earlier,
  };
}
