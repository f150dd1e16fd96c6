import * as v from 'valibot';
import { say } from '../../model/message.js';
import { type Outcome, type Run, UNNAMED } from '../../model/run.js';
import { addAttempt, addChecks, cellOf, evalOf, isCounted, newRun } from '../../model/tally.js';
import { passOrFail, type Reader, type ReadOptions, reaches, scoringFor, secondsToMs } from '../reader.js';
import {
  check,
  faultAt,
  has,
  listOrNone,
  Name,
  OptionalFlag,
  OptionalNumber,
  OptionalText,
  rewriteWith,
} from '../validate/schema.js';

const AgentRun = v.object({
  passed: v.boolean(),
  score: OptionalNumber,
  error: OptionalText,
  durationSeconds: OptionalNumber,
  skippedPaidGraders: OptionalFlag,
  graders: listOrNone(v.object({ name: Name, passed: OptionalFlag, scored: OptionalFlag, explanation: OptionalText })),
});
type AgentRun = v.InferOutput<typeof AgentRun>;

const Aggregate = v.object({
  schemaVersion: v.number(),
  startedAt: OptionalText,
  partial: OptionalFlag,
  partialReason: OptionalText,
  suite: v.nullish(v.object({ plugins: listOrNone(v.object({ name: Name })) })),
  cases: v.array(v.object({ name: Name, arms: v.record(Name, v.nullish(v.array(AgentRun))) })),
});

function outcomeOf(attempt: AgentRun, passScore?: number): Outcome {
  // An error alone proves nothing: a timeout has one too, and is graded like any other run.
  if (attempt.error && attempt.graders.length === 0) return 'error';
  if (attempt.skippedPaidGraders) return 'skipped';
  if (passScore === undefined || typeof attempt.score !== 'number') return passOrFail(attempt.passed);
  return passOrFail(reaches(attempt.score, passScore));
}

function readAggregate(file: string, value: unknown, options: ReadOptions): Run {
  const aggregate = check(Aggregate, value, { file }, rewriteWith('`claude plugin eval`'));
  if (aggregate.schemaVersion > 1) {
    const problem = say`version ${aggregate.schemaVersion} is newer than this liftgate reads. Upgrade liftgate.`;
    throw faultAt({ file, path: ['schemaVersion'] }, problem);
  }
  const run: Run = { ...newRun(), startedAt: aggregate.startedAt ?? undefined };
  const evaluation = evalOf(run, aggregate.suite?.plugins.map(({ name }) => name).join(', ') || UNNAMED);
  const { passScore } = scoringFor(options, evaluation.id);
  let ungraded = false;
  for (const { name: caseKey, arms } of aggregate.cases) {
    for (const [arm, attempts] of Object.entries(arms)) {
      for (const attempt of attempts ?? []) {
        // The tool's version is left out of the harness, or every update would orphan the base run.
        const cell = cellOf(evaluation, { arm, harness: 'claude-code' });
        const outcome = outcomeOf(attempt, passScore);
        const checks = attempt.graders.flatMap(({ name, passed, scored, explanation }) =>
          typeof passed === 'boolean'
            ? [{ label: scored === false ? `${name} (not scored)` : name, passed, message: explanation }]
            : [],
        );
        const missed = attempt.graders.find(({ passed, scored }) => passed === false && scored !== false);
        const message = attempt.error ?? (missed && `${missed.name}: ${missed.explanation ?? 'failed'}`);
        addAttempt(cell, caseKey, { outcome, time: secondsToMs(attempt.durationSeconds), message });
        if (isCounted(outcome)) addChecks(cell, caseKey, checks);
        ungraded ||= outcome === 'skipped';
      }
    }
  }
  if (aggregate.partial || ungraded) {
    const reason = aggregate.partialReason ?? (ungraded ? 'skippedPaidGraders' : 'partial');
    run.incomplete.push(say`The run in ${file} did not finish (${reason}). Lift that limit and run the evals again.`);
  }
  run.notes.push(
    say`\`claude plugin eval\` compares mean scores and counts API failures as fails. Here lift compares the share of runs that passed, with those errors left out.`,
  );
  return run;
}

export const claudePluginEval: Reader = {
  format: 'claude plugin eval',
  read(source, options) {
    if (source.syntax !== 'json') return undefined;
    const known = has(source.value, 'claudeVersion') || has(source.value, 'schemaVersion', 'suite', 'cases');
    return known ? [readAggregate(source.file, source.value, options)] : undefined;
  },
};
