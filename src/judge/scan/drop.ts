import type { Estimate } from '../../compare/estimate.js';
import { settingIn } from '../../config/policy.js';
import { groupBy } from '../../model/collections.js';
import { type Message, say, trusted } from '../../model/message.js';
import type { Effect } from '../../model/report/report.js';
import type { Regression } from '../../model/report/suite.js';
import { NEGLIGIBLE, sum } from '../../stats/summary.js';
import { percentPair, scorePair } from '../../wording/figures.js';
import type { MeasuredCell } from '../measure.js';
import type { DropTest, Flagged } from './narrowest.js';
import { distinctCases, type Suite } from './suites.js';

/** A regression, with the cases that it is about. */
export interface Drop extends Flagged {
  suite: Suite;
  kind: Regression['kind'];
  measure: string;
  estimate: Estimate;
  /** The word that its 95% interval earns. A regression's limit can be looser than that. */
  effect: Effect | null;
  dropOf: DropTest['dropOf'];
}

/** The cells that fell within a drop's group. */
export function cellsThatFell({ group, dropOf }: Drop): MeasuredCell[] {
  return [...groupBy(group.cases, ({ cell }) => cell)].flatMap(([cell, own]) =>
    sum(own, dropOf) > NEGLIGIBLE ? [cell] : [],
  );
}

export function isHeldToRegressions({ terms }: MeasuredCell): boolean {
  return terms !== undefined && settingIn(terms.layers, 'failOnRegression')?.value === true;
}

export function isBlockingDrop(drop: Drop): boolean {
  return cellsThatFell(drop).some(isHeldToRegressions);
}

export function regressionOf(drop: Drop): Omit<Regression, 'answer'> {
  const { suite, group, kind, measure, estimate, p, limit } = drop;
  const { lo, hi } = estimate.interval ?? { lo: estimate.change, hi: estimate.change };
  return {
    against: suite.against,
    arm: suite.arm,
    scope: group.scope,
    name: group.name,
    kind,
    measure,
    cases: distinctCases(group.cases),
    before: estimate.base,
    after: estimate.head,
    change: estimate.change,
    lo,
    hi,
    p,
    limit,
    blocking: isBlockingDrop(drop),
  };
}

function howRare(p: number): Message {
  if (p < 0.001) return say`less than 1 time in 1,000`;
  return say`about 1 time in ${Math.round(Number((1 / p).toPrecision(2)))}`;
}

/** What fell, in a few words and in a sentence. */
export function describeDrop({ suite, group, kind, measure, estimate, p }: Drop): {
  brief: Message;
  sentence: Message;
} {
  const [before, after] =
    kind === 'score' ? scorePair(estimate.base, estimate.head) : percentPair(estimate.base, estimate.head);
  const moved = trusted(`${estimate.change > 0 ? 'rose' : 'fell'} from ${before} to ${after}`);
  const where = group.said();
  const what = {
    rate: where.text ? where : say`the pass rate`,
    check: say`check ${measure}`,
    score: where.text ? say`${measure} in ${where}` : say`${measure}`,
  }[kind];
  const arm = suite.arm === undefined ? say`` : say` with ${suite.arm}`;
  const other = suite.against === 'base' ? say`the base run` : say`the control`;
  return {
    brief: say`${what} ${moved}${arm}`,
    sentence: say`Against ${other}, ${what} ${moved}${arm}. Chance alone does that ${howRare(p)}.`,
  };
}
