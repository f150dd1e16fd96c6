// A cell, or a pool of cells, as a row of figures.

import { countOf, grouped } from '../../model/message.js';
import type { Against, Counts } from '../../model/run.js';
import { type Passes, passesOf } from '../../model/tally.js';
import { type Column, column, type Line, type Mark, separated } from '../blocks.js';
import { decimalsFor, EFFORT_NAMES, fixed, measure, passes, percent } from '../text/figures.js';
import { type CellFigures, FEWEST_ATTEMPTS, FEWEST_CASES, type Lift, type Reason } from '../types/report.js';
import { answerRow, effectLine, effortsIn, type Row } from './rows.js';

export interface CellLayout {
  /** Absent where the run has nothing to compare with. */
  against?: Against;
  /** Each arm has a row of its own, the control too. Otherwise a row holds both sides. */
  rowPerArm: boolean;
  /** Which parts of a cell's name the table's titles do not give. */
  namesEval: boolean;
  namesArm: boolean;
  /** Of the intervals, where all the lifts share one that is not 95%. */
  level?: number;
}

const MOST_SCORE_COLUMNS = 3;

/** The findings that block a cell in this comparison. Those that read no comparison belong to its main one. */
export function reasonsIn(cell: CellFigures, against: Against | undefined): Reason[] {
  return cell.reasons.filter((reason) =>
    reason.against && cell.versus[reason.against] ? reason.against === against : isMainTable(cell, against),
  );
}

/** Whether this is the first table that shows the cell. */
function isMainTable(cell: CellFigures, against: Against | undefined): boolean {
  return against !== 'base' || !cell.versus.control;
}

/** Partial credit and cases of uneven size both make a rate differ from the plain share of passes. */
function countLine(counts: Passes, rate: number | null, more: string[] = []): Line {
  const differs = rate !== null && Math.abs(rate - counts.pass / counts.counted) >= 0.005;
  const aside = [...(differs ? [`mean ${percent(rate)}`] : []), ...more].join(', ');
  if (counts.counted === 0) return [aside || 'no attempts'];
  return aside ? [passes(counts), { aside }] : [passes(counts)];
}

export function lostAttempts({ error, skipped }: Counts): string[] {
  return [
    ...(error > 0 ? [countOf(error, 'error').text] : []),
    ...(skipped > 0 ? [`${grouped(skipped)} skipped`] : []),
  ];
}

export function liftEffect({ answer, method }: Lift): Line {
  if (answer.by === 'scan') return effectLine(answer);
  if (method === 'newcombe-wilson') return effectLine(answer, `needs ${FEWEST_ATTEMPTS} runs of each`);
  return effectLine(answer, `needs ${FEWEST_CASES} cases${method === 'newcombe-paired' ? ' that differ' : ''}`);
}

function noteOf(cell: CellFigures, lift: Lift | undefined, against: Against | undefined): Line {
  const reasons = reasonsIn(cell, against);
  // A cell can fail with a regression of its whole suite, and yet be too small for a word of its own.
  const isPart =
    reasons.length > 0 && reasons.every(({ kind }) => kind === 'regression') && lift?.answer.effect !== 'made it worse';
  const words = [
    cell.role === 'control' ? ['control'] : [],
    cell.role === 'variant' && !lift ? ['no lift'] : [],
    isPart ? ['part of a regression'] : lift ? liftEffect(lift) : [],
    cell.role !== 'control' && !cell.gating && !cell.pooled ? ['reports only'] : [],
    cell.flakyCases ? ['flaky'] : [],
  ];
  return separated(words, ', ');
}

function nameOf({ names, pooled, role, versus }: CellFigures, layout: CellLayout): Line {
  const first = pooled ? [{ strong: [`All ${grouped(pooled)} evals`] }] : layout.namesEval ? names.eval.parts : [];
  const own = layout.namesArm || !(role === 'variant' && versus.control) ? names.inEval : names.harness;
  const score = (versus.control ?? versus.base)?.answer.score?.name;
  const name = separated([first, own.parts], ' · ');
  if (score === undefined) return name.length > 0 ? name : ['Pass rate'];
  return separated([name, [{ code: score }]], ' · ');
}

function markOf(cell: CellFigures, against: Against | undefined): Mark | undefined {
  if (reasonsIn(cell, against).length > 0) return cell.outcome;
  if (!cell.gating || cell.reasons.length > 0 || !isMainTable(cell, against)) return undefined;
  return cell.untested ? 'info' : cell.outcome;
}

/** What a team that is choosing among arms or models weighs beside the pass rate. */
function choiceColumns({ scores, effort }: CellFigures, scoreNames: string[]): Row['more'] {
  const means = scoreNames
    .slice(0, MOST_SCORE_COLUMNS)
    .flatMap((wanted) => scores.filter(({ name }) => name === wanted));
  return [
    ...means.map(({ name, mean }): [Column, Line] => [
      { title: [{ code: name }], right: true },
      [fixed(mean, decimalsFor(mean))],
    ]),
    ...effortsIn({ cost: effort.cost, time: effort.time })
      .reverse()
      .map(([metric, { median }]): [Column, Line] => [
        column(`${EFFORT_NAMES[metric]} each`, true),
        [measure(metric, median)],
      ]),
  ];
}

/** `choiceScores` is given where the table sets three or more arms or models side by side. */
export function cellRow(cell: CellFigures, layout: CellLayout, choiceScores?: string[]): Row {
  const { against, rowPerArm } = layout;
  const lift = against && cell.versus[against];
  const figures: Row = lift ? answerRow(nameOf(cell, layout), lift.answer) : { name: nameOf(cell, layout) };
  const counts: Pick<Row, 'before' | 'after'> = cell.pooled
    ? { after: [percent(lift?.answer.after ?? cell.rate ?? 0)] }
    : {
        before: lift && countLine(lift.before, lift.estimate.before),
        after:
          lift && cell.hasAddedAttempts
            ? countLine(lift.after, lift.estimate.after, lostAttempts(cell))
            : countLine(passesOf(cell), cell.rate, lostAttempts(cell)),
      };
  return {
    ...figures,
    ...(!lift?.answer.score && counts),
    ...(lift?.answer.level &&
      !layout.level && { change: [...(figures.change ?? []), { aside: `at ${percent(lift.answer.level)}` }] }),
    ...(rowPerArm && { before: undefined }),
    mark: markOf(cell, against),
    note: noteOf(cell, lift, against),
    more: choiceScores && choiceColumns(cell, choiceScores),
  };
}
