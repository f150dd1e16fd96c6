import { effectOf, stateOf } from '../../compare/lift.js';
import { type MeasuredCell, minLiftOf } from '../../compare/measured-cell.js';
import type { RateEstimate } from '../../compare/methods/rate-estimate.js';
import type { Sourced } from '../../config/policy.js';
import { type Message, say, trusted } from '../../model/message.js';
import type { Recheck } from '../../model/recheck.js';
import { canSettle } from '../../recheck/results/lifts.js';
import { apart, settingShare, signed } from '../../report/text/figures.js';
import { FEWEST_ATTEMPTS, mainAgainst } from '../../report/types/report.js';
import { fallenCases } from '../culprits.js';
import { breach, combined, type GatingCell, type Rule, type Ruling } from '../rule.js';
import { controlOnlyErrored } from './outages.js';
import { noControl } from './something-to-compare.js';

export function missesMinLift({ interval }: RateEstimate, bar: number): boolean {
  return interval.lo < bar;
}

function withoutLift(cell: GatingCell, origin: Message): Ruling {
  if (cell.cell.role !== 'variant' || controlOnlyErrored(cell)) return {};
  const message = say`\`minLift\` (from ${origin}) needs a lift, and no control ran the same cases on this model.`;
  return { findings: [noControl(cell, origin, message)] };
}

/** The advice is given once for all lifts, by `liftAdvice`. */
function holdToBar(
  cell: MeasuredCell,
  estimate: RateEstimate,
  { value: bar, origin }: Sourced<number>,
  recheck: Recheck | undefined,
  isPool = false,
): Ruling {
  const against = mainAgainst(cell.cell);
  const state = recheck?.lifts && canSettle(against, recheck) ? stateOf(estimate, bar) : undefined;
  const missedMinLift = state ? state !== 'proven' : missesMinLift(estimate, bar);
  const ruling = { tested: [cell], marks: [{ cell, against, mark: { minLift: bar, missedMinLift, state } }] };
  if (!missedMinLift) return ruling;

  const [lowest, shownBar] = apart(estimate.exactInterval.lo, bar);
  const rule = trusted(`\`minLift: ${settingShare(bar)}\``);
  const lift = isPool ? say`The lift of ${cell.name}` : say`The lift`;
  const message = say`${lift}${against === 'base' ? say` since the base run` : say``} could be as low as ${trusted(signed(lowest))}, and \`minLift\` (from ${origin}) asks for ${trusted(bar === 0 ? 'a proven gain' : signed(shownBar))}.`;
  const tooFew = say`${lift} rests on under ${FEWEST_ATTEMPTS} attempts a side, so it does not yet prove \`minLift\` (from ${origin}).`;
  const found = breach(cell, 'min-lift', estimate.exactInterval.lo < bar ? message : tooFew, {
    origin,
    against,
    rule,
    section: 'table',
    isTentative: stateOf(estimate, bar) === 'open',
    headline: say`${cell.name} fails ${rule}`,
    figures: { lo: estimate.interval.lo, minLift: bar },
    cases: effectOf(estimate) === 'made it worse' ? fallenCases(cell, against) : [],
  });
  // A pool is no cell of the report, so its finding is about the run.
  return { ...ruling, findings: [isPool ? { ...found, subject: undefined } : found] };
}

const decisiveOf = (cell: MeasuredCell) => cell.versus[mainAgainst(cell.cell)]?.decisive;

/** Holds each cell to its `minLift` or, under `pool-lift`, each pool to the strictest of its cells'. */
export const minLift: Rule = ({ rated, pools, heldPools, evidence: { recheck } }) => {
  const held = new Set(heldPools.flatMap(({ members }) => members));
  const ofCells = rated.map((cell): Ruling => {
    const [setting, estimate] = [minLiftOf(cell), decisiveOf(cell)];
    if (!setting || held.has(cell)) return {};
    return estimate ? holdToBar(cell, estimate, setting, recheck) : withoutLift(cell, setting.origin);
  });
  const ofPools = pools.map((pool): Ruling => {
    const [setting, estimate] = [minLiftOf(pool), decisiveOf(pool)];
    if (!setting || !estimate) return {};
    // The mark makes the pool show the interval that `pool-lift` would read.
    return heldPools.includes(pool)
      ? holdToBar(pool, estimate, setting, recheck, true)
      : { marks: [{ cell: pool, against: mainAgainst(pool.cell), mark: {} }] };
  });
  return combined([...ofPools, ...ofCells]);
};
