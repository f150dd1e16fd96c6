// Which of a suite's measures are tested, and as what.

import { passingValue } from '../compare/checks.js';
import type { MeasuredCell } from '../compare/measured-cell.js';
import { checkRate } from '../compare/measures.js';
import { scoreSettings } from '../config/policy.js';
import { scoreWithoutThreshold } from '../model/cells.js';
import { entryOf } from '../model/collections.js';
import type { Cell, ScoreKind } from '../model/run.js';
import { hasMeasure, measureNames } from '../model/tally.js';
import { type MeasureTest, PASS_RATE, rateTest, scoreTest } from './measure-test.js';
import type { Suite, SuiteCase } from './suites.js';

export interface ScoreMeasure extends Pick<MeasureTest, 'name' | 'ordinal'> {
  kind: ScoreKind;
  cases: SuiteCase[];
  /** False for one that is only shown. */
  tested: boolean;
  tolerance: number;
}

/** A measure that is tested, and the cases that have it on both sides. */
export interface TestedMeasure {
  test: MeasureTest;
  cases: SuiteCase[];
}

export interface Measures {
  /** The cases whose pass rate is tested. */
  rated: SuiteCase[];
  checks: TestedMeasure[];
  scores: ScoreMeasure[];
}

interface Holders {
  name: string;
  cases: SuiteCase[];
  cells: Set<MeasuredCell>;
  /** The cases that have it as a score on both sides. */
  scored: SuiteCase[];
}

/** Who has each check or score, on both sides. Evals that differ in a score's settings hold two measures of one name. */
function holdersOf(cases: SuiteCase[]): Holders[] {
  const keys = new Map<MeasuredCell, Map<string, string>>();
  const keyOf = (cell: MeasuredCell, name: string) =>
    entryOf(
      entryOf(keys, cell, () => new Map<string, string>()),
      name,
      () => {
        const { reportOnly = false, tolerance = 0 } = scoreSettings(cell.layers, name);
        return `${cell.cell.scores.get(name)?.better === 'lower'} ${reportOnly} ${tolerance} ${name}`;
      },
    );
  const byKey = new Map<string, Holders>();
  for (const member of cases) {
    const { head, base, cell } = member;
    for (const name of measureNames(head).filter((each) => hasMeasure(base, each))) {
      const holders = entryOf(
        byKey,
        keyOf(cell, name),
        (): Holders => ({ name, cases: [], cells: new Set(), scored: [] }),
      );
      if (head.scores?.has(name) && base.scores?.has(name)) holders.scored.push(member);
      holders.cases.push(member);
      holders.cells.add(cell);
    }
  }
  return [...byKey.values()];
}

export function measuresOf({ cases, partlyScored, cells, comparison }: Suite): Measures {
  const unthresholded = new Map(cells.map((cell) => [cell, scoreWithoutThreshold(cell.cell, cell[comparison]?.other)]));
  const hasParts = ({ checks, scores }: Cell) => checks.size > 0 || scores.size > 1;
  const measures: Measures = {
    rated: cases.filter(({ cell }) => unthresholded.get(cell) === undefined),
    checks: [],
    scores: [],
  };
  const timesSeen = new Map<string, number>();
  for (const { name, cases: own, cells: holding, scored } of holdersOf([...cases, ...partlyScored])) {
    const ordinal = timesSeen.get(name) ?? 0;
    timesSeen.set(name, ordinal + 1);
    const holders = [...holding];
    const kinds = holders.flatMap((cell) =>
      [cell.cell, cell[comparison]?.other].flatMap((side) => side?.scores.get(name) ?? []),
    );
    const [kind = {}] = kinds;
    const { reportOnly = false, tolerance = 0 } = scoreSettings(holders[0]?.layers ?? [], name);
    const decides = holders.some((cell) => unthresholded.get(cell) === name);
    const isBesideParts = kind.average && holders.some(({ cell }) => hasParts(cell));
    const tested = !reportOnly && !isBesideParts && (decides || !kind.aside);
    if (kinds.some(({ graded }) => graded)) {
      if (scored.length > 0) measures.scores.push({ name, ordinal, kind, cases: scored, tested, tolerance });
    } else if (tested && holders.some(({ cell }) => cell.decidedBy?.score !== name)) {
      measures.checks.push({ test: rateTest('check', name, checkRate(name, passingValue(kind)), ordinal), cases: own });
    }
  }
  return measures;
}

/** The pass rate, then the checks, then the scores. */
export function testedAmong({ rated, checks, scores }: Measures): TestedMeasure[] {
  const tested = scores
    .filter((score) => score.tested)
    .map((score) => ({ test: scoreTest(score), cases: score.cases }));
  return [{ test: PASS_RATE, cases: rated }, ...checks, ...tested];
}
