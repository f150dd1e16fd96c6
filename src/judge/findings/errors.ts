// Doubts about attempts that gave no result. They are left out of the rates, and are rarely a fair sample of the rest.

import { isNewlySkipped } from '../../baseline/account.js';
import {
  type Attempted,
  ERROR_LIMITS,
  exceeds,
  hasLostMany,
  hasLostMore,
  LOSS_KINDS,
  type Losses,
  lossesBefore,
  lossesOf,
  newHollowPasses,
} from '../../baseline/losses.js';
import type { MeasuredCell } from '../../compare/measured-cell.js';
import { settingIn } from '../../config/policy.js';
import { talliesOf } from '../../model/cells.js';
import { groupsOf } from '../../model/collections.js';
import { type Finding, finding } from '../../model/finding.js';
import type { FindingCode } from '../../model/finding-codes.js';
import { countOf, joined, listOf, type Message, say, trusted } from '../../model/message.js';
import type { Against } from '../../model/run.js';
import { counted, onlyErrored, ran } from '../../model/tally.js';
import { quoting } from '../../report/text/subjects.js';
import { partsOf } from '../../scan/groups.js';
import { variantArms } from '../../scan/suites.js';
import { ALPHA } from '../../stats/distributions.js';
import { exactTest, groupAlike } from '../../stats/exact-test.js';
import { namesOfCases } from '../coverage.js';
import type { Finder } from '../judge.js';

interface AttemptedIn extends Attempted {
  cell: MeasuredCell;
}

/** Some cases' losses on both sides. `where` is empty for the whole run. */
interface Comparison {
  cases: AttemptedIn[];
  against: Against;
  where: Message;
  now: Losses;
  before: Losses;
}

const KINDS: Record<keyof Losses['kinds'], { did: string; next: Message }> = {
  errored: { did: 'errored', next: say`Fix the cause; \`max-error-rate\` can block this.` },
  unscored: { did: 'went unscored', next: say`Check that every test has the \`scorer\`.` },
  skipped: { did: 'were skipped', next: say`Check why tests were skipped: a filter, or a missing key.` },
  missing: {
    did: 'left no result',
    next: say`A test that throws before it asserts leaves none, so see the tool's log.`,
  },
  hollow: {
    did: 'passed with an error or an empty answer',
    next: say`Find out why, and add a check that such an attempt fails.`,
  },
};

function compared(cases: AttemptedIn[], against: Against, where: Message): Comparison {
  const now = lossesOf(cases, against === 'base' ? newHollowPasses(cases) : 0);
  return { cases, against, where, now, before: lossesBefore(cases) };
}

/** A case that passed on the base and is now skipped has a doubt of its own. */
function casesIn(cells: MeasuredCell[], against: Against): AttemptedIn[] {
  return cells.flatMap((cell) => {
    const told = new Set(cell.account.base.filter(isNewlySkipped).map(({ head }) => head));
    const other = against === 'base' ? cell.base?.cell : cell.versus.control?.other;
    return [...cell.cell.cases].flatMap(([key, head]) =>
      told.has(head) && head.unscored === 0 ? [] : { cell, head, base: other?.cases.get(key) },
    );
  });
}

/** The run against the base, and each arm against its controls. A variant with no base is held only to its control. */
function wholes(cells: MeasuredCell[]): Comparison[] {
  const withBase = cells.filter(({ base, versus }) => base || !versus.control);
  return [
    compared(casesIn(withBase, 'base'), 'base', say``),
    ...variantArms(cells).map((own) => compared(casesIn(own, 'control'), 'control', say` with ${own[0].cell.arm}`)),
  ];
}

/** The chance of this many more errors than the other side had, if nothing changed. */
function chanceOfErrors({ now, before }: Comparison): number {
  const [n, m] = [now.of, before.of];
  return exactTest(groupAlike([{ a: n - now.kinds.errored, n, c: m - before.kinds.errored, m }])).p;
}

