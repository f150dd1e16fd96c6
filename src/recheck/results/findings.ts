// What a recheck showed, what it cost, and what it left open.

import { groupsOf } from '../../model/collections.js';
import { aboutCases, type Culprit, type Finding, finding } from '../../model/finding.js';
import { countOf, distinct, joined, listOf, type Message, say, trusted } from '../../model/message.js';
import type { Recheck, RetestedCase, RetestedGroup } from '../../model/recheck.js';
import { counted } from '../../model/tally.js';
import { measure, percent, scorePair } from '../../report/text/figures.js';
import { movement, subjectOf } from '../../scan/drop.js';
import { measureAtFault } from '../../scan/measures.js';
import type { Scan } from '../../scan/scan.js';
import { freshCases, isDismissed, type Rechecked, type RecheckedScan } from './rechecked-scan.js';

/** What these finders read of a judged run. */
interface JudgedRun {
  evidence: { recheck?: Recheck };
  outcome: string;
  scans: Scan[];
  rechecked?: RecheckedScan;
  regressions: { blocking: boolean; rechecked?: true }[];
}

/** A single case that fell, and was run again. */
type Suspect = Rechecked<RetestedCase>;

/** Over this likelihood ratio, the fresh attempts lean too far towards "it broke" for a clean tick. */
const WORRYING_EVIDENCE = 10;

export function namesOf(some: Rechecked[], most = 3): Message {
  return listOf(distinct(some.map(({ test, group }) => subjectOf(test, group))), most);
}

/** Each case by the measure with the most evidence of a break, so that a sentence names it once. */
function onePerCase(suspects: Suspect[]): Suspect[] {
  return groupsOf(suspects, ({ result }) => result.cellCase).map((own) =>
    own.reduce((worst, next) => (next.flagged || next.result.evidence > worst.result.evidence ? next : worst)),
  );
}

function casesOf({ test, group }: Rechecked): Culprit[] {
  return group.cases.map(({ cell, head, base }) => ({ cell, head, base, ...measureAtFault(test) }));
}

/** The first run's drop, and the fresh figures that cleared it. */
function cleared(dismissed: Rechecked): Finding[] {
  const { result, test, group, flagged } = dismissed;
  const again = test.estimateOf(freshCases(group.cases, result.fresh));
  if (!flagged || !again || result.wholeRun?.drop === 'unsure') return [];
  const whole = result.wholeRun ? say` Nor did it in a second whole run.` : say``;
  const [base, head] =
    test.kind === 'score' ? scorePair(again.base, again.head) : [percent(again.base), percent(again.head)];
  const message = say`At first, ${subjectOf(test, group)} ${movement(test, flagged.estimate)}. Run again side by side, the drop did not hold: ${trusted(`${base} on the base, and ${head} here`)}.${whole}`;
  return [finding('advice', 'recheck-cleared', message, { section: 'recheck', cases: casesOf(dismissed) })];
}

function failingOnBoth(suspects: Suspect[]): Finding[] {
  const failing = suspects.filter(({ result, flagged }) => result.failsOnBoth && !(flagged && result.baseFails));
  const both = onePerCase(failing);
  if (both.length === 0) return [];
  const failsNow = trusted(`now ${both.length === 1 ? 'fails' : 'fail'} on both commits`);
  const message = say`The base run passed ${namesOf(both)}, which ${failsNow}. Either something outside the code has changed, or both sides ran this commit's. Check that the copy of the base runs its own code, and has what it needs.`;
  const brief = say`${both.length === 1 ? namesOf(both) : countOf(both.length, 'case')} ${failsNow}`;
  return [finding('doubt', 'fails-on-both', message, { brief })];
}

function sharingNames(all: Rechecked[]): Finding[] {
  const names = [...new Set(all.flatMap(({ result }) => result.sharedName ?? []))];
  if (names.length === 0) return [];
  const brief = say`several questions share the name ${listOf(names, 1)}`;
  const message = say`The recheck cannot clear a fall in ${listOf(names, 3)}, since several questions go by one name, and it cannot tell which ran. Give each a name of its own.`;
  return [finding('doubt', 'recheck-unsettled', message, { brief })];
}

/** Still open, and no other finding says why. */
const isUnexplained = ({ result, flagged }: Rechecked) =>
  result.state === 'open' && !result.wholeRun && result.sharedName === undefined && !(result.baseFails && flagged);

