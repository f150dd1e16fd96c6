import { valuesOf } from '../../compare/estimate.js';
import type { RetestedGroup } from '../../model/recheck.js';
import { fallOf, type MeasureTest } from '../../scan/measure-test.js';
import { placeOfMember, type SuiteCase } from '../../scan/suites.js';
import { NEGLIGIBLE, sum } from '../../stats/summary.js';
import { freshCases } from '../results/subjects.js';

export function casesThatFell(test: MeasureTest, cases: SuiteCase[]): SuiteCase[] {
  return cases.filter((member) => fallOf(test, member) > NEGLIGIBLE);
}

/** Whether the base, run again, has lost two thirds of what it had over the head. Then both sides are alike for a bad reason. */
export function baseFailsNow(test: MeasureTest, cases: SuiteCase[], fresh: RetestedGroup['fresh']): boolean {
  const fallen = casesThatFell(test, cases).filter((member) => fresh.has(placeOfMember(member)));
  const [first, again] = [valuesOf(fallen, test.levelOf), valuesOf(freshCases(fallen, fresh), test.levelOf)];
  const [stored, now] = [sum(first, ({ base }) => base), sum(again, ({ base }) => base)];
  // A rate is measured from 0. A score has no natural 0, so it is measured from where the head fell to.
  const floor = test.kind === 'score' ? sum(first, ({ head }) => head) : 0;
  return now - floor < (stored - floor) / 3;
}
