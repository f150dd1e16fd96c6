import { compare, valuesOf } from '../../compare/estimate.js';
import { scoreValues } from '../../compare/measures.js';
import { type MeanEstimate, meanDifference } from '../../compare/methods/padded-t.js';
import { entryOf } from '../../model/collections.js';
import { SLACK } from '../../model/gate.js';
import { FEWEST_CASES } from '../../model/report/report.js';
import { isAtMost } from '../../stats/exact-test.js';
import { asDrop, type Drop } from './drop.js';
import { type Group, wholeSuite } from './groups.js';
import { pWorse, scoreTest } from './measure-test.js';
import type { Measures, ScoreMeasure } from './measures.js';
import { type Flagged, narrowest } from './narrowest.js';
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

export function scanScore(score: ScoredSuite, suite: Suite, parts: Group[], share: number): Drop[] {
  const flagged = flagScore(score, suite, parts, share).filter(
    ({ estimate }) => Math.abs(estimate.change) >= score.tolerance - SLACK,
  );
  const test = scoreTest(score);
  const named = new Set(narrowest(flagged, test));
  return flagged.filter((each) => named.has(each)).flatMap((each) => asDrop(suite, test, each));
}
