import { contrastOf, fewestCounted, liftOf } from '../compare/contrast.js';
import { spansCases } from '../compare/rates.js';
import { entryOf } from '../model/collections.js';
import { type CheckReport, FEWEST_ATTEMPTS } from '../model/report.js';
import type { Cell, Sample } from '../model/run.js';
import { counted, sumOf } from '../model/tally.js';

/** Each check's results, by case. */
function resultsByCheck({ cases }: Cell): Map<string, Map<string, Sample>> {
  const byCheck = new Map<string, Map<string, Sample>>();
  for (const [key, { checks = [] }] of cases) {
    for (const [label, results] of checks) entryOf(byCheck, label, () => new Map<string, Sample>()).set(key, results);
  }
  return byCheck;
}

/** Each check's pass count, beside the control's. One that several cases share is paired by case. */
export function checksOf(cell: Cell, control: Cell | undefined): CheckReport[] {
  const [own, others] = [resultsByCheck(cell), control && resultsByCheck(control)];
  return [...cell.checks].map(([label, failure]) => {
    const cases = own.get(label) ?? new Map<string, Sample>();
    const ours = sumOf(cases.values());
    const report: CheckReport = { label, pass: ours.pass, counted: counted(ours), failure };
    const other = others?.get(label);
    if (!control || !other) return report;
    const theirs = sumOf(other.values());
    report.control = { pass: theirs.pass, counted: counted(theirs) };
    const contrast = contrastOf(cases, other, spansCases([cases, other]));
    if (contrast && fewestCounted(contrast) >= FEWEST_ATTEMPTS) report.lift = liftOf(contrast, control.key);
    return report;
  });
}
