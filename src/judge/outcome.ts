import { ERROR_LIMITS, errorsIn, exceeds } from '../baseline/error-summary.js';
import { type Finding, finding, ofSeverity } from '../model/finding.js';
import type { FindingCode } from '../model/finding-codes.js';
import type { Message } from '../model/message.js';
import type { Cell, Outcome } from '../model/run.js';
import {
  type CellReport,
  type Lift,
  leadingLift,
  type Report,
  type Totals,
  type Verdict,
} from '../report/types/report.js';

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

/** A `fail` outranks an `error`. */
export function outcomeOf(findings: Finding[]): Verdict {
  const blocks = new Set(findings.map((found) => found.blocks));
  return blocks.has('fail') ? 'fail' : blocks.has('error') ? 'error' : 'pass';
}

const ACCEPTABLE_PROBLEMS: FindingCode[] = ['low-coverage', 'nothing-compared', 'base-fails-too'];

/** A maintainer can accept a drop that was chosen. Nobody chooses an outage. */
export function isAcceptable(findings: Finding[], gating: Cell[]): boolean {
  const blocking = findings.filter(({ blocks }) => blocks);
  return (
    blocking.length > 0 &&
    blocking.every(({ acceptable, code }) => acceptable || ACCEPTABLE_PROBLEMS.includes(code)) &&
    !exceeds(errorsIn(gating).erroredCases, ERROR_LIMITS.casesToAccept)
  );
}

/** Goes once the action reads `findings`. */
export function listed(findings: Finding[]): Pick<Report, 'findings' | 'problems'> {
  return { findings, problems: ofSeverity(findings, 'problem') };
}

/** The report of a run that could not be judged at all. It always blocks. */
export function refusal(problem: Message): Report {
  return {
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
  const undelivered = later.some(({ blocks }) => blocks) && {
    blocking: true,
    acceptable: false,
    accepted: undefined,
  };
  return { ...report, outcome: outcomeOf(findings), ...undelivered, ...listed(findings) };
}
