// Every case of a run or a trend, for the HTML page. It is computed only when the page is written.

import { scoreValues } from '../compare/estimate.js';
import type { MeasuredCell } from '../compare/measured-cell.js';
import { type Policy, settingIn } from '../config/policy.js';
import type { Timeline } from '../history/timeline.js';
import { cellCaseId, scoreWithoutThreshold } from '../model/cells.js';
import { groupBy } from '../model/collections.js';
import type { Culprit } from '../model/finding.js';
import type { Recheck } from '../model/recheck.js';
import type { CaseTally } from '../model/run.js';
import { counted, passesOf, ran, signOf } from '../model/tally.js';
import type { CaseDetail, CaseFigure, CaseHistory, TextPair } from '../report/types/history.js';
import { slicesOf } from '../scan/groups.js';
import { mean, NEGLIGIBLE } from '../stats/summary.js';
import { whatBroke } from './culprits.js';
import type { Judgement } from './judge.js';

interface Member {
  cell: MeasuredCell;
  head: CaseTally;
}

/** Gives the fields that a run's page and a trend's share. */
function sharedFields<Each extends Member>(members: Each[], { layers }: Policy) {
  const memberships = slicesOf(members, settingIn(layers, 'sliceBy')?.value).flatMap(({ name, cases }) =>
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

/** The attempts that show the change come first: for a loss, the head's worst and the base's best. */
function textsOf(head: CaseTally, base: CaseTally | undefined, gain = 0): TextPair[] {
  const sideOf = (tally: CaseTally, bestFirst: boolean) => ({
    attempts: ran(tally) + tally.skipped,
    kept: bestFirst ? (tally.texts?.toReversed() ?? []) : (tally.texts ?? []),
  });
  return head.texts ? [{ before: base && sideOf(base, gain <= 0), after: sideOf(head, gain > 0) }] : [];
}

/** A case's own figures in the measure that it is blamed for. */
function blamedFigures(culprit: Culprit) {
  const [found] = whatBroke([culprit]);
  const { means, before, after, check, reason, rechecked } = found ?? {};
  const figures = means
    ? { before: means.before === undefined ? undefined : { mean: means.before }, after: { mean: means.after } }
    : { before, after: after?.counted ? after : undefined };
  return {
    ...figures,
    measure: culprit.errors ? 'no error' : (culprit.check ?? culprit.score),
    check,
    reason,
    rechecked,
  };
}

function usualFigures({ cell, head }: Member, base: CaseTally | undefined) {
  const measure = scoreWithoutThreshold(cell.cell, cell.beside?.other);
  const { check, reason = head.errorReason } = head.cause ?? {};
  return { before: figureOf(base, measure), after: figureOf(head, measure), measure, check, reason };
}

function recheckedAttempts(recheck: Recheck | undefined) {
  return new Map([...(recheck?.groups ?? []), ...(recheck?.cases ?? [])].flatMap(({ fresh }) => [...fresh]));
}

/** A control that only reports has no rows of its own: it is the other side of its variants'. */
export function detailsOfRun({ judgedCells, evidence, earlier, policy }: Judgement, culprits: Culprit[]): CaseDetail[] {
  const controls = new Set(judgedCells.map(({ versus }) => versus.control?.other));
  const members = judgedCells
    .filter(({ cell, heldTo }) => heldTo || !controls.has(cell))
    .flatMap((cell) => [...cell.cell.cases.values()].map((head) => ({ cell, head })));
  const fieldsOf = sharedFields(members, policy);
  const blamed = groupBy(culprits, ({ cell, head }) => cellCaseId(cell.identity, head.case));
  const fresh = recheckedAttempts(evidence.recheck);
  return members.map((member) => {
    const { cell, head } = member;
    const key = cellCaseId(cell.identity, head.case);
    const [culprit] = blamed.get(key) ?? [];
    const compared = culprit?.against ? cell.versus[culprit.against] : (cell.beside ?? cell.versus.base);
    const base = compared?.other.cases.get(head.case.key);
    const figures = culprit ? blamedFigures(culprit) : usualFigures(member, base);
    const gain = gainOf(figures, cell);
    const again = fresh.get(key);
    // A case that is blamed in one model may have done no worse in another.
    const isBlameless = gain !== undefined && gain >= 0 && blamed.get(key)?.every(({ byItself }) => !byItself);
    return {
      ...fieldsOf(member),
      ...figures,
      gain,
      broke: culprit !== undefined && !isBlameless,
      control: compared && compared === cell.versus.control ? compared.other.arm : undefined,
      past: earlier.ofCase(cell, head.case),
      isFlaky: earlier.isFlaky(cell, head),
      texts: [
        ...textsOf(head, base, gain),
        ...(again ? textsOf(again.head, again.base, gain) : []).map((pair) => ({ ...pair, isRecheck: true })),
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
      isFlaky: past?.state === 'flaky',
      texts,
    };
  });
}
