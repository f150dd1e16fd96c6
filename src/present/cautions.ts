import { countOf, listOf, type Message, ours, say } from '../model/message.js';
import { COMPARISONS, type Report } from '../model/report.js';
import { counted } from '../model/tally.js';
import { interval, passes, points } from '../wording/figures.js';
import { cellInEval } from '../wording/subjects.js';

/** What a reviewer should know although it blocks nothing: above all, drops that no rule caught. */
export function cautionsOf({ evals, comparisons }: Report): Message[] {
  const unblocked: Message[] = [];
  const widenedAway: Message[] = [];
  const untested: Message[] = [];
  let powerless = 0;
  for (const evaluation of evals) {
    for (const cell of evaluation.cells) {
      if (cell.untested)
        untested.push(
          say`${cellInEval(evaluation, cell)} (${ours(passes({ pass: cell.pass, counted: counted(cell) }))})`,
        );
      for (const against of COMPARISONS) {
        const lift = cell[against];
        if (lift?.caveats.includes('too-few-for-fail-on-worse')) powerless++;
        if (lift?.effect !== 'made it worse') continue;
        const drop = say`${cellInEval(evaluation, cell)} (${ours(points(lift.points))} points${ours(against === 'sinceBase' ? ' since base' : '')})`;
        if (lift.caveats.includes('worse-not-after-widening')) widenedAway.push(drop);
        else if (cell.gating && cell.outcome === 'pass') unblocked.push(drop);
      }
    }
  }
  const when = (holds: number, caution: Message) => (holds > 0 ? [caution] : []);
  return [
    ...when(
      unblocked.length,
      say`A drop passed its gate: ${listOf(unblocked, 3)}. Set \`fail-on-worse\` to block such drops.`,
    ),
    ...when(
      widenedAway.length,
      say`A drop did not survive widening the interval for ${countOf(comparisons, 'comparison')}, so \`fail-on-worse\` let it through: ${listOf(widenedAway, 3)}. Run that eval more times to be sure.`,
    ),
    ...when(
      powerless,
      say`\`fail-on-worse\` could not have fired on ${powerless} of ${countOf(comparisons, 'comparison')}: there were too few attempts to show even a total drop. Add runs (4 a side at the least) or cases (6).`,
    ),
    ...when(
      untested.length,
      say`No rule tested ${listOf(untested, 3)}: there was no lift for \`min-lift\` or \`fail-on-worse\` to judge. Set \`gate\` to hold such cells to a pass rate.`,
    ),
  ];
}

/** Verdicts that only this run and earlier ones together can reach. */
export function pooledVerdicts({ effects }: Report): Message[] {
  return effects.flatMap(({ beyondThisRun, lo, hi, points: lift, cell = '', vs = '', eval: id, strata = 0 }) => {
    if (!beyondThisRun || lo === null || hi === null || lift === null) return [];
    const size = ours(`${points(lift)} points (${interval({ lo, hi })})`);
    return [
      say`Pooled over ${strata} runs, ${cell} in ${id ?? ''} is at ${size} against ${vs}: an effect that this run alone could not show. History never gates.`,
    ];
  });
}
