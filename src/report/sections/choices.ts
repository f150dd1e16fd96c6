import { type Block, column, type Line, moreRow, table } from '../blocks.js';
import { decimalsFor, fixed, measure, passes, percent } from '../text/figures.js';
import type { Report } from '../types/report.js';
import type { Choice } from '../types/suite.js';
import { rateRow, scoreRow } from './change-rows.js';

const MOST_SCORES = 3;

/** What is left after an outage would look better than the run was. */
export function isOutage({ outcome, totals }: Report): boolean {
  return outcome === 'error' && totals.errored > 0;
}

/** Against a base run, with no control, the choice was made long ago, and the table belongs in a fold. */
export function isChoosing(report: Report): boolean {
  const { choices, suites, overall } = report;
  const offersChoice = overall !== undefined || suites.some(({ against }) => against === 'control');
  return choices !== undefined && offersChoice && !isOutage(report);
}

function effectOf({ isControl, answer, rate }: Choice): Line {
  if (!answer) return isControl ? ['control'] : [];
  const { word = '', change, range } = (rate === undefined ? scoreRow : rateRow)([], answer);
  const isClear = word === 'helped' || word === 'made it worse';
  return [isClear ? { strong: [word] } : word, { aside: range.length > 0 ? `${change} (${range.join('')})` : change }];
}

/** Three or more arms or models, a row each. */
export function choicesTable({ choices = [] }: Report, most: number): Block[] {
  const names = [...new Set(choices.flatMap(({ scores }) => scores.map(({ name }) => name)))].slice(0, MOST_SCORES);
  const meanOf = ({ scores }: Choice, wanted: string) => scores.find(({ name }) => name === wanted)?.mean;
  const shown = (value: number | undefined, show: (known: number) => string): Line =>
    value === undefined ? [] : [show(value)];
  const rows = choices
    .toSorted((a, b) => Number(b.isControl) - Number(a.isControl))
    .slice(0, most)
    .map((choice): Line[] => [
      [{ code: choice.name }],
      choice.rate === undefined ? [] : [percent(choice.rate), { aside: passes(choice) }],
      effectOf(choice),
      ...names.map((name) =>
        shown(meanOf(choice, name), (mean) =>
          fixed(mean, decimalsFor(...choices.map((each) => meanOf(each, name) ?? 0))),
        ),
      ),
      shown(choice.cost, (cost) => measure('cost', cost)),
      shown(choice.time, (time) => measure('time', time)),
    ]);
  return table(
    [
      column(''),
      column('pass rate', true),
      column('against the control'),
      ...names.map((name) => ({ title: [{ code: name }], right: true })),
      column('cost each', true),
      column('time each', true),
    ],
    [...rows, ...moreRow(choices.length, most)],
  );
}
