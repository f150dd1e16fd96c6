import { effectOf } from '../../compare/lift.js';
import type { MeasuredCell } from '../../compare/measured-cell.js';
import type { RateEstimate } from '../../compare/methods/rate-estimate.js';
import { type Sourced, settingIn } from '../../config/policy.js';
import { type Message, say, trusted } from '../../model/message.js';
import { apart, settingShare, signed } from '../../report/text/figures.js';
import { mainAgainst } from '../../report/types/report.js';
import { fallenCases } from '../culprits.js';
import { breach, combined, type GatingCell, type Rule, type Ruling } from '../rule.js';
import { controlOnlyErrored } from './outages.js';

/** Undefined for a cell or a pool that is not held to one. */
function minLiftOf({ heldTo }: MeasuredCell): Sourced<number> | undefined {
  return heldTo && settingIn(heldTo.layers, 'minLift');
}

export function missesMinLift({ interval }: RateEstimate, bar: number): boolean {
  return interval.lo < bar;
}

function withoutLift(cell: GatingCell, origin: Message): Ruling {
  if (cell.cell.role !== 'variant' || controlOnlyErrored(cell)) return {};
  const message = say`\`minLift\` (from ${origin}) needs a lift, and no control ran the same cases on this model.`;
  const next = say`Run the control arm too.`;
  return { findings: [breach(cell, 'no-lift', message, { blocks: 'error', origin, next, brief: say`no control` })] };
}

/** The advice is given once for all lifts, by `liftAdvice`. */
function holdToBar(
  cell: MeasuredCell,
  estimate: RateEstimate,
  { value: bar, origin }: Sourced<number>,
  isPool = false,
): Ruling {
  const against = mainAgainst(cell.cell);
  const missedMinLift = missesMinLift(estimate, bar);
  const ruling = { tested: [cell], marks: [{ cell, against, mark: { minLift: bar, missedMinLift } }] };
  if (!missedMinLift) return ruling;

  const [lowest, shownBar] = apart(estimate.exactInterval.lo, bar);
  const rule = trusted(`\`minLift: ${settingShare(bar)}\``);
  const lift = isPool ? say`The lift of ${cell.name}` : say`The lift`;
  const message = say`${lift}${against === 'base' ? say` since the base run` : say``} could be as low as ${trusted(signed(lowest))}, and \`minLift\` (from ${origin}) asks for ${trusted(bar === 0 ? 'a proven gain' : signed(shownBar))}.`;
  const found = breach(cell, 'min-lift', message, {
    origin,
    against,
    rule,
    section: 'table',
    headline: say`${cell.name} fails ${rule}`,
    figures: { lo: estimate.interval.lo, minLift: bar },
    cases: effectOf(estimate) === 'made it worse' ? fallenCases(cell, against) : [],
  });
  // A pool is no cell of the report, so its finding is about the run.
  return { ...ruling, findings: [isPool ? { ...found, subject: undefined } : found] };
}

const decisiveOf = (cell: MeasuredCell) => cell.versus[mainAgainst(cell.cell)]?.decisive;

/** Holds each cell to its `minLift` or, under `pool-lift`, each pool to the strictest of its cells'. */
export const minLift: Rule = ({ rated, pools, heldPools }) => {
  const held = new Set(heldPools.flatMap(({ members }) => members));
  const ofCells = rated.map((cell): Ruling => {
    const [setting, estimate] = [minLiftOf(cell), decisiveOf(cell)];
    if (!setting || held.has(cell)) return {};
    return estimate ? holdToBar(cell, estimate, setting) : withoutLift(cell, setting.origin);
  });
  const ofPools = pools.map((pool): Ruling => {
    const [setting, estimate] = [minLiftOf(pool), decisiveOf(pool)];
    if (!setting || !estimate) return {};
    // The mark makes the pool show the interval that `pool-lift` would read.
    return heldPools.includes(pool)
      ? holdToBar(pool, estimate, setting, true)
      : { marks: [{ cell: pool, against: mainAgainst(pool.cell), mark: {} }] };
  });
  return combined([...ofPools, ...ofCells]);
};
