// Three or more arms or models, side by side.

import { effortValues, valuesIn } from '../compare/estimate.js';
import { identityOf, talliesOf } from '../model/cells.js';
import { groupsOf } from '../model/collections.js';
import { unmarked } from '../model/message.js';
import { fold } from '../model/names.js';
import type { Metric } from '../model/run.js';
import { cellNamer } from '../report/text/subjects.js';
import type { Answer } from '../report/types/report.js';
import type { Choice, SuiteReport } from '../report/types/suite.js';
import { totalsOver } from '../scan/overall.js';
import { mean } from '../stats/summary.js';
import type { JudgedCell } from './verdict.js';

const FEWEST = 3;

/** The answer of the arm's suite, on this model. */
function answerFor(cells: JudgedCell[], suiteOfArm: Map<string, SuiteReport>): Answer | undefined {
  const [first] = cells.filter(({ versus }) => versus.control);
  const suite = first && suiteOfArm.get(fold(first.cell.arm));
  if (!first || !suite) return first?.report.versus.control?.answer;
  const ofModel = suite.parts.find(({ scope, name }) => scope === 'harness' && name === first.cell.harness);
  if (suite.passRateTested) return (ofModel ?? suite).answer;
  const isWhole = suite.cells === cells.filter(({ versus }) => versus.control?.estimate).length;
  return isWhole ? suite.scores.find(({ name }) => name === first.cell.decidedBy?.score)?.answer : undefined;
}

function perAttempt(cells: JudgedCell[], metric: Metric): number | undefined {
  const values = valuesIn(talliesOf(cells.map(({ cell }) => cell)), effortValues(metric)).flat();
  return values.length > 0 ? mean(values) : undefined;
}

export function choicesAmong(all: JudgedCell[], suites: SuiteReport[]): Choice[] | undefined {
  const count = (part: 'arm' | 'harness') => new Set(all.map(({ cell }) => fold(cell[part]))).size;
  const groups = groupsOf(all, ({ cell }) => identityOf(cell));
  // Models that each ran evals of their own are no alternatives.
  const haveMet = groupsOf(all, ({ subject }) => subject.eval).some(({ length }) => length >= FEWEST);
  if (Math.max(count('arm'), count('harness')) < FEWEST || !haveMet) return undefined;
  const nameOf = cellNamer({ title: '', cells: groups.map(([{ cell }]) => cell) }).full;
  const suiteOfArm = new Map(suites.flatMap((suite) => (suite.arm === undefined ? [] : [[fold(suite.arm), suite]])));
  const ratesTested = suites.every(({ passRateTested }) => passRateTested);
  return groups.map((cells) => {
    const [{ cell }] = cells;
    const { rate, pass = 0, counted = 0, scores = [] } = totalsOver(cells) ?? {};
    const isRated = rate !== undefined && ratesTested;
    return {
      name: unmarked(nameOf(cell)),
      pass,
      counted,
      rate: isRated ? rate.mean : undefined,
      answer: answerFor(cells, suiteOfArm),
      scores: scores
        .filter(({ average }) => !average || !isRated)
        .sort((a, b) => Number(b.name === cell.decidedBy?.score) - Number(a.name === cell.decidedBy?.score))
        .map(({ name, mean: level }) => ({ name, mean: level })),
      cost: perAttempt(cells, 'cost'),
      time: perAttempt(cells, 'time'),
    };
  });
}
