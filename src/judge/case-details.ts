// Every case of a run or a trend, for the HTML page. It is computed only when the page is written.

import { scoreValues } from '../compare/estimate.js';
import type { MeasuredCell } from '../compare/measured-cell.js';
import { type Policy, settingIn } from '../config/policy.js';
import type { Timeline } from '../history/timeline.js';
import { cellCaseId, scoreWithoutThreshold } from '../model/cells.js';
import { groupBy } from '../model/collections.js';
import type { Culprit } from '../model/finding.js';
import type { AttemptTexts, CaseTally } from '../model/run.js';
import { counted, passesOf, ran, signOf } from '../model/tally.js';
import { isDismissed, type Rechecked } from '../recheck/results/rechecked-scan.js';
import {
  type CaseDetail,
  type CaseFigure,
  type CaseHistory,
  hasState,
  type TextPair,
} from '../report/types/history.js';
import { slicesOf } from '../scan/groups.js';
import { measureAtFault } from '../scan/measures.js';
import { mean, NEGLIGIBLE } from '../stats/summary.js';
import { mainFault, whatBroke } from './culprits.js';
import type { Judgement } from './judge.js';

/** Stands for the share of attempts that had no error, where a check's name would. */
const NO_ERROR = 'no error';

interface Member {
  cell: MeasuredCell;
  head: CaseTally;
}

/** Gives the fields that a run's page and a trend's share. */
function sharedFields<Each extends Member>(members: Each[], { layers }: Policy) {
  // A filter makes no test, so it can offer a tag with any number of values.
  const memberships = slicesOf(members, settingIn(layers, 'sliceBy')?.value, Infinity).flatMap(({ name, cases }) =>
    cases.map((member) => ({ name, member })),
  );
  const slices = groupBy(memberships, ({ member }) => member);
  return (member: Each) => ({
    caseId: member.head.case.id,
    name: member.head.case.label,
    evalTitle: member.cell.title,
    harness: member.cell.cell.harness,
    arm: member.cell.cell.arm,
    slices: slices.get(member)?.map(({ name }) => name) ?? [],
    errors: member.head.error,
  });
}

function figureOf(tally: CaseTally | undefined, score: string | undefined): CaseFigure | undefined {
  if (!tally || counted(tally) === 0) return undefined;
  const values = score === undefined ? undefined : scoreValues(score)(tally);
  return values ? { mean: mean(values) } : passesOf(tally);
}

function gainOf(
  { before, after, measure = '' }: Pick<CaseDetail, 'before' | 'after' | 'measure'>,
  { cell }: MeasuredCell,
): number | undefined {
  if (!before || !after) return undefined;
  const level = (figure: CaseFigure) => ('mean' in figure ? figure.mean : figure.pass / figure.counted);
  const change = level(after) - level(before);
  const sign = 'mean' in after ? signOf(cell.scores.get(measure)) : 1;
  return Math.abs(change) > NEGLIGIBLE ? sign * change : 0;
}

/** The attempts that show the change come first: for a loss, the head's worst and the base's best, by `measure` if any. */
function textsOf(head: CaseTally, base: CaseTally | undefined, gain = 0, measure?: string): TextPair[] {
  const meritOf = ({ outcome, grades }: AttemptTexts) =>
    measure === NO_ERROR ? Number(outcome !== 'error') : grades.find(({ name }) => name === measure)?.merit;
  const sideOf = (tally: CaseTally, sign: 1 | -1) => {
    const rank = (attempt: AttemptTexts) => sign * (meritOf(attempt) ?? sign * Number.MAX_VALUE);
    const kept = tally.texts?.toSorted((a, b) => rank(a) - rank(b) || sign * (a.merit - b.merit));
    return { attempts: ran(tally) + tally.skipped, kept: kept ?? [] };
  };
  return head.texts
    ? [{ before: base && sideOf(base, gain > 0 ? 1 : -1), after: sideOf(head, gain > 0 ? -1 : 1) }]
    : [];
}

/** A case's own figures in the measure that it is blamed for. */
function blamedFigures(culprit: Culprit) {
  const [found] = whatBroke([culprit]);
  const { means, before, after, check, reason, rechecked, fallsShort } = found ?? {};
  const figures = means
    ? { before: means.before === undefined ? undefined : { mean: means.before }, after: { mean: means.after } }
    : { before, after: after?.counted ? after : undefined };
  return {
    ...figures,
    measure: culprit.errors ? NO_ERROR : (culprit.check ?? culprit.score),
    check,
    reason,
    rechecked,
    fallsShort,
  };
}

function usualFigures({ cell, head }: Member, base: CaseTally | undefined) {
  const measure = scoreWithoutThreshold(cell.cell, cell.beside?.other);
  const { check, reason = head.errorReason } = head.cause ?? {};
  return { before: figureOf(base, measure), after: figureOf(head, measure), measure, check, reason };
}

