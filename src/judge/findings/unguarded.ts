import { passesOf } from '../../compare/lift.js';
import { type Finding, finding } from '../../model/finding.js';
import { listOf, ours, say } from '../../model/message.js';
import { COMPARISONS } from '../../model/report.js';
import { passes } from '../../wording/figures.js';
import { dropIn } from '../../wording/subjects.js';
import type { JudgedCell } from '../verdict.js';

/** Drops that no rule was set to catch. */
export function unblockedDrops(cells: JudgedCell[]): Finding[] {
  const drops = cells.flatMap(({ name, report }) =>
    COMPARISONS.flatMap((against) => {
      const lift = report[against];
      const unruled = lift?.effect === 'made it worse' && lift.widenedHi === undefined;
      return unruled && report.gating && report.outcome === 'pass' ? [dropIn(name, lift.points, against)] : [];
    }),
  );
  const message = say`A drop passed its gate: ${listOf(drops, 3)}. Set \`fail-on-worse\` to block such drops.`;
  return drops.length > 0 ? [finding('caution', 'drop-not-blocked', message)] : [];
}

export function untestedCells(cells: JudgedCell[]): Finding[] {
  const names = cells
    .filter(({ report }) => report.untested)
    .map(({ name, counts }) => say`${name} (${ours(passes(passesOf(counts)))})`);
  const message = say`No rule tested ${listOf(names, 3)}: there was no lift for \`min-lift\` or \`fail-on-worse\` to judge. Set \`gate\` to hold such cells to a pass rate.`;
  return names.length > 0 ? [finding('caution', 'untested', message)] : [];
}
