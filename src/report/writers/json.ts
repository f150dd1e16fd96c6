// The public JSON: the fields that docs/json-report.md lists, under their public names. Figures are rounded here, once.

import { type Finding, inFull, ofSeverity } from '../../model/finding.js';
import type { Message } from '../../model/message.js';
import type { QuarantinedCase } from '../../model/prepared.js';
import type { Counts } from '../../model/run.js';
import { round3, tidy } from '../../stats/summary.js';
import type { CaseHistory, Change, History, Trend } from '../types/history.js';
import {
  type Answer,
  type BaseReport,
  type CellReport,
  type Comparison,
  cellsIn,
  type Lift,
  mainAgainst,
  mainLift,
  type Report,
} from '../types/report.js';
import type { Level, RateChange, RecheckReport, Regression, ScoreChange, SuiteReport } from '../types/suite.js';

type Json = Record<string, unknown>;

function picker(round: (value: number) => number) {
  return <Item>(item: Item, ...keys: (keyof Item & string)[]): Json =>
    Object.fromEntries(
      keys
        .filter((key) => item[key] !== undefined)
        .map((key) => [key, typeof item[key] === 'number' ? round(item[key]) : item[key]]),
    );
}

const pick = picker((value) => value);
/** Rates and p-values get 3 decimals. */
const rates = picker(round3);
/** Scores and costs have scales of their own, so they keep significant digits. */
const amounts = picker(tidy);

function mapFields<Value>(fields: Partial<Record<string, Value>>, write: (value: Value) => unknown): Json {
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, value && write(value)]));
}

function figure(value: unknown): unknown {
  if (typeof value === 'number') return tidy(value);
  if (Array.isArray(value)) return value.map(figure);
  return typeof value === 'object' && value ? mapFields({ ...value }, figure) : value;
}

const text = (message: Message) => pick(message, 'text');
const counts = (item: Counts) => pick(item, 'pass', 'fail', 'error', 'skipped');
const answer = (item: Answer) => ({
  by: item.by,
  score: item.score?.name,
  ...amounts(item, 'level', 'before', 'after', 'change', 'lo', 'hi', 'effect'),
});
const level = (item: Level & { name: string }) => amounts(item, 'name', 'mean', 'lo', 'hi');
const quarantined = (item: QuarantinedCase) => ({ ...pick(item, 'eval', 'case', 'until', 'reason'), ...counts(item) });

function findingJson(found: Finding): Json {
  return {
    ...pick(found, 'code', 'severity', 'subject', 'blocks'),
    place: found.section,
    ...text(inFull(found)),
    figures: figure(found.figures),
  };
}

/** A comparison of pass rates. Its sides go by the names that they have between arms. */
function comparedJson({ before, after, estimate, answer: decides }: Comparison): Json {
  const own = rates({ ...estimate, points: estimate.change }, 'points', 'lo', 'hi', 'effect');
  return { variant: after, control: before, ...own, answer: answer(decides) };
}

function rateChange(change: RateChange): Json {
  const { before: controlRate, after: rate } = change.estimate;
  return { cases: change.cases, rate: round3(rate), controlRate: round3(controlRate), ...comparedJson(change) };
}

function scoreChange(score: ScoreChange): Json {
  return {
    ...pick(score, 'name', 'better', 'tested'),
    mean: tidy(score.estimate.after),
    controlMean: tidy(score.estimate.before),
    ...amounts(score.estimate, 'change', 'lo', 'hi', 'effect'),
    answer: answer(score.answer),
  };
}

function suiteJson(suite: SuiteReport): Json {
  return {
    ...pick(suite, 'against', 'arm'),
    ...rateChange(suite),
    ...rates(suite, 'p', 'coverage', 'smallestDrop'),
    ...amounts(suite, 'limit'),
    scores: suite.scores.map(scoreChange),
    effort: mapFields(suite.effort, (change) => ({
      ...amounts(change, 'total', 'controlTotal'),
      ...rates(change, 'increase', 'ratio', 'lo', 'hi'),
    })),
    parts: suite.parts.map((part) => ({ ...pick(part, 'scope', 'name'), ...rateChange(part) })),
  };
}

