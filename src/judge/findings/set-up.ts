// How the evals were run and read, where another way would tell more.

import type { MeasuredCell } from '../../compare/measured-cell.js';
import { type Finding, finding } from '../../model/finding.js';
import { countOf, distinct, say, trusted } from '../../model/message.js';
import { chance } from '../../report/text/figures.js';
import { FEWEST_ATTEMPTS } from '../../report/types/report.js';
import type { JudgedEval } from '../verdict.js';
import type { Finder } from './finder.js';

function repeatsACase({ cell }: MeasuredCell, times: number): boolean {
  for (const { pass, fail, error } of cell.cases.values()) if (pass + fail + error >= times) return true;
  return false;
}

export const readingNotes: Finder = ({ evidence }) => {
  const { notes, cautions, replays } = evidence.run;
  const replayed = say`${countOf(replays, 'attempt was a replay', 'attempts were replays')} from the tool's cache. They count, without their effort, but are not new evidence: turn the cache off.`;
  return [
    ...distinct(cautions).map((caution) => finding('caution', 'reading', caution)),
    ...notes.map((note) => finding('note', 'reading', note)),
    ...(replays > 0 ? [finding('note', 'replays', replayed, { figures: { replays } })] : []),
  ];
};

export const repeatHints: Finder = ({ evals }) => {
  const few = evals.filter(
    ({ family, cells }) =>
      !family && cells.some((cell) => cell.lift && repeatsACase(cell, 2) && !repeatsACase(cell, FEWEST_ATTEMPTS)),
  );
  const strict = evals.filter(({ cells }) =>
    cells.some((cell) => cell.terms?.gate.value === 'all' && repeatsACase(cell, 2)),
  );
  const found: Finding[] = [];
  if (few.length > 0) {
    const message = say`Hint: ${countOf(few.length, 'comparison runs', 'comparisons run')} only 2 or 3 times a cell. An effect word, or a verdict on effort, takes 4 runs a side.`;
    found.push(finding('note', 'few-repeats', message));
  }
  if (strict.length > 0) {
    const message = say`Hint: ${countOf(strict.length, 'eval repeats', 'evals repeat')} under \`gate: all\`, which gets harder with every run: an agent that passes 85% of attempts gets through five of them 44% of the time. A \`passRate\` is steadier.`;
    found.push(finding('note', 'repeats-under-all', message));
  }
  return found;
};

/** Arms that fail side by side with no control are the usual first run, and the baseline was never meant to gate. */
export function missingControl({ report: { id, outcome, cells } }: JudgedEval): Finding[] {
  const uncast = cells.every(({ role, sandbox, sinceBase }) => role === 'plain' && sandbox === undefined && !sinceBase);
  const hasArms = cells.some(({ arm }) => arm !== cells[0]?.arm);
  if (!uncast || !hasArms || outcome === 'pass' || outcome === 'skipped') return [];
  const message = say`If one of these arms is the baseline, name it with \`control\`: it then only reports, and the others get a lift.`;
  return [finding('advice', 'name-the-control', message, { subject: { eval: id } })];
}

export const suiteLuck: Finder = ({ suiteChance, totals: { failed } }) => {
  if (suiteChance === undefined || failed < 2) return [];
  const message = say`At these pass rates, the whole suite gets through \`gate: all\` ${trusted(chance(suiteChance))} of the time.`;
  return [finding('advice', 'suite-chance', message, { figures: { chance: suiteChance } })];
};
