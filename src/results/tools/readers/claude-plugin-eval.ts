import * as v from 'valibot';
import { cellsOf } from '../../../model/cells.js';
import { say } from '../../../model/message.js';
import type { Attempt, Reading } from '../../../model/reading.js';
import { caseIn, cellIn, evalIn, newReading, oncePerLabel, passOrFail } from '../../../model/reading.js';
import { type Case, type Outcome, UNNAMED } from '../../../model/run.js';
import { isCounted } from '../../../model/tally.js';
import type { JsonDocument } from '../../syntax/json.js';
import { check, faultAt, lenient, Name, optional, rewriteWith } from '../../syntax/validate.js';
import { averaged, secondsToMs, tagsOf } from '../../values.js';

const AgentRun = v.object({
  passed: v.boolean(),
  score: optional.number,
  error: optional.text,
  durationSeconds: optional.number,
  costUsd: optional.number,
  turns: lenient(optional.number),
  skippedPaidGraders: optional.flag,
  graders: optional.objects({ name: Name, passed: optional.flag, scored: optional.flag, explanation: optional.text }),
});
type AgentRun = v.InferOutput<typeof AgentRun>;

const Aggregate = v.object({
  schemaVersion: v.number(),
  startedAt: optional.text,
  partial: optional.flag,
  partialReason: optional.text,
  suite: optional.object({ plugins: optional.objects({ name: Name }) }),
  cases: v.array(
    v.object({
      name: Name,
      promptMarkdown: optional.anything,
      tags: optional.anything,
      arms: v.record(Name, v.nullish(v.array(AgentRun))),
    }),
  ),
});

/** The tool scores a judge that did not answer as a failed check. */
function isDead({ scored, explanation }: AgentRun['graders'][number]): boolean {
  return scored !== false && /^grader threw\b/i.test(explanation ?? '');
}

function outcomeOf(attempt: AgentRun): Outcome {
  if (!attempt.passed && attempt.graders.some(isDead)) return 'error';
  // An error alone proves nothing: a timeout has one too, and is graded like any other run.
  if (attempt.error && attempt.graders.length === 0) return 'error';
  return attempt.skippedPaidGraders ? 'skipped' : passOrFail(attempt.passed);
}

/** Older versions grade a run that the API refused. A timeout reports no turns and no cost either, however far it got. */
function startErrorOf({ error, turns, costUsd }: AgentRun): string | undefined {
  if (costUsd || (turns ?? 0) > 1 || /timed out/i.test(error ?? '')) return undefined;
  return error || (turns === 0 ? 'it took no turn' : undefined);
}

function attemptOf(attempt: AgentRun, ofCase: Case): Attempt {
  const outcome = outcomeOf(attempt);
  const graders = attempt.graders.filter(
    (grader) => outcome !== 'error' || (grader.scored !== false && !isDead(grader)),
  );
  const checks = graders.flatMap(({ name, passed, scored, explanation }) =>
    typeof passed === 'boolean'
      ? [{ label: scored === false ? `${name} (not scored)` : name, passed, reason: explanation }]
      : [],
  );
  const missed =
    attempt.graders.find(isDead) ?? attempt.graders.find(({ passed, scored }) => passed === false && scored !== false);
  return {
    case: ofCase,
    outcome,
    score: isCounted(outcome) ? attempt.score : undefined,
    checks: oncePerLabel(checks),
    time: secondsToMs(attempt.durationSeconds),
    cost: attempt.costUsd,
    error: attempt.error,
    startError: startErrorOf(attempt),
    reason: attempt.error ?? (missed && `${missed.name}: ${missed.explanation ?? 'failed'}`),
  };
}

export function read({ file, value }: JsonDocument): Reading {
  const aggregate = check(Aggregate, value, { file }, rewriteWith('`claude plugin eval`'));
  if (aggregate.schemaVersion > 1) {
    const problem = say`version ${aggregate.schemaVersion} is newer than this liftgate reads. Upgrade liftgate.`;
    throw faultAt({ file, path: ['schemaVersion'] }, problem);
  }
  const run = newReading({ ...averaged(), verdictsFollowScore: true }, { startedAt: aggregate.startedAt });
  const evaluation = evalIn(run, aggregate.suite?.plugins.map(({ name }) => name).join(', ') || UNNAMED);
  for (const { name, promptMarkdown, tags, arms } of aggregate.cases) {
    // `--case` takes a glob.
    const selector = /^[-!]|[*?[\]{}()\\]/.test(name) ? undefined : { path: [name] };
    for (const [arm, attempts] of Object.entries(arms)) {
      for (const attempt of attempts ?? []) {
        // The tool's version is left out of the harness, or every update would orphan the base run.
        const cell = cellIn(evaluation, { arm, harness: 'claude-code' });
        const ofCase = caseIn(cell, name, { tags: tagsOf(tags), selector });
        cell.attempts.push({ ...attemptOf(attempt, ofCase), input: promptMarkdown });
      }
    }
  }
  run.storesChecks = cellsOf(run).some(({ attempts }) => attempts.some(({ checks }) => checks?.length));
  evaluation.unchecked = !run.storesChecks;
  const ungraded = cellsOf(run).some(({ attempts }) => attempts.some(({ outcome }) => outcome === 'skipped'));
  if (aggregate.partial || ungraded) {
    const reason = aggregate.partialReason ?? (ungraded ? 'skippedPaidGraders' : 'partial');
    run.incomplete.push(say`The run in ${file} did not finish (${reason}). Lift that limit and run the evals again.`);
  }
  run.notes.push(
    say`\`claude plugin eval\` compares mean scores and counts API failures as fails. Here lift compares the share of runs that passed, with those errors left out.`,
  );
  return run;
}