function regressionJson(found: Regression): Json {
  return {
    ...pick(found, 'against', 'arm', 'scope', 'name', 'kind', 'measure', 'cases', 'blocking', 'traded', 'rechecked'),
    ...amounts(found, 'before', 'after', 'change', 'lo', 'hi', 'limit'),
    ...rates(found, 'p'),
    answer: answer(found.answer),
  };
}

function liftJson(lift: Lift): Json {
  return {
    ...pick(lift, 'vs', 'method', 'pairs', 'unpaired', 'discordant', 'p'),
    ...comparedJson(lift),
    ...pick(lift, 'minLift', 'missedMinLift', 'widenedHi', 'caveats', 'runsNeeded', 'runsLikely', 'casesNeeded'),
  };
}

function cellJson(cell: CellReport): Json {
  return {
    ...pick(cell, 'key', 'arm', 'harness', 'sandbox', 'role', 'gating', 'outcome', 'untested', 'flaky'),
    ...counts(cell),
    ...pick(cell, 'cases', 'rate', 'rule', 'firstFailure'),
    ...rates(cell, 'rateLo', 'rateHi'),
    ...(cell.consistency && rates(cell.consistency, 'k', 'passAtK', 'passAllK')),
    reasons: cell.reasons.map(({ kind, origin }) => ({ kind, origin: origin && text(origin) })),
    lift: cell.versus.control && liftJson(cell.versus.control),
    sinceBase: cell.versus.base && liftJson(cell.versus.base),
    effort: mapFields(cell.effort, (effort) =>
      pick(effort, 'median', 'q1', 'q3', 'controlMedian', 'pairs', 'p', 'verdict', 'separated'),
    ),
    checks: cell.checks.map((check) => ({
      ...pick(check, 'label', 'pass', 'counted', 'control', 'failure'),
      lift: check.lift && liftJson(check.lift),
    })),
    scores: cell.scores.map((score) => pick(score, 'name', 'mean', 'count')),
    byCase: cell.byCase.map((own) => ({
      ...pick(own, 'caseId', 'name', 'before', 'check', 'reason', 'record'),
      ...counts(own),
    })),
  };
}

function settledLifts(report: Report): Json[] {
  return [...report.pools, ...cellsIn(report)].flatMap((cell) => {
    const lift = mainLift(cell);
    if (!lift?.state) return [];
    const { change: points, level = 0.95 } = lift.answer;
    const names = { eval: cell.evalId ?? null, cell: cell.key, against: mainAgainst(cell), state: lift.state };
    const figures = rates({ ...lift.answer, points }, 'points', 'lo', 'hi');
    return { ...names, variant: lift.after, control: lift.before, ...figures, level };
  });
}

function recheckJson(recheck: RecheckReport, report: Report): Json {
  return {
    lifts: settledLifts(report),
    ...pick(recheck, 'status', 'attempts', 'baseCommit', 'reproduce'),
    ...amounts(recheck, 'cost'),
    cases: recheck.cases.map((found) =>
      pick(found, 'caseId', 'eval', 'case', 'cell', 'kind', 'measure', 'state', 'base', 'head'),
    ),
    groups: recheck.groups.map((group) =>
      amounts(group, 'scope', 'name', 'kind', 'measure', 'state', 'cases', 'before', 'after', 'base', 'head'),
    ),
  };
}

function baseJson(base: BaseReport): Json {
  return {
    ...pick(base, 'commit', 'matched'),
    ...pick(base, 'newEvals', 'newCells', 'newCases'),
    ...pick(base, 'removedEvals', 'removedCells', 'removedCases'),
    ...pick(base, 'editedCases', 'notComparable', 'changed', 'loosened', 'regressed', 'fixed'),
  };
}