function unsettled(recheck: Recheck, groups: Rechecked[], suspects: Suspect[], isProven: boolean): Finding[] {
  const { status, ending, lifts } = recheck;
  const open = onePerCase(
    suspects.filter((each) => isUnexplained(each) && (status === 'failed' || !each.result.failsOnBoth)),
  );
  const unseen = open.filter(({ result }) => result.head.counted === 0);
  const leaning = open.filter(({ result }) => result.evidence > WORRYING_EVIDENCE);
  const openGroups = groups.filter(isUnexplained);
  const named = [
    ...openGroups,
    ...(ending ? open : open.filter((each) => each.flagged || unseen.includes(each) || leaning.includes(each))),
  ];
  // The advice on a lift that ran out of budget says what a larger one would cost.
  if (named.length === 0 && (!ending || isProven || lifts?.stop === 'budget')) return [];
  const cameBack = unseen.length === 0 && openGroups.length === 0;
  const why =
    ending ??
    (cameBack
      ? say`The fresh attempts lean towards a drop, but do not prove one. Look at ${trusted(named.length === 1 ? 'it' : 'them')} before you merge.`
      : say`Some cases did not come back from both commits, or only errored. Check that the command can select them: its output is in the log.`);
  const figures = { status, open: named.length };
  if (named.length === 0) {
    const brief = say`the recheck did not finish`;
    return [finding('doubt', 'recheck-unsettled', say`The recheck did not finish. ${why}`, { brief, figures })];
  }
  const failed = status === 'failed' ? say`failed, and ` : say``;
  const more = named.length > 1 ? say` and ${named.length - 1} more` : say``;
  const brief = say`the recheck ${failed}did not settle ${namesOf(named.slice(0, 1))}${more}`;
  const message = say`The recheck ${failed}did not settle ${namesOf(named)}. ${why}`;
  return status === 'failed'
    ? [finding('problem', 'recheck-failed', message, { brief, figures, acceptable: true })]
    : [finding('doubt', 'recheck-unsettled', message, { brief, figures })];
}

function summary(recheck: Recheck, groups: Rechecked<RetestedGroup>[], suspects: Suspect[]): Finding[] {
  const { filled, ending, lifts, ...spent } = recheck;
  const [attempts, cost] = [spent.attempts - (lifts?.attempts ?? 0), (spent.cost ?? 0) - (lifts?.cost ?? 0)];
  if (attempts === 0)
    return ending || lifts || !spent.canRunBase
      ? []
      : [finding('advice', 'recheck', say`No case fell, so none was run again.`, { section: 'recheck' })];
  const other = suspects.some(({ result }) => result.state === 'broke') ? 'other ' : '';
  const byCase = onePerCase(suspects);
  const noise = byCase.filter(isDismissed).length;
  const unsure = byCase
    .filter(isUnexplained)
    .filter(
      ({ result }) => !result.failsOnBoth && result.head.counted > 0 && result.evidence <= WORRYING_EVIDENCE,
    ).length;
  const recovered = [...filled.values()].filter((more) => more.some((attempt) => counted(attempt) > 0)).length;
  const dips = groups.filter((each) => each.result.isBorderline && isDismissed(each));
  const sentences: (Message | false)[] = [
    recovered > 0 && say`${countOf(recovered, 'case')} had only errored, and got a result when tried again.`,
    noise > 0 && say`${countOf(noise, `${other}case`)} fell at first, and did as well as the base when run again.`,
    unsure > 0 && !ending && say`${countOf(unsure, 'case was', 'cases were')} too unsteady to call broken.`,
    dips.length > 0 && say`A dip in ${namesOf(dips)} did not hold.`,
    say`The recheck took ${countOf(attempts, 'attempt')}${cost ? trusted(`, about ${measure('cost', cost)}`) : say``}.`,
  ];
  const kept = sentences.filter((sentence) => sentence !== false);
  const cases = suspects.filter(({ result }) => result.state !== 'open').flatMap(casesOf);
  return [finding('advice', 'recheck', joined(kept, ' '), { section: 'recheck', cases })];
}

/** The planner takes every id from the scan, so only a bug gives a result with no test. It must not pass unseen. */
function unmatched(recheck: Recheck, { all }: RecheckedScan): Finding[] {
  const count = recheck.groups.length + recheck.cases.length - all.length;
  const brief = say`${countOf(count, 'result')} of the recheck could not be used`;
  const message = say`The first run has no test for ${countOf(count, 'result')} of the recheck, so a drop may be missing here. This is a bug in liftgate: please report it.`;
  return count > 0 ? [finding('doubt', 'recheck-unsettled', message, { brief })] : [];
}

export function recheckFindings(judged: JudgedRun): Finding[] {
  const { evidence, rechecked = { groups: [], cases: [], all: [] }, regressions } = judged;
  const { recheck } = evidence;
  if (!recheck) return [];
  const suspects = rechecked.cases.filter(({ result }) => !result.rose);
  const isProven = regressions.some((found) => found.rechecked && found.blocking);
  return [
    ...unmatched(recheck, rechecked),
    ...unsettled(recheck, rechecked.groups, suspects, isProven),
    ...failingOnBoth(suspects),
    ...sharingNames([...rechecked.groups, ...suspects]),
    ...[...rechecked.groups, ...suspects].filter(isDismissed).flatMap(cleared),
    ...summary(recheck, rechecked.groups, suspects),
  ];
}

/** Without a recheck, a case that went from all passes to none may be broken or flaky. */
export function maybeBroken({ outcome, evidence, scans }: JudgedRun): Finding[] {
  const scan = scans.find(({ suite }) => suite.against === 'base');
  if (!scan || outcome !== 'pass' || evidence.recheck?.canRunBase) return [];
  const flipped = scan.measures.rated.filter(({ head, base }) => head.pass === 0 && base.fail === 0);
  return aboutCases(flipped, (cases) => {
    const names = distinct(cases.map(({ head, cell }) => (head.case.label ? say`${head.case.label}` : cell.name)));
    const message = say`${listOf(names, 5)} went from all passes to none. This run cannot tell broken from flaky. To settle that, set \`recheck\` to your eval command.`;
    return finding('advice', 'may-be-broken', message, { figures: { cases: names.length } });
  });
}
