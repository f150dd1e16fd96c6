import type { Coverage, Covered } from '../../baseline/coverage.js';
import { pairsWith } from '../../compare/pairing.js';
import { settingIn } from '../../config/policy.js';
import { groupBy } from '../../model/collections.js';
import { type Finding, finding } from '../../model/finding.js';
import { listOf, say, trusted } from '../../model/message.js';
import { counted, onlyErrored } from '../../model/tally.js';
import { isHeldToRegressions } from '../../scan/drop.js';
import { slicesOf } from '../../scan/groups.js';
import { distinctCases, type SuiteCase } from '../../scan/suites.js';
import { sum } from '../../stats/summary.js';
import type { Rule } from '../rule.js';

const FEWEST_CRASHED = 3;

/** The cases that counted on the other side and ran here, whatever became of them. */
function casesThatRan(cells: Covered[]): SuiteCase[] {
  return cells
    .flatMap(({ head: cell, base: { cases } }) =>
      cell ? pairsWith(cell.cell.cases.values(), cases).map((pair) => ({ ...pair, cell })) : [],
    )
    .filter(({ base }) => counted(base) > 0)
    .map((member, index) => ({ ...member, index, a: 0, n: 0, c: 0, m: 0 }));
}

function findingsOn({ against, cells }: Coverage, sliceBy: string[] | undefined): Finding[] {
  const held = cells.filter(({ head }) => head && isHeldToRegressions(head));
  if (sum(held, ({ missed }) => missed.length) < FEWEST_CRASHED) return [];
  // One model may crash on a category that another gets through.
  const crashed = slicesOf(casesThatRan(held), sliceBy).flatMap((slice) =>
    [slice.cases, ...groupBy(slice.cases, ({ cell }) => cell).values()]
      .filter((cases) => cases.every(({ head }) => onlyErrored(head)) && distinctCases(cases) >= FEWEST_CRASHED)
      .slice(0, 1)
      .map((cases) => ({ name: slice.name, reason: cases[0]?.head.errorReason })),
  );
  const [first] = crashed;
  if (!first) return [];
  const names = crashed.map(({ name }) => name);
  const brief = say`${listOf(names, 2)} only errored`;
  const cause = first.reason ? say` First error: ${first.reason}.` : say``;
  const message = say`Every case in ${listOf(names, 3)} counted in the ${trusted(against)} and now only errors, which could hide a drop.${cause} Fix that and run the evals again.`;
  return [finding('problem', 'slice-errored', message, { brief })];
}

/** Under `fail-on-regression`, a crash must not hide a broken category. An eval that only errors is an outage. */
export const crashedGroups: Rule = ({ coverages, policy }) => ({
  findings: coverages.flatMap((coverage) => findingsOn(coverage, settingIn(policy.layers, 'sliceBy')?.value)),
});