function caseHistory(found: CaseHistory): Json {
  return pick(found, 'caseId', 'eval', 'case', 'cell', 'pass', 'counted', 'state', 'caseState', 'since', 'record');
}

function historyJson(history: History): Json {
  const { drift } = history;
  const change = (found: Change) => amounts(found, 'scope', 'name', 'measure', 'before', 'after', 'isWorse', 'run');
  return {
    runs: history.runs.map((run) => ({
      ...pick(run, 'name', 'pass', 'counted', 'partial'),
      ...rates(run, 'rate', 'lo', 'hi'),
      ...amounts(run, 'cost'),
      scores: run.scores.map(level),
    })),
    changes: history.changes.map(change),
    slides: history.slides.map(change),
    lines: history.lines.map((line) => ({ ...pick(line, 'scope', 'name', 'measure'), values: figure(line.values) })),
    broken: history.broken.map(caseHistory),
    fixed: history.fixed.map(caseHistory),
    flaky: history.flaky.map(caseHistory),
    drift: drift && { ...rateChange(drift), scores: drift.scores.map(scoreChange) },
    ...rates(history, 'dispersion'),
  };
}

export function trendJson(trend: Trend): Json {
  return {
    ...pick(trend, 'kind', 'version'),
    ...historyJson(trend),
    cases: trend.cases.map(caseHistory),
    quarantined: trend.quarantined.map(quarantined),
    replay: pick(trend.replay, 'comparisons', 'reds', 'errors'),
  };
}

export function reportJson(report: Report): Json {
  const { findings, overall, recheck, base, history } = report;
  return {
    kind: 'liftgate-report',
    version: 1,
    ...pick(report, 'outcome', 'blocking', 'reportOnly', 'badInput', 'acceptable', 'accepted'),
    ...pick(report, 'commit', 'totals', 'historyRuns'),
    findings: findings.map(findingJson),
    problems: ofSeverity(findings, 'problem').map(text),
    warnings: ofSeverity(findings, 'warning').map(text),
    notes: ofSeverity(findings, 'note').map(text),
    suites: report.suites.map(suiteJson),
    regressions: report.regressions.map(regressionJson),
    recheck: recheck && recheckJson(recheck, report),
    evalChanges: report.evalChanges?.map((change) => pick(change, 'what', 'before', 'after', 'cases')),
    overall: overall && {
      ...pick(overall, 'cases', 'pass', 'counted'),
      rate: overall.rate && rates(overall.rate, 'mean', 'lo', 'hi'),
      scores: overall.scores.map(level),
      effort: figure(overall.effort),
    },
    broke: report.broke.map((found) => ({
      ...pick(found, 'caseId', 'eval', 'case', 'cells', 'against', 'before', 'after', 'rechecked', 'check', 'reason'),
      means: figure(found.means),
    })),
    quarantined: report.quarantined.map(quarantined),
    evals: report.evals.map((evaluation) => ({
      ...pick(evaluation, 'id', 'title', 'family', 'outcome', 'questions'),
      cells: evaluation.cells.map(cellJson),
    })),
    pools: report.pools.map((pool) => ({
      ...pick(pool, 'arm', 'harness', 'role', 'gating'),
      ...counts(pool),
      evals: pool.pooled,
      lift: pool.versus.control && liftJson(pool.versus.control),
      sinceBase: pool.versus.base && liftJson(pool.versus.base),
    })),
    base: base && baseJson(base),
    history: history && historyJson(history),
    choices: report.choices?.map((choice) => ({
      ...rates(choice, 'name', 'rate'),
      ...amounts(choice, 'cost', 'time'),
      answer: choice.answer && answer(choice.answer),
      scores: choice.scores.map((score) => amounts(score, 'name', 'mean')),
    })),
    effects: report.effects.map((effect) => ({
      ...pick(effect, 'eval', 'factor', 'tier', 'cell', 'vs', 'strata'),
      ...rates(effect, 'points', 'lo', 'hi', 'passVerdict', 'effortVerdict'),
    })),
  };
}
