// A new case has no base to fall from, and one that passes nothing can never get worse.

import { cellsOf, scoreWithoutThreshold, talliesOf } from '../../model/cells.js';
import { groupBy } from '../../model/collections.js';
import { aboutCases, finding } from '../../model/finding.js';
import { countOf, say } from '../../model/message.js';
import { baseRunOf } from '../../model/run.js';
import { earnedNothing, ran } from '../../model/tally.js';
import { distinctCases } from '../../scan/suites.js';
import { namesOfCases } from '../coverage.js';
import type { Finder } from '../judge.js';

/** A case is new only if no model had it on the base, and is named only if it passes on none. */
export const failingNewCases: Finder = ({ evidence, judgedCells }) => {
  const base = baseRunOf(evidence);
  const added = judgedCells
    // The doubt about an untested cell already names an eval that is one case.
    .filter(
      ({ heldTo, cell, family, report }) => heldTo && !scoreWithoutThreshold(cell) && (family || !report.untested),
    )
    .flatMap((cell) => cell.account.base.flatMap(({ fate, head }) => (fate === 'new' && head ? { cell, head } : [])));
  if (added.length === 0 || !base) return [];
  const known = new Set(talliesOf(cellsOf(base.run)).map((tally) => tally.case.id));
  const failing = [...groupBy(added, ({ head }) => head.case.id)]
    .flatMap(([id, same]) => (!known.has(id) && same.every(({ head }) => earnedNothing(head)) ? same : []))
    .filter(({ cell, head }) => ran(head) > 0 && cell.report.outcome === 'pass');
  return aboutCases(failing, (cases) => {
    const count = distinctCases(cases);
    const brief = say`${countOf(count, 'new case passes', 'new cases pass')} nothing`;
    const message = say`${brief}: ${namesOfCases(cases.map(({ head }) => head))}. With no base to fall from, that is no regression. Make them pass, or check that they are meant to fail for now.`;
    return finding('doubt', 'new-cases-fail', message, { brief, figures: { count } });
  });
};
