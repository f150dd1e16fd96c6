import type { Policy } from '../../config/policy.js';
import { mapValues } from '../../model/collections.js';
import { listOf, type Message, say } from '../../model/message.js';
import { passOrFail, type ReadCell, type Reading } from '../../model/reading.js';
import type { Cell, Run } from '../../model/run.js';
import { emptyCell, tallyIn } from '../../model/tally.js';
import { addAttempt } from './add-attempt.js';
import { type Cut, cutFor, decidingScore, isCut, reaches } from './cut.js';

/** What came up while one eval was graded, which its reader should be told. */
interface Seen {
  graded: boolean;
  failuresUnscored: boolean;
}

function gradeCell({ attempts, cases, ...head }: ReadCell, cut: Cut, seen: Seen): Cell {
  const cell = emptyCell(head);
  const scorer = cut.scorer ?? cut.scoring.main;
  // Two runs that were read by different scorers are not repeats of each other.
  if (cut.scoring.rivals && scorer) {
    for (const ofCase of cases.values()) tallyIn(cell, { ...ofCase, fingerprint: { parts: { scorer } } });
  }
  for (const attempt of attempts) {
    if (attempt.outcome && !isCut(attempt, cut)) {
      addAttempt(cell, attempt, attempt.outcome, cut);
      continue;
    }
    const decider = decidingScore(attempt, cut);
    addAttempt(
      cell,
      attempt,
      decider ? passOrFail(reaches(decider, cut)) : (attempt.ifUnscored ?? 'skipped'),
      cut,
      decider,
    );
    seen.graded ||= decider !== undefined && decider.value !== 0 && decider.value !== 1;
    seen.failuresUnscored ||= !decider && attempt.outcome === 'fail';
  }
  return cell;
}

function choiceNotes({ scorer, scoring: { main, choices = [] } }: Cut, seen: Seen): Message[] {
  if (scorer !== undefined)
    return seen.failuresUnscored ? [say`Some failed tests have no ${scorer} score, so they count as skipped.`] : [];
  const others = choices.filter((name) => name !== main);
  return main !== undefined && others.length > 0
    ? [say`Read the first scorer, ${main}. Set \`scorer\` to read another: ${listOf(others)}.`]
    : [];
}

/** The one step that applies `scorer` and `pass-score`. It keeps tallies, and lets go of the attempts. */
export function grade({ scoring, ...reading }: Reading, policy: Policy, file: string): Run {
  const run: Run = { ...reading, evals: new Map(), notes: [...reading.notes] };
  for (const [id, evaluation] of reading.evals) {
    const cut = cutFor(id, scoring, policy, file);
    const seen = { graded: false, failuresUnscored: false };
    run.evals.set(id, { ...evaluation, cells: mapValues(evaluation.cells, (cell) => gradeCell(cell, cut, seen)) });
    run.namedScores ||= cut.scorer !== undefined;
    run.notes.unshift(...choiceNotes(cut, seen));
    const explanation = scoring.explainCut?.({ passScore: cut.passScore, graded: seen.graded });
    if (explanation) run.notes.push(explanation);
  }
  return run;
}
