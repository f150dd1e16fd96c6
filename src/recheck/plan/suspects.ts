// The single cases that are worth running again.

import { scoreValues, valuesOf } from '../../compare/estimate.js';
import { usualValues } from '../../compare/methods/score-values.js';
import { groupsOf, type NonEmpty, uniqueBy } from '../../model/collections.js';
import { type CaseTally, type NamedRun, SLACK } from '../../model/run.js';
import { counted, sumOf } from '../../model/tally.js';
import { isHeldToRegressions, isOfOneCase } from '../../scan/drop.js';
import { fallOf, PASS_RATE, type TestedMeasure } from '../../scan/measures.js';
import { casesFailingAfterErrors, type Scan, singleCaseMeasures } from '../../scan/scan.js';
import type { SuiteCase } from '../../scan/suites.js';
import { type MovedCase, movedIn } from '../../scan/trades.js';
import { median, NEGLIGIBLE, rangeOf, sum } from '../../stats/summary.js';

interface Suspect extends MovedCase {
  /** How far it moved, as a share of the measure's range. */
  size: number;
}

/** A size that puts a case that the scan flagged before the others. */
const FLAGGED = Number.MAX_VALUE;

/** The two sides of a case whose grading changed would differ however often they ran. */
export function mayRunAgain({ cell, base }: SuiteCase): boolean {
  return isHeldToRegressions(cell) && !base.regraded;
}

/** Any move counts in a rate. A score always moves a little, so there it takes a large one. */
function scaleOf({ test, cases }: TestedMeasure): { range: number; least: number } {
  if (test.kind !== 'score') return { range: 1, least: 0 };
  const range = rangeOf(usualValues(valuesOf(cases, scoreValues(test.name))));
  return { range, least: Math.max(range / 4, 3 * median(cases.map((member) => Math.abs(fallOf(test, member))))) };
}

/** Whether a case has fallen far enough in this measure to be a suspect. */
export function largeFallIn(measure: TestedMeasure): (member: SuiteCase) => boolean {
  const { least } = scaleOf(measure);
  return (member) => fallOf(measure.test, member) >= Math.max(NEGLIGIBLE, least - SLACK);
}

/** The cases that fell in a measure or, with a `sign` of -1, rose. */
function movesIn(measure: TestedMeasure, sign: 1 | -1): Suspect[] {
  const { test, cases } = measure;
  const { range, least } = scaleOf(measure);
  return cases.flatMap((member) => {
    const move = sign * fallOf(test, member);
    const hasMoved = move > NEGLIGIBLE && move >= least - SLACK;
    return hasMoved && mayRunAgain(member) ? [{ test, member, size: move / range }] : [];
  });
}

/** How often a case passed in earlier runs, with one pass and one fail added, so that no history gives a half. */
function pastPassRate({ cell, head }: SuiteCase, history: NamedRun[]): number {
  const cells = history.map(({ run }) => run.evals.get(cell.subject.eval)?.cells.get(cell.identity));
  const earlier = sumOf(cells.flatMap((past) => past?.cases.get(head.case.key) ?? []));
  return (earlier.pass + 1) / (counted(earlier) + 2);
}

/** Of one case's falls: its pass rate and each check, so that a flaky one hides no other. Failing those, the largest. */
function worthRetesting(own: NonEmpty<Suspect>): Suspect[] {
  const once = uniqueBy(own, ({ test }) => `${test.kind} ${test.name}`);
  const kept = once.filter(({ test, size }) => test.kind !== 'score' || size === FLAGGED);
  return kept.length > 0 ? kept : [own.reduce((best, next) => (next.size > best.size ? next : best))];
}

/** The largest falls first, and of those the ones that used to be steadiest. */
export function suspectsIn(scan: Scan, history: NamedRun[]): Suspect[] {
  // A flagged case must be settled in the measure that flagged it.
  const flagged = movedIn(scan.drops.filter(isOfOneCase))
    .filter(({ member }) => mayRunAgain(member))
    .map((each) => ({ ...each, size: FLAGGED }));
  const moved = singleCaseMeasures(scan).flatMap((measure) => movesIn(measure, 1));
  // With no result in the stored base, nothing shows that these did not fall.
  const unpaired = casesFailingAfterErrors(scan)
    .filter(mayRunAgain)
    .map((member) => ({ test: PASS_RATE, member, size: 1 - (PASS_RATE.levelOf(member.head) ?? 0) }));
  return groupsOf([...flagged, ...moved, ...unpaired], ({ member }) => member)
    .flatMap(worthRetesting)
    .map((suspect) => ({ suspect, past: pastPassRate(suspect.member, history) }))
    .sort((a, b) => b.suspect.size - a.suspect.size || b.past - a.past)
    .map(({ suspect }) => suspect);
}

/** The cases that rose in the measure that this one broke in, the largest rises first. */
export function risersIn(scan: Scan, { test: { kind, name } }: MovedCase): Suspect[] {
  return singleCaseMeasures(scan)
    .filter(({ test }) => test.kind === kind && test.name === name)
    .flatMap((measure) => movesIn(measure, -1))
    .sort((a, b) => b.size - a.size);
}

/** Whether a fresh attempt passes. For a score, that is to lie on the better side of the two first means' midpoint. */
export function didPass({ test, member }: MovedCase, attempt: CaseTally): boolean | undefined {
  const level = test.levelOf(attempt);
  const midpoint =
    test.kind === 'score' ? sum(valuesOf([member], test.levelOf), ({ head, base }) => (head + base) / 2) : 0.5;
  return level === undefined ? undefined : level > midpoint;
}

const STEADY_CASES = 2;

/** Cases that passed every attempt on both sides. If the base passes not even these, its copy is broken. */
export function steadyCases({ measures }: Scan, suspects: MovedCase[]): SuiteCase[] {
  const suspected = new Set(suspects.map(({ member }) => member.head.case.id));
  const steady = measures.rated.filter(({ a, n, c, m, head }) => a === n && c === m && !suspected.has(head.case.id));
  // Asking for a case that the tool cannot select would run the whole suite.
  const selectable = ({ head }: SuiteCase) => Number(head.case.selector !== undefined);
  const cases = uniqueBy(steady, ({ head }) => head.case.id);
  return cases.sort((a, b) => selectable(b) - selectable(a)).slice(0, STEADY_CASES);
}
