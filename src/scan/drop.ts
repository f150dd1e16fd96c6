import type { Estimate } from '../compare/estimate.js';
import type { MeasuredCell } from '../compare/measured-cell.js';
import { settingIn } from '../config/policy.js';
import { groupBy } from '../model/collections.js';
import { type Message, say, trusted } from '../model/message.js';
import { percentPair, scorePair } from '../report/text/figures.js';
import type { Effect } from '../report/types/report.js';
import type { Regression } from '../report/types/suite.js';
import { NEGLIGIBLE, sum } from '../stats/summary.js';
import type { Group } from './groups.js';
import type { MeasureTest } from './measure-test.js';
import type { Flagged } from './narrowest.js';
import { narrowest } from './narrowest.js';
import { distinctCases, type Suite, type SuiteCase } from './suites.js';

/** One measure in one group of cases. */
export interface ScanTest {
  test: MeasureTest;
  group: Group;
}

export interface TestedGroup extends ScanTest, Flagged {
  /** Its p is within its limit, and the drop exceeds the tolerance. */
  flagged: boolean;
}

/** A regression, with the cases that it is about. */
export interface Drop extends ScanTest, Flagged {
  suite: Suite;
  estimate: Estimate & { effect: Effect | null };
  /** The attempts that show it. After a recheck they are fresh ones, and not those of its group. */
  shownBy: SuiteCase[];
  rechecked?: true;
  /** Fixed cases excuse it, so it does not block. */
  traded?: true;
}

/** Empty where no case has the measure on both sides. */
export function asDrop(suite: Suite, test: MeasureTest, { group, p, limit }: Flagged, shownBy = group.cases): Drop[] {
  const estimate = test.estimateOf(shownBy);
  return estimate ? [{ suite, test, group, p, limit, estimate, shownBy }] : [];
}

/** The drops in one measure, each named by its narrowest flagged group. */
export function dropsOf(suite: Suite, test: MeasureTest, flagged: Flagged[]): Drop[] {
  return narrowest(flagged, test).flatMap((found) => asDrop(suite, test, found));
}

export function isOfOneCase({ group }: ScanTest): boolean {
  return group.cases.length === 1;
}

/** The cells that fell within a drop's group. */
export function cellsThatFell({ shownBy, test }: Drop): MeasuredCell[] {
  return [...groupBy(shownBy, ({ cell }) => cell)].flatMap(([cell, own]) =>
    sum(own, test.dropOf) > NEGLIGIBLE ? [cell] : [],
  );
}

export function isHeldToRegressions({ terms }: MeasuredCell): boolean {
  return terms !== undefined && settingIn(terms.layers, 'failOnRegression')?.value === true;
}

export function isBlockingDrop(drop: Drop): boolean {
  return !drop.traded && cellsThatFell(drop).some(isHeldToRegressions);
}

export function regressionOf(drop: Drop): Omit<Regression, 'answer'> {
  const { suite, group, test, estimate, p, limit, rechecked, traded } = drop;
  const { lo, hi } = estimate.interval ?? { lo: estimate.change, hi: estimate.change };
  return {
    against: suite.against,
    arm: suite.arm,
    scope: group.scope,
    name: group.name,
    kind: test.kind,
    measure: test.name,
    cases: distinctCases(group.cases),
    before: estimate.base,
    after: estimate.head,
    change: estimate.change,
    lo,
    hi,
    p,
    limit,
    blocking: isBlockingDrop(drop),
    rechecked,
    traded,
  };
}

function howRare(p: number): Message {
  if (p < 0.001) return say`less than 1 time in 1,000`;
  return say`about 1 time in ${Math.round(Number((1 / p).toPrecision(2)))}`;
}

/** What a drop is in, as a sentence names it. */
export function subjectOf({ kind, name }: MeasureTest, group: Group): Message {
  const where = group.said();
  if (kind === 'rate' || kind === 'errors') return where.text ? where : say`the pass rate`;
  const measure = kind === 'check' ? say`check ${name}` : say`${name}`;
  return where.text ? say`${measure} in ${where}` : measure;
}

export function movement({ kind }: MeasureTest, { base, head, change }: Estimate): Message {
  const [before, after] = kind === 'score' ? scorePair(base, head) : percentPair(base, head);
  return trusted(`${change > 0 ? 'rose' : 'fell'} from ${before} to ${after}`);
}

/** What fell, in a few words and in a sentence. */
export function describeDrop(drop: Drop): { brief: Message; sentence: Message } {
  const { suite, group, test, estimate, p, rechecked } = drop;
  const what = subjectOf(test, group);
  const arm = suite.arm === undefined ? say`` : say` with ${suite.arm}`;
  const moved = test.kind === 'errors' ? say`${what} now errors` : say`${what} ${movement(test, estimate)}${arm}`;
  if (rechecked) {
    const broke = isOfOneCase(drop) && test.kind !== 'score' && test.kind !== 'errors';
    return {
      brief: broke ? say`${what} broke` : moved,
      sentence: say`Run again side by side with the base, ${moved}.`,
    };
  }
  const other = suite.against === 'base' ? say`the base run` : say`the control`;
  return { brief: moved, sentence: say`Against ${other}, ${moved}. Chance alone does that ${howRare(p)}.` };
}