/** One model, eval or slice may error much while the whole loses little. */
function risenErrors(whole: Comparison, sliceBy: string[] | undefined, alpha: number): Comparison[] {
  if (whole.now.kinds.errored === 0) return [];
  const { against, where } = whole;
  const paired = whole.cases.filter(({ base }) => base);
  const groups = [
    compared(paired, against, where),
    ...partsOf(paired, sliceBy).map((part) => compared(part.cases, against, say` in ${part.said()}${where}`)),
  ];
  return groups
    .filter(({ now, before }) => now.kinds.errored > 0 && before.of > 0)
    .map((group) => ({ group, p: chanceOfErrors(group) }))
    .filter(({ p }) => p <= alpha / groups.length)
    .sort((a, b) => a.p - b.p)
    .map(({ group }) => group);
}

function doubtAbout(code: FindingCode, { cases, against, where, now, before }: Comparison): Finding {
  const kinds = LOSS_KINDS.filter((kind) => now.kinds[kind] > 0).map((kind) => KINDS[kind]);
  const brief = say`${now.count} of ${countOf(now.of, 'attempt')} ${trusted(kinds.map(({ did }) => did).join(' or '))}${where}`;
  const other = before.of > 0 ? say` The ${trusted(against)} lost ${before.count} of ${before.of}.` : say``;
  const [error] = cases.flatMap(({ head }) => head.errorReason || (now.kinds.hollow > 0 && head.hollowError) || []);
  const first = quoting(say`First error:`, error ? { message: error } : undefined);
  const steps = kinds.map(({ next }) => next);
  const message = say`${brief}, which could hide a failure.${other}${first} ${joined(steps, ' ')}`;
  return finding('doubt', code, message, { brief, figures: { ...now.kinds, ran: now.of, before: before.count } });
}

/** reeval lists a todo under a model of its own, which is not one of these. */
function modelsNeverRun(cells: MeasuredCell[]): string[] {
  return groupsOf(cells, ({ cell }) => cell.harness)
    .filter((own) => own.every(({ counts }) => ran(counts) === 0))
    .filter((own) => talliesOf(own.map(({ cell }) => cell)).some(({ skipped, spared = 0 }) => skipped > spared))
    .map(([{ cell }]) => cell.harness);
}

/** Several comparisons would describe the same attempts, so only the first is reported. */
export const lostAttempts: Finder = ({ judgedCells, outcome, policy }) => {
  const gating = judgedCells.filter(({ heldTo }) => heldTo);
  if (outcome === 'error' || gating.some(({ report }) => report.outcome === 'error')) return [];
  // `skippedModels` speaks for a model that never ran.
  const unrun = modelsNeverRun(gating);
  const all = wholes(gating.filter(({ cell }) => !unrun.includes(cell.harness)));
  const lost = all.find(({ now, before }) => hasLostMore(now, before) || hasLostMany(now));
  if (lost) return [doubtAbout('attempts-lost', lost)];
  const sliceBy = settingIn(policy.layers, 'sliceBy')?.value;
  const [risen] = all.flatMap((whole) => risenErrors(whole, sliceBy, ALPHA / all.length));
  return risen ? [doubtAbout('errors-rose', risen)] : [];
};

/** Even one is worth a word, since the tool's own totals do not show it. */
export const missingRepeats: Finder = ({ judgedCells }) => {
  if (!talliesOf(judgedCells.map(({ cell }) => cell)).some(({ missing }) => missing)) return [];
  const cases = casesIn(judgedCells, 'base');
  const { kinds, of } = lossesOf(cases);
  const names = namesOfCases(cases.flatMap(({ head }) => (head.missing ? [head] : [])));
  const message = say`${kinds.missing} of the ${of} repeats that the results declare are missing, in ${names}. ${KINDS.missing.next}`;
  return [finding('caution', 'repeats-missing', message)];
};

export const skippedModels: Finder = ({ judgedCells: cells }) => {
  const gating = cells.filter(({ heldTo }) => heldTo);
  const skipped = modelsNeverRun(gating);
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