/** By `cellCaseId`, the retest that says the most of a case: its own before its group's, and an open one first. */
function retestsOf({ rechecked }: Judgement): Map<string, Rechecked> {
  const { groups = [], cases = [] } = rechecked ?? {};
  const all = [...groups, ...cases.toReversed(), ...cases.filter(({ result }) => result.state === 'open')];
  return new Map(
    all.flatMap((retest) =>
      [...retest.result.fresh].filter(([, { head }]) => ran(head) > 0).map(([key]) => [key, retest] as const),
    ),
  );
}

/** The fresh figures of a case that the verdict does not blame, and what became of its fall in the first run. */
function retestedFigures({ cell, head }: Member, retest: Rechecked) {
  const { result, test } = retest;
  const fresh = result.fresh.get(cellCaseId(cell.identity, head.case));
  const first = { cell, head, base: cell.versus.base?.other.cases.get(head.case.key), ...measureAtFault(test) };
  const figures = blamedFigures({ ...first, ...fresh, rechecked: true });
  const fell = (each: typeof figures) => (gainOf(each, cell) ?? 0) < 0;
  const isOwn = 'cellCase' in result;
  const isCleared = isDismissed(retest) && (result.wholeRun?.drop ?? 'gone') === 'gone' && (isOwn || !fell(figures));
  const finding = isCleared
    ? ('cleared as noise' as const)
    : isOwn && result.state === 'open'
      ? ('open' as const)
      : undefined;
  return { ...figures, finding: fell(blamedFigures(first)) ? finding : undefined };
}

function culpritFigures(culprit: Culprit, { cell }: Member) {
  const figures = blamedFigures(culprit);
  // A case that is blamed in one model may have done no worse in another.
  const isBlameless = !culprit.byItself && (gainOf(figures, cell) ?? -1) >= 0;
  const finding = figures.fallsShort ? ('falls short' as const) : ('broke' as const);
  return { ...figures, finding: isBlameless ? undefined : finding };
}

/** A control that only reports has no rows of its own: it is the other side of its variants'. */
export function detailsOfRun(judgement: Judgement, culprits: Culprit[]): CaseDetail[] {
  const { judgedCells, earlier, policy } = judgement;
  const controls = new Set(judgedCells.map(({ versus }) => versus.control?.other));
  const members = judgedCells
    .filter(({ cell, heldTo }) => heldTo || !controls.has(cell))
    .flatMap((cell) => [...cell.cell.cases.values()].map((head) => ({ cell, head })));
  const fieldsOf = sharedFields(members, policy);
  const blamed = groupBy(culprits, ({ cell, head }) => cellCaseId(cell.identity, head.case));
  const retests = retestsOf(judgement);
  return members.map((member) => {
    const { cell, head } = member;
    const key = cellCaseId(cell.identity, head.case);
    const [faults, retest] = [blamed.get(key), retests.get(key)];
    const culprit = faults && mainFault(faults);
    const against = culprit ? culprit.against : retest && 'base';
    const compared = against ? cell.versus[against] : (cell.beside ?? cell.versus.base);
    const [base, ofControl] = [compared, cell.versus.control].map((each) => each?.other.cases.get(head.case.key));
    const figures: Partial<CaseDetail> = culprit
      ? culpritFigures(culprit, member)
      : retest
        ? retestedFigures(member, retest)
        : usualFigures(member, base);
    const gain = gainOf(figures, cell);
    // A case that improved and still falls short opens on its failure.
    const texts = (own: CaseTally, other?: CaseTally, kind?: TextPair['kind']) =>
      textsOf(own, other, figures.finding ? 0 : gain, figures.measure ?? figures.check).map((pair) => ({
        ...pair,
        kind,
      }));
    const again = retest?.result.fresh.get(key);
    return {
      ...fieldsOf(member),
      ...figures,
      gain,
      control: compared && compared === cell.versus.control ? compared.other.arm : undefined,
      past: earlier.ofCase(cell, head.case),
      isFlaky: figures.finding !== 'broke' && earlier.isFlaky(cell, head),
      texts: [
        ...texts(head, base),
        ...(again ? texts(again.head, again.base, 'recheck') : []),
        ...(ofControl && ofControl !== base ? texts(head, ofControl, 'control') : []),
      ],
    };
  });
}

/** A case's newest attempts are compared with those of the last run before it changed. */
export function detailsOverTime({ cases, runs }: Timeline, histories: CaseHistory[], policy: Policy): CaseDetail[] {
  const fieldsOf = sharedFields(cases, policy);
  return cases.map((series, index) => {
    const { head, tallies, score } = series;
    const past = histories[index];
    const first =
      past?.since === undefined ? tallies.lastIndexOf(head) : runs.findIndex(({ name }) => name === past.since);
    const texts = textsOf(head, tallies.slice(0, first).findLast(Boolean), Number(past?.state === 'fixed'));
    return {
      ...fieldsOf(series),
      measure: score,
      after: figureOf(tallies.at(-1), score),
      reason: past?.reason,
      past,
      isFlaky: hasState(past, 'flaky'),
      texts,
    };
  });
}
