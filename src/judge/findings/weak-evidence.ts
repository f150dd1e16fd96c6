// Doubts about the results themselves, whatever the rules made of them.

import { countsOfRun } from '../../model/cells.js';
import { finding } from '../../model/finding.js';
import { SLACK } from '../../model/gate.js';
import { countOf, listOf, type Message, say, trusted } from '../../model/message.js';
import type { CaseTally, Cell, Run } from '../../model/run.js';
import { counted, totalOf } from '../../model/tally.js';
import { ALPHA } from '../../stats/distributions.js';
import { sum } from '../../stats/summary.js';
import { quoting } from '../../wording/subjects.js';
import { roundedRegression } from '../rounded.js';
import { describeDrop, regressionOf } from '../scan/drop.js';
import { scanSuite } from '../scan/scan.js';
import { suiteOf } from '../scan/suites.js';
import type { JudgedCell } from '../verdict.js';
import type { Finder } from './finder.js';

const TOO_MANY_LOST = 1 / 5;

function talliesOf(cells: Cell[]): CaseTally[] {
  return cells.flatMap(({ cases }) => [...cases.values()]);
}

/** Errors and unscored attempts are left out of the rates, and are rarely a fair sample of the rest. */
export const lostAttempts: Finder = ({ judgedCells: cells }) => {
  const gating = cells.filter(({ terms }) => terms);
  const total = totalOf(gating.map(({ counts }) => counts));
  const unscored = total.skipped > 0 ? sum(talliesOf(gating.map(({ cell }) => cell)), (tally) => tally.unscored) : 0;
  const [lost, ran] = [total.error + unscored, counted(total) + total.error + unscored];
  if (lost <= ran * TOO_MANY_LOST + SLACK || gating.some(({ report }) => report.outcome === 'error')) return [];
  const what = [total.error > 0 && 'errored', unscored > 0 && 'went unscored'].filter(Boolean).join(' or ');
  const brief = say`${lost} of ${countOf(ran, 'attempt')} ${trusted(what)}`;
  const first = quoting(say`First error:`, gating.find(({ cell }) => cell.error)?.cell.error);
  const next =
    total.error >= unscored
      ? say`Fix the cause; \`max-error-rate\` can block this.`
      : say`Check that every test has the \`scorer\`.`;
  return [
    finding('doubt', 'attempts-lost', say`${brief}, and the rates leave those out.${first} ${next}`, {
      brief,
      figures: { errored: total.error, unscored, ran },
    }),
  ];
};

export const mostlyReplays: Finder = ({ evidence: { run, base }, judgedCells: cells }) => {
  if (!cells.some(({ lift, sinceBase }) => lift?.estimate || sinceBase?.estimate)) return [];
  const sides: [Run, Message][] = [[run, say`this run`]];
  if (base && 'run' in base) sides.push([base.run, say`the base run`]);
  return sides
    .filter(([side]) => side.replays > 0 && side.replays > counted(countsOfRun(side)) / 2)
    .slice(0, 1)
    .map(([{ replays }, name]) => {
      const message = say`${replays} attempts of ${name} were replays from the eval tool's cache, so repeats are no new evidence. Turn the cache off, and run the evals again.`;
      return finding('doubt', 'mostly-replays', message, {
        brief: say`most of ${name} came from a cache`,
        figures: { replays },
      });
    });
};

export const loneControls: Finder = ({ judged: evals }) => {
  const names = evals.flatMap(({ evaluation, cells }) => {
    const used = new Set(cells.map(({ lift }) => lift?.other));
    const isLone = ({ cell, counts }: JudgedCell) =>
      counted(counts) > 0 && (evaluation.loneControl || (cell.role === 'control' && !used.has(cell)));
    return cells.filter(isLone).map(({ name }) => name);
  });
  const message = say`Only the control ran in ${listOf(names, 3)}, so no variant was tested there. Check that the other arm ran.`;
  return names.length > 0
    ? [finding('doubt', 'control-without-variant', message, { brief: say`a control has no variant` })]
    : [];
};

/** A variant can seem to help only because its control fell. */
export const fallenControls: Finder = ({ judgedCells: cells, policy }) => {
  const controls = cells.filter(({ cell, terms }) => cell.role === 'control' && !terms);
  return suiteOf({ against: 'base' }, controls)
    .flatMap((suite) => scanSuite(suite, policy, ALPHA).drops)
    .slice(0, 1)
    .map((drop) => {
      const message = say`The control itself got worse: ${describeDrop(drop).brief} since the base run. That makes the variant look better than it is, so find out why.`;
      return finding('doubt', 'control-regressed', message, {
        brief: say`the control got worse`,
        figures: roundedRegression(regressionOf(drop)),
      });
    });
};
