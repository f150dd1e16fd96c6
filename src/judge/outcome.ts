import { type Finding, finding, ofSeverity } from '../model/finding.js';
import type { FindingCode } from '../model/finding-codes.js';
import type { Message } from '../model/message.js';
import type { Outcome } from '../model/run.js';
import { onlyErrored, ran } from '../model/tally.js';
import {
  type CellReport,
  type Lift,
  leadingLift,
  type Report,
  type Totals,
  type Verdict,
} from '../report/types/report.js';
import type { Breach } from './rule.js';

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
  if (failed > 0 || findings.some(({ code }) => code === 'evals-changed')) return 'fail';
  return errored > 0 || ofSeverity(findings, 'problem').length > 0 ? 'error' : 'pass';
}

/** Doubts that `warnings` has always listed. */
const ALSO_WARNINGS: FindingCode[] = ['no-base', 'other-commit', 'base-is-this-run'];
const ACCEPTABLE_PROBLEMS: FindingCode[] = ['low-coverage', 'nothing-compared', 'base-fails-too'];

/** Over a fifth of the gating cases only errored. */
function isOutage(cells: CellReport[]): boolean {
  const cases = cells.flatMap(({ gating, byCase }) => (gating ? byCase : [])).filter((counts) => ran(counts) > 0);
  return 5 * cases.filter(onlyErrored).length > cases.length;
}

/** A chosen drop breaks a rule or lowers coverage. An outage, or a run that cannot be judged, is nobody's choice. */
export function isAcceptable(outcome: Verdict, cells: CellReport[], breaches: Breach[], findings: Finding[]): boolean {
  return (
    outcome !== 'pass' &&
    !isOutage(cells) &&
    breaches.every((breach) => breach.outcome === 'fail' || breach.reason.kind === 'error-rate') &&
    ofSeverity(findings, 'problem').every(({ code }) => ACCEPTABLE_PROBLEMS.includes(code))
  );
}

/** The findings, and the lists that are drawn from them. */
export function listed(findings: Finding[]): Pick<Report, 'findings' | 'problems' | 'warnings' | 'notes'> {
  const messages = (some: Finding[]) => some.map(({ text, parts }) => ({ text, parts }));
  const warnings = findings.filter(
    ({ severity, code }) => severity === 'warning' || (severity === 'doubt' && ALSO_WARNINGS.includes(code)),
  );
  return {
    findings,
    problems: messages(ofSeverity(findings, 'problem')),
    warnings: messages(warnings),
    notes: messages(ofSeverity(findings, 'note')),
  };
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
    acceptable: false,
    totals: totalsOf([]),
    ...listed([finding('problem', 'bad-input', problem)]),
    policyFrom: [],
    comparisons: 0,
    historyRuns: 0,
    suites: [],
    regressions: [],
    broke: [],
    quarantined: [],
    evals: [],
    effects: [],
  };
}

/** A report with what came up after it was judged. A verdict that cannot be delivered blocks, whatever it was. */
export function amended(report: Report, later: Finding[]): Report {
  const findings = [...later, ...report.findings];
  const undelivered = ofSeverity(later, 'problem').length > 0 && {
    blocking: true,
    acceptable: false,
    accepted: undefined,
  };
  return { ...report, outcome: runOutcome(report.totals, findings), ...undelivered, ...listed(findings) };
}
