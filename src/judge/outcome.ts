import { ERROR_LIMITS, errorsIn, exceeds } from '../baseline/losses.js';
import { entryOf } from '../model/collections.js';
import { type Culprit, type Finding, finding, ofSeverity, type Severity } from '../model/finding.js';
import type { Message } from '../model/message.js';
import type { Cell, Outcome } from '../model/run.js';
import {
  type CellReport,
  type Effect,
  mainLift,
  type Report,
  type Totals,
  type Verdict,
} from '../report/types/report.js';
import { NEGLIGIBLE } from '../stats/summary.js';

export function totalsOf(cells: CellReport[]): Totals {
  const gating = cells.filter((cell) => cell.gating);
  const ending = (outcome: Outcome) => gating.filter((cell) => cell.outcome === outcome).length;
  const answers = cells.flatMap((cell) => mainLift(cell)?.answer ?? []);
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
    rulesInForce: [],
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
  const undelivered = { blocking: true, acceptable: false, accepted: undefined };
  return { ...report, outcome: outcomeOf(findings), ...(later.some(({ blocks }) => blocks) && undelivered), findings };
}

// The last pass over a run's findings, so that no finder needs to know what another said.

/** Strongest first. Any other severity is weaker than these. */
const STRENGTH: Severity[] = ['problem', 'breach', 'doubt', 'warning', 'caution', 'advice'];

const caseKey = ({ cell, head }: Culprit) => `${cell.identity}\0${head.case.id}`;

/** A finding about a check or a score is covered only by one about that same measure. */
function covers(stronger: Culprit, weaker: Culprit): boolean {
  const measure = weaker.check ?? weaker.score;
  return measure === undefined || measure === (stronger.check ?? stronger.score);
}

/** An `error` in a cell adds nothing once that cell has failed. */
function withoutOutranked(findings: Finding[]): Finding[] {
  const failed = new Set(
    findings.flatMap(({ blocks, cells = [] }) => (blocks === 'fail' ? cells.map(({ cell }) => cell) : [])),
  );
  return findings.filter(({ blocks, cells }) => blocks !== 'error' || !cells?.every(({ cell }) => failed.has(cell)));
}

/** Drops or narrows each finding whose cases a stronger one is about. Of two that are as strong, the earlier wins. */
export function withoutCovered(all: Finding[]): Finding[] {
  const findings = withoutOutranked(all);
  const told = new Map<string, Culprit[]>();
  const narrowed = new Map<Finding, Finding[]>();
  for (const found of STRENGTH.flatMap((severity) => ofSeverity(findings, severity))) {
    const { cases = [], narrowedTo } = found;
    const rest = cases.filter((culprit) => !told.get(caseKey(culprit))?.some((other) => covers(other, culprit)));
    if (narrowedTo && rest.length < cases.length) narrowed.set(found, rest.length > 0 ? [narrowedTo(rest)] : []);
    for (const culprit of rest) entryOf(told, caseKey(culprit), (): Culprit[] => []).push(culprit);
  }
  return findings.flatMap((found) => narrowed.get(found) ?? [found]);
}
