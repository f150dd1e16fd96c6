import { contrastOf, fewestCounted, liftOf } from '../compare/contrast.js';
import { spansCases } from '../compare/rates.js';
import { type CheckReport, FEWEST_ATTEMPTS } from '../model/report.js';
import type { Cell } from '../model/run.js';
import { counted, sumOf } from '../model/tally.js';

/** Each check's pass count, beside the control's. One that several cases share is paired by case. */
export function checksOf(cell: Cell, control: Cell | undefined): CheckReport[] {
  return [...cell.checks].map(([label, { cases, failure }]) => {
    const ours = sumOf(cases.values());
    const report: CheckReport = { label, pass: ours.pass, counted: counted(ours), failure };
    const other = control?.checks.get(label);
    if (!control || !other) return report;
    const theirs = sumOf(other.cases.values());
    report.control = { pass: theirs.pass, counted: counted(theirs) };
    const contrast = contrastOf(cases, other.cases, spansCases([cases, other.cases]));
    if (contrast && fewestCounted(contrast) >= FEWEST_ATTEMPTS) report.lift = liftOf(contrast, control.key);
    return report;
  });
}
