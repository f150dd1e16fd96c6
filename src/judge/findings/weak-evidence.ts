// Doubts about the results themselves, whatever the rules made of them.

import { countsOfRun } from '../../model/cells.js';
import { aboutCases, finding } from '../../model/finding.js';
import { listOf, type Message, say, trusted } from '../../model/message.js';
import type { Run } from '../../model/run.js';
import { counted } from '../../model/tally.js';
import { describeDrop, regressionOf } from '../../scan/drop.js';
import { scanSuite } from '../../scan/scan.js';
import { suiteOf } from '../../scan/suites.js';
import { ALPHA } from '../../stats/distributions.js';
import { isAtMost } from '../../stats/exact-test.js';
import { sum } from '../../stats/summary.js';
import type { Finder } from '../judge.js';
import type { JudgedCell } from '../verdict.js';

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
        figures: regressionOf(drop),
      });
    });
};

/** Base attempts without a failure, from which a check counts as clean. */
const CLEAN_FROM = 20;

/** A check such as `no_pii` should never fail, so a few failures say more than the scan's shared budget allows. */
export const cleanChecksFailing: Finder = ({ scans, rechecked, outcome }) =>
  (outcome === 'pass' ? scans : []).flatMap(({ suite, rates }) => {
    const clean = rates.groups.filter(
      ({ group, strata }) =>
        group.scope === 'check' && strata.every(({ c, m }) => c === m) && sum(strata, ({ m }) => m) >= CLEAN_FROM,
    );
    const runAgain = new Set(rechecked?.groups.map(({ test }) => test.name));
    return clean
      .filter(({ test, p }) => isAtMost(p * clean.length, ALPHA) && !runAgain.has(test.name))
      .flatMap(({ test, group, strata, p }) => {
        const { name } = test;
        const [failed, attempts] = [sum(strata, ({ a, n }) => n - a), sum(strata, ({ n }) => n)];
        const failing = group.cases
          .filter((member) => test.dropOf(member) > 0)
          .map((member) => ({ ...member, check: name }));
        return aboutCases(failing, (cases) => {
          const labels = [...new Set(cases.map(({ head }) => head.case.label))].filter(Boolean);
          const where = labels.length > 0 ? say`, in ${listOf(labels, 3)}` : say``;
          const message = say`Check ${name} never failed in the ${trusted(suite.against)}'s ${sum(strata, ({ m }) => m)} attempts, and now fails ${failed} of ${attempts}${where}. Look at those before you merge. A rule with \`gate: all\` on the check would block this.`;
          return finding('doubt', 'clean-check-fails', message, {
            brief: say`check ${name} has started to fail`,
            figures: { failed, attempts, p },
          });
        });
      });
  });
