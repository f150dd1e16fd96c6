// Doubts about attempts that gave no result. They are left out of the rates, and are rarely a fair sample of the rest.

import { ERROR_LIMITS, errorsIn, exceeds } from '../../baseline/error-summary.js';
import { noErrorRate, valuesOf } from '../../compare/estimate.js';
import { stratumOf } from '../../compare/methods/stratified.js';
import { settingIn } from '../../config/policy.js';
import { groupBy } from '../../model/collections.js';
import { finding } from '../../model/finding.js';
import { countOf, listOf, say, trusted } from '../../model/message.js';
import { counted, onlyErrored, ran, totalOf } from '../../model/tally.js';
import { quoting } from '../../report/text/subjects.js';
import { narrowest } from '../../scan/drop.js';
import { partsOf, wholeSuite } from '../../scan/groups.js';
import { ERRORS } from '../../scan/measures.js';
import type { Suite } from '../../scan/suites.js';
import { testWithinBudget } from '../../stats/budget.js';
import { ALPHA } from '../../stats/distributions.js';
import { sum } from '../../stats/summary.js';
import type { Finder } from '../judge.js';

const lostAttempts: Finder = ({ judgedCells }) => {
  const gating = judgedCells.filter(({ heldTo }) => heldTo);
  const { lostAttempts: lost, erroredAttempts } = errorsIn(gating.map(({ cell }) => cell));
  if (!exceeds(lost, ERROR_LIMITS.lostAttempts) || gating.some(({ report }) => report.outcome === 'error')) return [];
  const errored = erroredAttempts.count;
  const unscored = lost.count - errored;
  const what = [errored > 0 && 'errored', unscored > 0 && 'went unscored'].filter(Boolean).join(' or ');
  const brief = say`${lost.count} of ${countOf(lost.of, 'attempt')} ${trusted(what)}`;
  const first = quoting(say`First error:`, gating.find(({ cell }) => cell.error)?.cell.error);
  const next =
    errored >= unscored
      ? say`Fix the cause; \`max-error-rate\` can block this.`
      : say`Check that every test has the \`scorer\`.`;
  const message = say`${brief}, and the rates leave those out.${first} ${next}`;
  return [finding('doubt', 'attempts-lost', message, { brief, figures: { errored, unscored, ran: lost.of } })];
};

/** The same suite, with an errored attempt as a fail and any other as a pass. */
function byErrors(suite: Suite): Suite {
  const cases = suite.cells.flatMap((cell) =>
    (cell.versus[suite.against]?.cases ?? []).flatMap((pair) =>
      valuesOf([pair], noErrorRate).map((samples) => ({ ...pair, cell, ...stratumOf(samples) })),
    ),
  );
  return { ...suite, cases: cases.map((member, index) => ({ ...member, index })) };
}

const risenErrors: Finder = ({ scans, policy }) =>
  scans
    .filter(({ suite }) => suite.cells.some(({ counts }) => counts.error > 0))
    .flatMap((scan) => {
      const suite = byErrors(scan.suite);
      const groups = [wholeSuite(suite), ...partsOf(suite, settingIn(policy.layers, 'sliceBy')?.value)];
      const { groups: tests } = testWithinBudget(
        groups.map(({ cases }) => cases),
        ALPHA / scans.length,
        [],
      );
      const flagged = groups.flatMap((group, at) => (tests[at]?.flagged ? [{ group, ...tests[at] }] : []));
      return narrowest(flagged, ERRORS)
        .slice(0, 1)
        .map(({ group: { said, cases }, p }) => {
          const [now, before] = [totalOf(cases.map(({ head }) => head)), totalOf(cases.map(({ base }) => base))];
          const where = said().text ? say` in ${said()}` : say``;
          const brief = say`errors rose${where}`;
          const reason = cases.find(({ head }) => head.errorReason)?.head.errorReason;
          const message = say`${now.error} of ${countOf(ran(now), 'attempt')} errored${where}, against ${before.error} of ${ran(before)} in the ${trusted(suite.against)}. The rates leave those out, which could hide a drop.${quoting(say`First error:`, reason ? { message: reason } : undefined)} Find out whether this change causes them.`;
          return finding('doubt', 'errors-rose', message, {
            brief,
            figures: { errored: now.error, before: before.error, p },
          });
        });
    });

/** Many errors, or more than before. Both would describe the same attempts, so only the first is reported. */
export const manyErrors: Finder = (judgement) => {
  const lost = lostAttempts(judgement);
  return lost.length > 0 || judgement.outcome === 'error' ? lost : risenErrors(judgement);
};

export const missingRepeats: Finder = ({ evidence }) => {
  const { repeats = [] } = evidence.run;
  const short = repeats.filter(({ held, declared }) => held < declared);
  if (short.length === 0) return [];
  const count = sum(short, ({ held, declared }) => declared - held);
  const of = sum(repeats, ({ declared }) => declared);
  const names = short.map(({ name }) => name);
  const brief = say`${count} of the ${of} repeats that the results declare are missing`;
  const message = say`${brief}, in ${listOf(names, 3)}. A test that throws before it asserts leaves no result, so look for errors in the tool's log.`;
  const severity = exceeds({ count, of }, ERROR_LIMITS.lostAttempts) ? 'doubt' : 'caution';
  return [finding(severity, 'repeats-missing', message, { brief })];
};

export const skippedModels: Finder = ({ judgedCells: cells }) => {
  const gating = cells.filter(({ heldTo }) => heldTo);
  const skipped = [...groupBy(gating, ({ cell }) => cell.harness)].flatMap(([model, own]) =>
    own.every(({ counts }) => ran(counts) === 0) && own.some(({ counts }) => counts.skipped > 0) ? [model] : [],
  );
  if (skipped.length === 0 || gating.every(({ counts }) => counted(counts) === 0)) return [];
  const brief = say`every attempt of ${listOf(skipped, 2)} was skipped`;
  const message = say`Nothing was measured for ${listOf(skipped)}: every attempt was skipped. Check its key, and the run's filters.`;
  return [finding('doubt', 'model-skipped', message, { brief })];
};

export const erroredBase: Finder = ({ cells, outcome }) => {
  const cases = cells.flatMap(({ account }) => account.base).filter(({ head }) => head && counted(head) > 0);
  const count = cases.filter(({ base }) => base && onlyErrored(base)).length;
  if (!exceeds({ count, of: cases.length }, ERROR_LIMITS.casesErroredOnBase) || outcome === 'error') return [];
  const brief = say`the base run only errored on ${count} of these ${cases.length} cases`;
  const message = say`The base run only errored on ${count} of this run's ${cases.length} cases, so no drop could show there. Run the evals on the base branch again.`;
  return [finding('doubt', 'base-errored', message, { brief })];
};
