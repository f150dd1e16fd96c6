import { countOf, listOf, type Message, ours, say } from '../model/message.js';
import { type EvalReport, FEWEST_ATTEMPTS } from '../model/report.js';
import type { Run } from '../model/run.js';
import type { MeasuredCell, MeasuredEval } from './measure.js';
import { originsOf, RECORD } from './terms.js';

export interface JudgedEval extends MeasuredEval {
  report: EvalReport;
}

function runsPerCase({ cell }: MeasuredCell): number {
  let most = 0;
  for (const { pass, fail, error } of cell.cases.values()) most = Math.max(most, pass + fail + error);
  return most;
}

/** Cells whose recorded rule alone gave another outcome here than the record stores. */
export function disagreements(evals: JudgedEval[]): Message[] {
  const differing = evals.flatMap(({ cells, report }) =>
    cells.flatMap(({ cell, sourced }, index) => {
      const [stored, recomputed] = [cell.recorded?.outcome, report.cells[index]?.outcome];
      const asRecorded =
        sourced && cell.recorded?.gate !== 'none' && originsOf(sourced).every((origin) => origin === RECORD);
      if (!asRecorded || !stored || !recomputed || stored === recomputed) return [];
      return [say`${cell.key} of ${report.title} (stored ${ours(stored)}, here ${ours(recomputed)})`];
    }),
  );
  if (differing.length === 0) return [];
  return [
    say`The record's stored outcome differs from the one recomputed from its attempts, which decides: ${listOf(differing, 3)}.`,
  ];
}

function hints(evals: JudgedEval[]): Message[] {
  const few = evals.filter(
    ({ family, cells }) =>
      !family &&
      cells.some((measured) => measured.lift && runsPerCase(measured) > 1 && runsPerCase(measured) < FEWEST_ATTEMPTS),
  );
  const strict = evals.filter(({ cells }) =>
    cells.some((measured) => measured.sourced?.rule.gate === 'all' && runsPerCase(measured) > 1),
  );
  const found: Message[] = [];
  if (few.length > 0) {
    found.push(
      say`Hint: ${countOf(few.length, 'comparison runs', 'comparisons run')} only 2 or 3 times a cell. An effect word, or a verdict on effort, takes 4 runs a side.`,
    );
  }
  if (strict.length > 0) {
    found.push(
      say`Hint: ${countOf(strict.length, 'eval repeats', 'evals repeat')} under \`gate: all\`, which gets harder with every run: an agent that passes 85% of attempts gets through five of them 44% of the time. A \`passRate\` is steadier.`,
    );
  }
  return found;
}

export function notesOf(run: Run, evals: JudgedEval[]): Message[] {
  const replays = say`${countOf(run.replays, 'attempt was a replay', 'attempts were replays')} from the tool's cache. They count, without their effort, but are not new evidence: turn the cache off.`;
  return [...run.notes, ...(run.replays > 0 ? [replays] : []), ...hints(evals)];
}
