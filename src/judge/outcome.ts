import { type Finding, finding, ofSeverity, type Severity } from '../model/finding.js';
import type { Message } from '../model/message.js';
import { type CellReport, type Lift, leadingLift, type Report, type Totals, type Verdict } from '../model/report.js';
import type { Outcome } from '../model/run.js';

export function totalsOf(cells: CellReport[]): Totals {
  const gating = cells.filter((cell) => cell.gating);
  const ending = (outcome: Outcome) => gating.filter((cell) => cell.outcome === outcome).length;
  const lifts = cells.flatMap((cell) => leadingLift(cell) ?? []);
  const called = (effect: Lift['effect']) => lifts.filter((lift) => lift.effect === effect).length;
  return {
    gating: gating.length,
    passed: ending('pass'),
    untested: gating.filter(({ untested }) => untested).length,
    failed: ending('fail'),
    errored: ending('error'),
    skipped: ending('skipped'),
    helped: called('helped'),
    worse: called('made it worse'),
    unsure: called("can't tell yet"),
    alike: called(null),
  };
}

export function runOutcome({ failed, errored }: Totals, findings: Finding[]): Verdict {
  if (failed > 0) return 'fail';
  return errored > 0 || ofSeverity(findings, 'problem').length > 0 ? 'error' : 'pass';
}

/** The findings, and the lists that are drawn from them. */
export function listed(findings: Finding[]): Pick<Report, 'findings' | 'problems' | 'warnings' | 'notes'> {
  const messages = (severity: Severity) => ofSeverity(findings, severity).map(({ text, parts }) => ({ text, parts }));
  return { findings, problems: messages('problem'), warnings: messages('warning'), notes: messages('note') };
}

/** The report of a run that could not be judged at all. It always blocks. */
export function refusal(problem: Message): Report {
  return {
    kind: 'liftgate-report',
    version: 1,
    outcome: 'error',
    blocking: true,
    reportOnly: false,
    badInput: true,
    totals: totalsOf([]),
    ...listed([finding('problem', 'bad-input', problem)]),
    policyFrom: [],
    comparisons: 0,
    historyRuns: 0,
    suites: [],
    regressions: [],
    quarantined: [],
    evals: [],
    effects: [],
  };
}

/** A report with what came up after it was judged. A verdict that cannot be delivered blocks, whatever it was. */
export function amended(report: Report, later: Finding[]): Report {
  const findings = [...later, ...report.findings];
  const blocking = report.blocking || ofSeverity(later, 'problem').length > 0;
  return { ...report, outcome: runOutcome(report.totals, findings), blocking, ...listed(findings) };
}
