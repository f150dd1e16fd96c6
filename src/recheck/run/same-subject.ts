// Fresh attempts count only if they are of the same model, arm and question as the first run's.

import { aligned } from '../../baseline/match/align.js';
import { countsOfRun, talliesByCellCase } from '../../model/cells.js';
import { say } from '../../model/message.js';
import type { Case, Run } from '../../model/run.js';
import { counted } from '../../model/tally.js';
import { failure } from './shell.js';

/** Inspect numbers the samples that have no id, after any shuffle. A named case's input may hold a date, and so vary. */
function isAnotherQuestion(first: Case, fresh: Case | undefined): boolean {
  return /^\d+$/.test(first.key) && Boolean(first.inputs && fresh?.inputs) && first.inputs !== fresh?.inputs;
}

/** The fresh run under the first run's names. Ends the recheck if it tested something else. */
export function alignedWithFirst(first: Run, fresh: Run): Run {
  const { run, matches } = aligned(first, fresh);
  const swap = matches.find(({ kind }) => kind === 'harness' || kind === 'arm');
  // A run that crashed may not name its model.
  if (swap && counted(countsOfRun(fresh)) > 0)
    throw failure(
      say`Its results are of ${swap.before}, and the first run's are of ${swap.after}. Give \`recheck\` the flags and variables that the first run had.`,
    );
  const again = talliesByCellCase(run);
  for (const [key, { case: own }] of talliesByCellCase(first)) {
    if (isAnotherQuestion(own, again.get(key)?.case))
      throw failure(
        say`Case ${own.key} had another input than in the first run, so its number names no one case. Give each case a stable id, or shuffle with a fixed seed.`,
      );
  }
  return run;
}
