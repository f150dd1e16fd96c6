// What a green check does and does not vouch for.

import { finding, ofSeverity } from '../../model/finding.js';
import { countOf, distinct, listOf, type Message, say } from '../../model/message.js';
import type { SuiteReport } from '../../report/types/suite.js';
import { isHeldToRegressions } from '../../scan/drop.js';
import { round3 } from '../../stats/summary.js';
import type { Finder } from '../judge.js';

function visibleDrop({ passRateTested, smallestDrop, scores }: SuiteReport): Message | undefined {
  if (passRateTested)
    return smallestDrop === null ? undefined : countOf(Math.max(1, Math.round(100 * smallestDrop)), 'point');
  const score = scores.find((each) => each.smallestDrop);
  return score?.smallestDrop ? say`${Number(score.smallestDrop.toPrecision(2))} in ${score.name}` : undefined;
}

/** For the suite that sees least. */
export const smallestVisibleDrop: Finder = ({ suites: all, cells, outcome, regressions, evidence }) => {
  // The figure assumes sound evidence, such as a base that is not this very run.
  const isDoubted = ofSeverity(evidence.findings, 'doubt').length > 0;
  if (outcome !== 'pass' || regressions.length > 0 || isDoubted) return [];
  const blocks = cells.some(isHeldToRegressions);
  // A control that passes nothing has nothing to lose.
  const suites = all.filter(({ against, before }) => against === 'base' || (blocks && before.pass > 0));
  const [weakest] = suites.toSorted((a, b) => (b.smallestDrop ?? 1) - (a.smallestDrop ?? 1));
  if (!weakest || (!weakest.passRateTested && weakest.scanned && weakest.scores.every(({ identical }) => identical)))
    return [];
  const drop = visibleDrop(weakest);
  if (!drop && evidence.recheck) return [];
  const message = drop
    ? say`A drop of about ${drop} across the whole suite would have been ${blocks ? say`caught` : say`noticed`} 4 times in 5.`
    : say`This run is too small to see any drop reliably. Add cases or runs.`;
  return [
    finding('advice', 'smallest-drop', message, {
      figures: { smallestDrop: weakest.smallestDrop && round3(weakest.smallestDrop) },
    }),
  ];
};

/** Totals whose interval excludes 0, although the scan found no regression there. */
export const dropsWithinAllowance: Finder = ({ suites: all, regressions, cells, rechecked }) => {
  if (!cells.some(isHeldToRegressions)) return [];
  // The recheck speaks for a drop that it ran again.
  const suites = all.filter(({ against }) => against !== 'base' || !rechecked?.groups.length);
  const names = suites.flatMap(({ against, arm, estimate, passRateTested, scores }) => {
    const found = regressions.filter((each) => each.against === against && each.arm === arm);
    const isUntold = (measure: string) => found.every((each) => each.measure !== measure);
    return [
      ...(passRateTested && estimate.effect === 'made it worse' && isUntold('pass rate') ? [say`the pass rate`] : []),
      ...scores
        .filter((score) => score.tested && score.estimate.effect === 'made it worse' && isUntold(score.name))
        .map(({ name }) => say`${name}`),
    ];
  });
  const message = say`The change in ${listOf(distinct(names), 3)} is no regression: it is under the tolerance, or within what chance does when this much is tested.`;
  return names.length > 0 ? [finding('advice', 'within-allowance', message)] : [];
};
