import { effectOf } from '../../compare/lift.js';
import type { MeasuredCell } from '../../compare/measured-cell.js';
import type { RateEstimate } from '../../compare/methods/rate-estimate.js';
import { settingIn } from '../../config/policy.js';
import { type Finding, finding } from '../../model/finding.js';
import { countOf, listOf, type Message, say, trusted } from '../../model/message.js';
import { AGAINST, type Against } from '../../model/run.js';
import { interval, percent, points } from '../../report/text/figures.js';
import { providerStep } from '../../report/text/next-step.js';
import { dropIn, OTHER_SIDE } from '../../report/text/subjects.js';
import { mainAgainst } from '../../report/types/report.js';
import { ALPHA } from '../../stats/distributions.js';
import { round3 } from '../../stats/summary.js';
import { fallenCases } from '../culprits.js';
import { breach, type GatingCell, type Rule, type RuleContext } from '../rule.js';

const FAIL_ON_WORSE = say`\`fail-on-worse\``;

interface Chance {
  cell: GatingCell;
  against: Against;
  estimate: RateEstimate;
  origin: Message;
  /** The setting that asks for it. */
  rule: Message;
}

/** Each chance that the rule has to turn this run red. Under `pool-lift`, it also guards each eval of a pool. */
function chancesToFail({ rated, heldPools }: RuleContext): Chance[] {
  const pooled = new Set<MeasuredCell>(heldPools.flatMap(({ members }) => members));
  return rated.flatMap((cell) => {
    const [own, ofPool] = [settingIn(cell.heldTo.layers, 'failOnWorse'), settingIn(cell.heldTo.layers, 'poolLift')];
    return AGAINST.flatMap((against) => {
      const estimate = cell.versus[against]?.estimate;
      if (estimate && own?.value) return [{ cell, against, estimate, origin: own.origin, rule: FAIL_ON_WORSE }];
      const isGuarded = pooled.has(cell) && against === mainAgainst(cell.cell);
      return estimate && ofPool && isGuarded
        ? [{ cell, against, estimate, origin: ofPool.origin, rule: say`\`pool-lift\`` }]
        : [];
    });
  });
}

export function isConfidentlyWorse(estimate: RateEstimate, alpha = ALPHA): boolean {
  return effectOf(estimate) === 'made it worse' && estimate.intervalAt(alpha).hi < 0;
}

function breachOf({ cell, against, estimate, origin, rule }: Chance): Finding {
  // The table then shows a wider interval, so this one must say what it is.
  const level = cell.versus[against]?.decisive?.level ? '95% interval ' : '';
  const size = trusted(`${points(estimate.change)} points (${level}${interval(estimate.exactInterval)})`);
  const cases = fallenCases(cell, against);
  const next = providerStep(cases) ?? say`Find what the change broke, and fix or revert it.`;
  const message = say`Against ${OTHER_SIDE[against]} it is at ${size}, more than noise explains, which ${rule} (from ${origin}) blocks.`;
  return breach(cell, 'worse', message, {
    origin,
    against,
    cases,
    next,
    brief: say`confidently worse`,
    headline: say`${cell.name} fell from ${trusted(percent(estimate.base))} to ${trusted(percent(estimate.head))}`,
    figures: { points: round3(estimate.change), ...estimate.interval },
  });
}

function whyItHeldBack(chances: Chance[], alpha: number): Finding[] {
  const comparisons = countOf(chances.length, 'comparison');
  const letThrough = chances
    .filter(({ estimate }) => effectOf(estimate) === 'made it worse' && !isConfidentlyWorse(estimate, alpha))
    .map(({ cell, against, estimate }) => dropIn(cell.name, estimate.change, against));
  const powerless = chances.filter(
    ({ estimate, rule }) => rule === FAIL_ON_WORSE && !estimate.couldShowDrop(alpha),
  ).length;
  const found: Finding[] = [];
  if (letThrough.length > 0) {
    const message = say`With ${comparisons}, a drop of this size could be chance, so it was let through: ${listOf(letThrough, 3)}. Run that eval more times to be sure.`;
    found.push(finding('caution', 'drop-within-correction', message));
  }
  if (powerless > 0) {
    const figures = { powerless, comparisons: chances.length };
    const message = say`\`fail-on-worse\` could not have fired on ${powerless} of ${comparisons}: there were too few attempts to show even a total drop. Add runs (at least 4) or cases (at least 6).`;
    found.push(finding('caution', 'too-few-for-fail-on-worse', message, { figures }));
  }
  return found;
}

/** Each interval is widened for the number of comparisons, or many unchanged cells would often be red. */
export const failOnWorse: Rule = (context) => {
  const chances = chancesToFail(context);
  const alpha = ALPHA / chances.length;
  return {
    tested: chances.map(({ cell }) => cell),
    marks: chances.map(({ cell, against, estimate }) => ({
      cell,
      against,
      mark: { widenedHi: estimate.intervalAt(alpha).hi },
    })),
    findings: [
      ...chances.filter(({ estimate }) => isConfidentlyWorse(estimate, alpha)).map(breachOf),
      ...whyItHeldBack(chances, alpha),
    ],
  };
};
