// Drops that both commits showed alike when run again, and that are not cleared all the same.

import { type Finding, finding } from '../../model/finding.js';
import { joined, say } from '../../model/message.js';
import type { WholeRun } from '../../model/recheck.js';
import { movement, subjectOf } from '../../scan/drop.js';
import { namesOf } from './findings.js';
import { freshCases, type Rechecked, type RecheckedScan } from './rechecked-scan.js';

const SAME_CODE = say`Check that \`recheck-setup\` installs the base's own, and that the command starts whatever it tests.`;

/** The base's copy may be running this commit's code. */
function baseFailsToo(all: Rechecked[]): Finding[] {
  const drops = all.filter(({ result, flagged }) => result.baseFails && flagged);
  if (drops.length === 0) return [];
  const message = say`The first run fell in ${namesOf(drops)}. Run again, the base commit fails those cases too, although its stored run passed them, so nothing is cleared. Either the provider has changed, or the copy of the base runs this commit's code. ${SAME_CODE} Then run the evals on the base branch again.`;
  const brief = say`the base commit fails these cases too`;
  return [finding('problem', 'base-fails-too', message, { brief, acceptable: true })];
}

function inWholeRun(all: Rechecked[], drop: WholeRun['drop']): Finding[] {
  const drops = all.filter(({ result }) => result.wholeRun?.drop === drop);
  if (drops.length === 0) return [];
  const figures = drops.slice(0, 3).flatMap(({ result, test, group }) => {
    const estimate = result.wholeRun && test.estimateOf(freshCases(group.cases, result.wholeRun.fresh));
    return estimate ? [say`${subjectOf(test, group)} ${movement(test, estimate)}`] : [];
  });
  const shown = say`In a second whole run of this commit, against the stored base, ${joined(figures, ', and ')}.`;
  if (drop === 'on both') {
    const message = say`${shown} But the base commit has fallen too, so nothing is cleared. Either the provider is having a bad hour, or both sides ran the same code, as when they call one server. ${SAME_CODE} If they do, run the job again later.`;
    const brief = say`the drop came back, and the base commit has it too`;
    return [finding('problem', 'same-on-both', message, { brief, acceptable: true })];
  }
  if (drop === 'here') {
    const message = say`${shown} Run side by side with the base, the cases did not show that. Look for what only a whole run has: state that leaks from one case to the next, or load.`;
    const brief = say`it fails only in a whole run`;
    return [finding('breach', 'fails-in-whole-run', message, { brief, section: 'recheck' })];
  }
  const message = say`${shown} That may be chance, and the drop did not hold side by side with the base. Look at those cases before you merge, or run the job again.`;
  const brief = say`a drop in ${namesOf(drops, 1)} may have come back`;
  return [finding('doubt', 'whole-run-unsure', message, { brief })];
}

/** A rule that needs no setting. */
export function unclearedDrops({ rechecked }: { rechecked?: RecheckedScan }): { findings: Finding[] } {
  const all = rechecked?.all ?? [];
  const ofWholeRun = (['here', 'on both', 'unsure'] as const).flatMap((drop) => inWholeRun(all, drop));
  return { findings: [...baseFailsToo(all), ...ofWholeRun] };
}
