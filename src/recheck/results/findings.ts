// What a recheck showed, what it cost, and what it left open.

import type { Finder } from '../../judge/findings/finder.js';
import { type Finding, finding } from '../../model/finding.js';
import { countOf, distinct, joined, listOf, type Message, say, trusted } from '../../model/message.js';
import type { PursuedCase, Recheck } from '../../model/recheck.js';
import { counted } from '../../model/tally.js';
import { measure, percent, scorePair } from '../../report/text/figures.js';
import { movement, subjectOf } from '../../scan/drop.js';
import { isDismissed } from './settle.js';
import { freshCases, type Rechecked, type RecheckedScan } from './subjects.js';

/** Over this, the fresh attempts lean too far towards "it broke" for a clean tick. */
const WORRYING_EVIDENCE = 10;

const namesOf = (some: Rechecked[]) => listOf(distinct(some.map(({ test, group }) => subjectOf(test, group))), 3);
const passesNothing = ({ result: { head, base } }: Rechecked<PursuedCase>) =>
  head.counted > 0 && head.pass + base.pass === 0;

function cleared({ result, test, group, flagged }: Rechecked): Finding[] {
  const again = test.estimateOf(freshCases(group.cases, result.fresh));
  if (!flagged || !again) return [];
  const [base, head] =
    test.kind === 'score' ? scorePair(again.base, again.head) : [percent(again.base), percent(again.head)];
  const message = say`At first, ${subjectOf(test, group)} ${movement(test, flagged.estimate)}. Run again side by side, the drop did not hold: ${trusted(`${base} on the base, and ${head} here`)}.`;
  return [finding('advice', 'recheck-cleared', message, { place: 'recheck' })];
}

function failingOnBoth(suspects: Rechecked<PursuedCase>[]): Finding[] {
  const both = suspects.filter((each) => passesNothing(each) && !(each.flagged && each.result.baseFails));
  const message = say`${namesOf(both)} did better in the base run, and now ${trusted(both.length === 1 ? 'fails' : 'fail')} on both commits. Check that the copy of the base runs its own code, and has what it needs.`;
  if (both.length < 2) return both.map(() => finding('caution', 'fails-on-both', message));
  return [finding('doubt', 'fails-on-both', message, { brief: say`${both.length} cases now fail on both commits` })];
}

function unsettled(
  { status, ending }: Recheck,
  { groups }: RecheckedScan,
  suspects: Rechecked<PursuedCase>[],
  isProven: boolean,
): Finding[] {
  const open = suspects.filter(({ result }) => result.state === 'open');
  const unseen = open.filter(({ result }) => result.head.counted === 0);
  const leaning = open.filter(({ result }) => result.evidence > WORRYING_EVIDENCE);
  const openGroups = groups.filter(({ result }) => result.state === 'open' && !result.baseFails);
  const named = [
    ...openGroups,
    ...(ending ? open : open.filter((each) => each.flagged || unseen.includes(each) || leaning.includes(each))),
  ];
  if (named.length === 0 && (!ending || isProven)) return [];
  const cameBack = unseen.length === 0 && openGroups.length === 0;
  const why =
    ending ??
    (cameBack
      ? say`The fresh attempts lean towards a drop, but do not prove one. Look at ${trusted(named.length === 1 ? 'it' : 'them')} before you merge.`
      : say`Some cases did not come back from both commits, or only errored. Check that the command can select them: its output is in the log.`);
  const brief =
    named.length > 0
      ? say`the recheck did not settle ${namesOf(named.slice(0, 1))}${named.length > 1 ? say` and ${named.length - 1} more` : say``}`
      : say`the recheck did not finish`;
  const message = say`${named.length > 0 ? say`The recheck did not settle ${namesOf(named)}.` : say`The recheck did not finish.`} ${why}`;
  return [finding('doubt', 'recheck-unsettled', message, { brief, figures: { status, open: named.length } })];
}

function summary(
  { attempts, cost, filled, ending }: Recheck,
  { groups }: RecheckedScan,
  suspects: Rechecked<PursuedCase>[],
): Finding[] {
  if (attempts === 0)
    return ending
      ? []
      : [finding('advice', 'recheck', say`No case fell, so none was run again.`, { place: 'recheck' })];
  const other = suspects.some(({ result }) => result.state === 'broke') ? 'other ' : '';
  const noise = suspects.filter((each) => isDismissed(each) && !passesNothing(each)).length;
  const unsure = suspects.filter(
    ({ result }) => result.state === 'open' && result.head.counted > 0 && result.evidence <= WORRYING_EVIDENCE,
  ).length;
  const recovered = [...filled.values()].filter((more) => more.some((attempt) => counted(attempt) > 0)).length;
  const leads = groups.filter((each) => each.result.isLead && isDismissed(each));
  const sentences: (Message | false)[] = [
    recovered > 0 && say`${countOf(recovered, 'case')} had only errored, and got a result on a second try.`,
    noise > 0 && say`${countOf(noise, `${other}case`)} fell at first, and did as well as the base when run again.`,
    unsure > 0 && !ending && say`${countOf(unsure, 'case was', 'cases were')} too unsteady to call broken.`,
    leads.length > 0 && say`A dip in ${namesOf(leads)} did not hold.`,
    say`The recheck took ${countOf(attempts, 'attempt')}${cost ? trusted(`, about ${measure('cost', cost)}`) : say``}.`,
  ];
  return [
    finding(
      'advice',
      'recheck',
      joined(
        sentences.filter((sentence) => sentence !== false),
        ' ',
      ),
      { place: 'recheck' },
    ),
  ];
}

export const recheckFindings: Finder = ({
  evidence: { recheck },
  rechecked = { groups: [], cases: [] },
  regressions,
}) => {
  if (!recheck) return [];
  const suspects = rechecked.cases.filter(({ result }) => !result.rose);
  return [
    ...unsettled(
      recheck,
      rechecked,
      suspects,
      regressions.some((found) => found.rechecked && found.blocking),
    ),
    ...failingOnBoth(suspects),
    ...[...rechecked.groups, ...suspects].filter(isDismissed).flatMap(cleared),
    ...summary(recheck, rechecked, suspects),
  ];
};

/** Without a recheck, a case that went from all passes to none may be broken or flaky. */
export const maybeBroken: Finder = ({ outcome, evidence, scans }) => {
  const scan = scans.find(({ suite }) => suite.against === 'base');
  if (!scan || outcome !== 'pass' || evidence.recheck) return [];
  const told = new Set(scan.drops.flatMap(({ group }) => group.cases));
  const flipped = scan.measures.rated.filter((member) => member.a === 0 && member.c === member.m && !told.has(member));
  const names = distinct(flipped.map(({ head, cell }) => (head.case.label ? say`${head.case.label}` : cell.name)));
  const message = say`${listOf(names, 5)} went from all passes to none. This run cannot tell broken from flaky. To settle that, set \`recheck\` to your eval command.`;
  return names.length > 0 ? [finding('advice', 'may-be-broken', message, { figures: { cases: names.length } })] : [];
};
