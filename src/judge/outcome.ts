import { ERROR_LIMITS, errorsIn, exceeds } from '../baseline/error-summary.js';
import { type Finding, finding } from '../model/finding.js';
import type { Message } from '../model/message.js';
import type { Cell, Outcome } from '../model/run.js';
import {
  type CellReport,
  type Effect,
  leadingLift,
  type Report,
  type Totals,
  type Verdict,
} from '../report/types/report.js';
import { NEGLIGIBLE } from '../stats/summary.js';

export function totalsOf(cells: CellReport[]): Totals {
  const gating = cells.filter((cell) => cell.gating);
  const ending = (outcome: Outcome) => gating.filter((cell) => cell.outcome === outcome).length;
  const answers = cells.flatMap((cell) => leadingLift(cell)?.answer ?? []);
  const called = (wanted: Effect) => answers.filter(({ effect }) => effect === wanted).length;
  const [helped, worse] = [called('helped'), called('made it worse')];
  const alike = answers.filter(({ effect, change }) => effect === null && Math.abs(change) < NEGLIGIBLE).length;
  return {
    gating: gating.length,
    passed: ending('pass'),
    untested: gating.filter(({ untested }) => untested).length,
    failed: ending('fail'),
    errored: ending('error'),
    skipped: ending('skipped'),
    helped,
    worse,
    unsure: answers.length - helped - worse - alike,
    alike,
  };
}

/** A `fail` outranks an `error`. */
export function outcomeOf(findings: Finding[]): Verdict {
  const blocks = new Set(findings.map((found) => found.blocks));
  return blocks.has('fail') ? 'fail' : blocks.has('error') ? 'error' : 'pass';
}

/** A maintainer can accept a drop that was chosen. Nobody chooses an outage. */
export function isAcceptable(findings: Finding[], gating: Cell[]): boolean {
  const blocking = findings.filter(({ blocks }) => blocks);
  return (
    blocking.length > 0 &&
    blocking.every(({ acceptable }) => acceptable) &&
    !exceeds(errorsIn(gating).erroredCases, ERROR_LIMITS.casesToAccept)
  );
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
    findings: [finding('problem', 'bad-input', problem)],
    policyFrom: [],
    historyRuns: 0,
    suites: [],
    regressions: [],
    broke: [],
    quarantined: [],
    evals: [],
    pools: [],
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
  return { ...report, outcome: outcomeOf(findings), ...undelivered, findings };
}
