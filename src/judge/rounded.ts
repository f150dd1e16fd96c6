// The JSON form of a report or a trend. Every other output rounds the exact figures itself, so none is rounded twice.

import type { Answer, CellReport, Lift, Report } from '../report/types/report.js';
import type { EffortChange, Level, RateChange, Regression, SuiteReport } from '../report/types/suite.js';
import type { CaseHistory, History } from '../report/types/trend.js';
import { round3, tidy } from '../stats/summary.js';

function rounder(round: (value: number) => number) {
  return <Item extends object>(item: Item, ...keys: (keyof Item)[]): Item => {
    const numbers = keys.flatMap((key) => (typeof item[key] === 'number' ? [[key, round(item[key])]] : []));
    return { ...item, ...Object.fromEntries(numbers) };
  };
}

/** For rates, and for what has a scale of its own. */
const [inDecimals, inDigits] = [rounder(round3), rounder(tidy)];

function withAnswer<Item extends { answer: Answer }>(item: Item): Item {
  return { ...item, answer: inDigits(item.answer, 'before', 'after', 'change', 'lo', 'hi') };
}

const rateChange = <Change extends RateChange>(change: Change) =>
  withAnswer(inDecimals(change, 'rate', 'controlRate', 'points', 'lo', 'hi'));
const level = <Item extends Level>(item: Item) => inDigits(item, 'mean', 'lo', 'hi');
const lift = (item: Lift | undefined) => item && withAnswer(item);

export function roundedEffort(change: EffortChange): EffortChange {
  return inDigits(inDecimals(change, 'increase', 'ratio', 'lo', 'hi'), 'total', 'controlTotal');
}

export function roundedRegression<Found extends Omit<Regression, 'answer'>>(found: Found): Found {
  return inDigits(inDecimals(found, 'p'), 'before', 'after', 'change', 'lo', 'hi', 'limit');
}

function totals<Totals extends RateChange & Pick<SuiteReport, 'scores' | 'effort'>>(all: Totals): Totals {
  return {
    ...rateChange(all),
    scores: all.scores.map((score) =>
      withAnswer(inDigits(score, 'mean', 'controlMean', 'change', 'lo', 'hi', 'smallestDrop')),
    ),
    effort: Object.fromEntries(Object.entries(all.effort).map(([metric, change]) => [metric, roundedEffort(change)])),
  };
}

function cell(report: CellReport): CellReport {
  return {
    ...inDecimals(report, 'rateLo', 'rateHi'),
    lift: lift(report.lift),
    sinceBase: lift(report.sinceBase),
    checks: report.checks.map((check) => ({ ...check, lift: lift(check.lift) })),
  };
}

const tidied = (values: (number | null)[]) => values.map((value) => value && tidy(value));

export function roundedHistory<Runs extends History & { cases?: CaseHistory[] }>(history: Runs): Runs {
  const byRun = <Found extends CaseHistory>(found: Found) => ({
    ...found,
    runs: found.runs.map((rate) => rate && round3(rate)),
    score: found.score && { ...inDigits(found.score, 'before', 'mean'), runs: tidied(found.score.runs) },
  });
  return {
    ...history,
    runs: history.runs.map((run) => ({
      ...inDigits(inDecimals(run, 'rate', 'lo', 'hi'), 'cost'),
      scores: run.scores.map(level),
    })),
    drift: history.drift && totals(history.drift),
    cases: history.cases?.map(byRun),
    flaky: history.flaky.map(byRun),
    broken: history.broken.map(byRun),
    fixed: history.fixed.map(byRun),
    changes: history.changes.map((change) => inDigits(change, 'before', 'after')),
    slides: history.slides.map((change) => inDigits(change, 'before', 'after')),
    lines: history.lines.map((line) => ({ ...line, values: tidied(line.values) })),
    dispersion: history.dispersion && round3(history.dispersion),
  };
}

export function roundedReport(report: Report): Report {
  const { history, overall, recheck } = report;
  return {
    ...report,
    details: undefined,
    choices: report.choices?.map((choice) => ({
      ...inDigits(inDecimals(choice, 'rate'), 'cost', 'time'),
      answer: choice.answer && withAnswer({ answer: choice.answer }).answer,
      scores: choice.scores.map((score) => inDigits(score, 'mean')),
    })),
    history: history && roundedHistory(history),
    suites: report.suites.map((suite) => ({
      ...inDigits(inDecimals(totals(suite), 'p', 'coverage', 'smallestDrop'), 'limit'),
      parts: suite.parts.map(rateChange),
    })),
    overall: overall && {
      ...overall,
      rate: overall.rate && inDecimals(overall.rate, 'mean', 'lo', 'hi'),
      scores: overall.scores.map(level),
      effort: inDigits(overall.effort, 'tools', 'time', 'tokens', 'cost'),
    },
    regressions: report.regressions.map((found) => withAnswer(roundedRegression(found))),
    recheck: recheck && {
      ...inDigits(recheck, 'cost'),
      cases: recheck.cases.map((found) => inDigits(found, 'evidence')),
      groups: recheck.groups.map((group) => inDigits(group, 'before', 'after')),
    },
    broke: report.broke.map((found) => ({ ...found, means: found.means && inDigits(found.means, 'before', 'after') })),
    evals: report.evals.map((evaluation) => ({ ...evaluation, cells: evaluation.cells.map(cell) })),
    effects: report.effects.map((effect) => inDecimals(effect, 'points', 'lo', 'hi')),
  };
}
