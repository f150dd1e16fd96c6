import { compare, valuesOf } from '../../compare/estimate.js';
import { effectOf } from '../../compare/lift.js';
import { scoreValues } from '../../compare/measures.js';
import { type MeanEstimate, meanDifference } from '../../compare/methods/padded-t.js';
import { entryOf } from '../../model/collections.js';
import { SLACK } from '../../model/gate.js';
import { type Effect, FEWEST_CASES } from '../../model/report/report.js';
import type { ScoreKind } from '../../model/run.js';
import { ALPHA } from '../../stats/distributions.js';
import { isAtMost } from '../../stats/exact-test.js';
import { mean, sum } from '../../stats/summary.js';
import type { Drop } from './drop.js';
import { type Group, wholeSuite } from './groups.js';
import type { Measures, ScoreMeasure } from './measures.js';
import { type DropTest, type Flagged, narrowest } from './narrowest.js';
import type { Suite } from './suites.js';

export interface ScoredSuite extends ScoreMeasure {
  estimate: MeanEstimate;
}

export function estimateScores({ scores }: Measures): ScoredSuite[] {
  return scores.flatMap((score) => {
    const estimate = compare(score.cases, scoreValues(score.name), meanDifference);
    return estimate ? [{ ...score, estimate, tested: score.tested && !estimate.underFloor }] : [];
  });
}

const OPPOSITE: Record<Effect, Effect> = {
  helped: 'made it worse',
  'made it worse': 'helped',
  "can't tell yet": "can't tell yet",
};

export function scoreEffect(estimate: MeanEstimate, { better }: ScoreKind): Effect | null {
  const ifHigher = estimate.identical ? null : effectOf(estimate);
  return ifHigher && better === 'lower' ? OPPOSITE[ifHigher] : ifHigher;
}

/** The one-sided p of a change for the worse. It is 1 under the floor for a word. */
function pWorse(estimate: MeanEstimate | undefined, { better }: ScoreKind): number {
  if (estimate?.p === undefined || estimate.underFloor) return 1;
  return better === 'lower' ? 1 - estimate.p : estimate.p;
}

/** The distinct harnesses, evals and slices with enough pairs of this score. */
function testableParts(suite: Suite, parts: Group[], { cases }: ScoreMeasure): Group[] {
  const hasScore = cases.length < suite.cases.length ? new Set(cases) : undefined;
  const distinct = new Map<string, Group>();
  for (const part of cases.length > FEWEST_CASES ? parts : []) {
    if (part.scope === 'cell') continue;
    const own = hasScore ? part.cases.filter((member) => hasScore.has(member)) : part.cases;
    if (own.length < FEWEST_CASES || own.length === cases.length) continue;
    entryOf(distinct, own.map(({ index }) => index).join(), () => ({ ...part, cases: own }));
  }
  return [...distinct.values()];
}

/** Half of a score's share goes to the suite, and half to its parts in equal pieces. */
export function flagScore(
  score: ScoredSuite,
  suite: Suite,
  parts: Group[],
  share: number,
): (Flagged & { estimate: MeanEstimate })[] {
  const smaller = testableParts(suite, parts, score);
  const whole = {
    group: { ...wholeSuite(suite), cases: score.cases },
    estimate: score.estimate,
    limit: smaller.length > 0 ? share / 2 : share,
  };
  const limit = share / 2 / smaller.length;
  const others = smaller.map((group) => ({
    group,
    estimate: meanDifference(valuesOf(group.cases, scoreValues(score.name))),
    limit,
  }));
  return [whole, ...others]
    .map((test) => ({ ...test, p: pWorse(test.estimate, score.kind) }))
    .filter(({ p, limit }) => isAtMost(p, limit));
}

function scoreDropTest(name: string, kind: ScoreKind): DropTest {
  const measure = scoreValues(name);
  const sign = kind.better === 'lower' ? -1 : 1;
  return {
    dropOf: (member) => sum(valuesOf([member], measure), ({ head, base }) => sign * (mean(base) - mean(head))),
    showsDrop: (cases) => isAtMost(pWorse(compare(cases, measure, meanDifference), kind), ALPHA),
  };
}

export function scanScore(score: ScoredSuite, suite: Suite, parts: Group[], share: number): Drop[] {
  const flagged = flagScore(score, suite, parts, share).filter(
    ({ estimate }) => Math.abs(estimate.change) >= score.tolerance - SLACK,
  );
  const test = scoreDropTest(score.name, score.kind);
  const named = new Set(narrowest(flagged, test));
  return flagged
    .filter((each) => named.has(each))
    .map((each) => ({
      ...each,
      suite,
      kind: 'score',
      measure: score.name,
      effect: scoreEffect(each.estimate, score.kind),
      dropOf: test.dropOf,
    }));
}
