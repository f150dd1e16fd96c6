// The rules on infrastructure errors. Errors are left out of the rates, so too many of them must not pass.

import { countedOnBase, isLost } from '../../baseline/account.js';
import { ERROR_LIMITS, errorsIn, exceeds, SMALLEST_ERRORED_SLICE } from '../../baseline/losses.js';
import { isAsRecorded, relativeRuleOrigin } from '../../compare/cell-rules.js';
import type { MeasuredCell } from '../../compare/measured-cell.js';
import { settingIn } from '../../config/policy.js';
import { groupsOf } from '../../model/collections.js';
import { type Finding, finding } from '../../model/finding.js';
import type { FindingCode } from '../../model/finding-codes.js';
import { listOf, type Message, say, trusted } from '../../model/message.js';
import type { CaseTally } from '../../model/run.js';
import { onlyErrored, totalOf } from '../../model/tally.js';
import { apart } from '../../report/text/figures.js';
import { FIX_INFRASTRUCTURE } from '../../report/text/next-step.js';
import { casesWhere, OTHER_SIDE, quoting } from '../../report/text/subjects.js';
import { mainAgainst } from '../../report/types/report.js';
import { isHeldToRegressions } from '../../scan/drop.js';
import { slicesOf } from '../../scan/groups.js';
import { distinctCases } from '../../scan/suites.js';
import { type CellCoverage, type Coverage, entriesOf } from '../coverage.js';
import { type Breach, breach, cellRule, type GatingCell, type Rule } from '../rule.js';

/** A cell that cannot be judged for its errors. */
function outage(cell: MeasuredCell, code: FindingCode, why: Message, particulars: Breach): Finding {
  const message = say`${why}${quoting(say`First error:`, cell.cell.error)}`;
  return breach(cell, code, message, { blocks: 'error', next: FIX_INFRASTRUCTURE, ...particulars });
}

function nothingCounted(cell: MeasuredCell): Finding {
  const message = say`No attempt got past an infrastructure error, so nothing was measured.`;
  return outage(cell, 'nothing-counted', message, { brief: say`nothing but errors` });
}

function tooManyErroredCases(cell: GatingCell): Finding[] {
  const { heldTo } = cell;
  const { erroredCases } = errorsIn([cell.cell]);
  const coversEveryCase = heldTo.gate.value === 'all' || heldTo.gate.value === 'any';
  if (!exceeds(erroredCases, coversEveryCase ? 0 : ERROR_LIMITS.casesInCell)) return [];
  if (coversEveryCase) {
    const message = say`No attempt at ${casesWhere(cell.cell, onlyErrored)} got past an infrastructure error, and this gate covers every case.`;
    return [outage(cell, 'case-errored', message, { brief: say`a case has nothing but errors` })];
  }
  // A record's own gate is applied as reeval applies it, with no limit on errors.
  if (settingIn(heldTo.layers, 'maxErrorRate') || isAsRecorded(heldTo)) return [];
  const message = say`${erroredCases.count} of its ${erroredCases.of} cases only errored, so the rest say little.`;
  const next = say`${FIX_INFRASTRUCTURE} To allow so many errors, set \`max-error-rate\`.`;
  return [outage(cell, 'mostly-errored', message, { next, brief: say`most cases have nothing but errors` })];
}

/** Whether the control or base cell that this cell must be compared with only errored. */
export function controlOnlyErrored(cell: GatingCell): boolean {
  const against = mainAgainst(cell.cell);
  const control =
    against === 'control' || relativeRuleOrigin(cell.heldTo.layers) ? cell.versus[against]?.other : undefined;
  return control !== undefined && onlyErrored(totalOf(control.cases.values()));
}

function erroredControl(cell: GatingCell): Finding[] {
  if (!controlOnlyErrored(cell)) return [];
  const against = mainAgainst(cell.cell);
  const next = against === 'control' ? FIX_INFRASTRUCTURE : say`Run the evals on the base branch again.`;
  const message = say`No attempt of ${OTHER_SIDE[against]} got past an infrastructure error, so there is nothing to compare with.`;
  const brief = say`nothing but errors to compare with`;
  return [breach(cell, 'control-errored', message, { blocks: 'error', against, brief, next })];
}

/** Applies without any setting. */
export const outages: Rule = ({ evals, cells }) => {
  const down = evals.flatMap(({ cells }) => cells).filter(({ heldTo, counts }) => heldTo && onlyErrored(counts));
  const others = cells.flatMap((cell) => [...tooManyErroredCases(cell), ...erroredControl(cell)]);
  return { findings: [...down.map(nothingCounted), ...others] };
};

export const maxErrorRate = cellRule('maxErrorRate', (cell, { value: limit, origin }) => {
  const { erroredAttempts } = errorsIn([cell.cell]);
  if (!exceeds(erroredAttempts, limit)) return {};
  const errorRate = erroredAttempts.count / erroredAttempts.of;
  const [share, allowed] = apart(errorRate, limit);
  const message = say`${share}% of attempts hit an infrastructure error, and \`maxErrorRate\` (from ${origin}) allows ${allowed}%.`;
  const details = { origin, brief: say`too many errors`, figures: { errorRate, limit } };
  return { findings: [outage(cell, 'error-rate', message, { acceptable: true, ...details })] };
});

/** The cases that counted on the other side and are still in this run. */
function casesToSlice({ head: cell, account }: CellCoverage) {
  return account.filter(countedOnBase).flatMap(({ head }) => (head ? { cell, head } : []));
}

function erroredSlices({ against, cells }: Coverage, sliceBy: string[] | undefined): Finding[] {
  const held = cells.filter(({ head }) => head && isHeldToRegressions(head));
  if (entriesOf(held).filter(isLost).length < SMALLEST_ERRORED_SLICE) return [];
  const allErrored = (cases: { head: CaseTally }[]) =>
    cases.every(({ head }) => onlyErrored(head)) && distinctCases(cases) >= SMALLEST_ERRORED_SLICE;
  const errored = slicesOf(held.flatMap(casesToSlice), sliceBy).flatMap(({ name, cases }) => {
    // One model may crash on a slice that another gets through.
    const found = [cases, ...groupsOf(cases, ({ cell }) => cell)].find(allErrored);
    return found ? { name, reason: found[0]?.head.errorReason } : [];
  });
  const [first] = errored;
  if (!first) return [];
  const names = errored.map(({ name }) => name);
  const cause = first.reason ? say` First error: ${first.reason}.` : say``;
  const message = say`Every case in ${listOf(names, 3)} counted in the ${trusted(against)} and now only errors, which could hide a drop.${cause} Fix that and run the evals again.`;
  return [finding('problem', 'slice-errored', message, { brief: say`${listOf(names, 2)} only errored` })];
}

/** Under `fail-on-regression`, a crash must not hide a broken slice. */
export const erroredSliceRule: Rule = ({ coverages, policy }) => ({
  findings: coverages.flatMap((coverage) => erroredSlices(coverage, settingIn(policy.layers, 'sliceBy')?.value)),
});
