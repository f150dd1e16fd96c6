import { entryOf } from '../model/collections.js';
import { type CheckReport, FEWEST_ATTEMPTS, type Passes } from '../model/report.js';
import type { CaseTally, Cell } from '../model/run.js';
import { sumOf } from '../model/tally.js';
import { compare } from './estimate.js';
import { fewestCounted, liftMethod, liftOf, passesOf } from './lift.js';
import { checkRate } from './measures.js';
import { pairUp, type Side } from './pairing.js';

/** For each check, the cases that have it. */
function sidesByCheck({ cases }: Cell): Map<string, Side> {
  const sides = new Map<string, Map<string, CaseTally>>();
  for (const [key, tally] of cases) {
    for (const label of tally.checks?.keys() ?? [])
      entryOf(sides, label, () => new Map<string, CaseTally>()).set(key, tally);
  }
  return sides;
}

function passesIn(side: Side | undefined, label: string): Passes {
  return passesOf(sumOf([...(side?.values() ?? [])].flatMap((tally) => tally.checks?.get(label) ?? [])));
}

/** Each check's pass count, beside the control's. One that several cases share is paired by case. */
export function checksOf(cell: Cell, control: Cell | undefined): CheckReport[] {
  const [own, others] = [sidesByCheck(cell), control && sidesByCheck(control)];
  return [...cell.checks].map(([label, failure]) => {
    const [ours, theirs] = [own.get(label), others?.get(label)];
    const report = { label, ...passesIn(ours, label), failure };
    if (!control || !ours || !theirs) return report;
    const { cases, size, byCase } = pairUp(ours, theirs, false);
    const estimate = compare(cases, checkRate(label), liftMethod(byCase));
    const lift =
      estimate && fewestCounted(estimate) >= FEWEST_ATTEMPTS ? liftOf(estimate, control.key, size) : undefined;
    return { ...report, control: passesIn(theirs, label), lift };
  });
}
