// Fresh attempts count only if they are of the same model, arm and question as the first run's.

import { aligned } from '../../baseline/match/align.js';
import { countsOfRun, talliesByCellCase } from '../../model/cells.js';
import { say } from '../../model/message.js';
import type { CaseTally, Run } from '../../model/run.js';
import { counted } from '../../model/tally.js';
import { failure } from './shell.js';

/** Inspect numbers the samples that have no id, after any shuffle. A named case's input may hold a date, and so vary. */
function isAnotherQuestion(first: CaseTally, fresh: CaseTally, asked: Set<number | undefined>): boolean {
  if (!/^\d+$/.test(first.case.key)) return false;
  if (first.case.inputs && fresh.case.inputs) return first.case.inputs !== fresh.case.inputs;
  // A transcript may vary too, so it counts only where it is another case's.
  if (first.question === undefined || fresh.question === undefined || first.hasOtherQuestions) return false;
  return fresh.question !== first.question && asked.has(fresh.question);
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
  const before = talliesByCellCase(first);
  const asked = new Set([...before.values()].map(({ question }) => question));
  for (const [key, again] of talliesByCellCase(run)) {
    const own = before.get(key);
    if (own && isAnotherQuestion(own, again, asked))
      throw failure(
        say`Case ${own.case.key} had another input than in the first run, so its number names no one case. Give each case a stable id, or shuffle with a fixed seed.`,
      );
  }
  return run;
}
