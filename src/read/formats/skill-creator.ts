import * as v from 'valibot';
import { say } from '../../model/message.js';
import { type Run, UNNAMED } from '../../model/run.js';
import { addAttempt, addChecks, caseOf, cellOf, evalOf, newRun } from '../../model/tally.js';
import { passOrFail, type Reader, type ReadOptions, reaches, scoringFor, secondsToMs } from '../reader.js';
import {
  check,
  faultAt,
  has,
  Id,
  listOrNone,
  Name,
  OptionalFlag,
  OptionalNumber,
  OptionalText,
} from '../validate/schema.js';

const FIX = say`Write it with skill-creator's \`aggregate_benchmark\` script, which lists every run under \`runs\`, or convert the results to Rows.`;

const Count = v.pipe(v.number(), v.minValue(0));

const Benchmark = v.object({
  metadata: v.nullish(v.object({ skill_name: v.nullish(Name), executor_model: OptionalText, timestamp: OptionalText })),
  runs: v.array(
    v.object({
      eval_id: Id,
      eval_name: v.nullish(Name),
      configuration: Name,
      result: v.object({
        passed: Count,
        total: Count,
        time_seconds: OptionalNumber,
        tokens: OptionalNumber,
        tool_calls: OptionalNumber,
      }),
      expectations: listOrNone(v.object({ text: v.nullish(Name), passed: OptionalFlag })),
    }),
  ),
});

function isBenchmark(value: unknown): boolean {
  if (has(value, 'run_summary') || has(value, 'skill_name', 'iteration') || has(value, 'skill_name', 'delta'))
    return true;
  return has(value, 'runs') && Array.isArray(value.runs) && has(value.runs[0], 'configuration');
}

/** The script leaves a placeholder such as `<model-name>` where it was told nothing. */
function unlessPlaceholder(name?: string | null): string {
  return name && !name.startsWith('<') ? name : UNNAMED;
}

function readBenchmark(file: string, value: unknown, options: ReadOptions): Run {
  const { metadata, runs } = check(Benchmark, value, { file }, FIX);
  if (runs.length === 0) {
    throw faultAt(
      { file, path: ['runs'] },
      say`there are no runs. skill-creator's script finds none unless each \`grading.json\` is in a \`run-N\` folder; move them and aggregate again.`,
    );
  }
  const run: Run = { ...newRun(), startedAt: metadata?.timestamp ?? undefined };
  const evaluation = evalOf(run, unlessPlaceholder(metadata?.skill_name));
  const harness = unlessPlaceholder(metadata?.executor_model);
  const { passScore } = scoringFor(options, evaluation.id);
  for (const { eval_id: caseKey, eval_name, configuration: arm, result, expectations } of runs) {
    const cell = cellOf(evaluation, { arm, harness });
    const checks = expectations.flatMap(({ text, passed }) =>
      text && typeof passed === 'boolean' ? [{ label: text, passed }] : [],
    );
    if (checks.length > 0 && checks.every(({ passed }) => passed) !== result.passed >= result.total) {
      run.notes.push(say`A run's \`result\` disagrees with its \`expectations\`. The result decides.`);
    }
    caseOf(cell, caseKey, eval_name ?? caseKey);
    // A measure of 0 stands for unknown.
    addAttempt(cell, caseKey, {
      outcome: result.total > 0 ? passOrFail(reaches(result.passed / result.total, passScore)) : 'error',
      tools: result.tool_calls || undefined,
      time: secondsToMs(result.time_seconds || undefined),
      tokens: result.tokens || undefined,
      message: result.total > 0 ? checks.find(({ passed }) => !passed)?.label : 'no expectation was graded',
    });
    addChecks(cell, caseKey, checks);
  }
  run.notes.push(
    say`skill-creator's \`pass_rate\` is a share of checks. Here a run passes when ${passScore === undefined ? say`all its checks do` : say`that share reaches ${passScore}`}; \`pass-score\` changes that.`,
  );
  return run;
}

export const skillCreator: Reader = {
  format: 'skill-creator',
  read: (source, options) =>
    source.syntax === 'json' && isBenchmark(source.value)
      ? [readBenchmark(source.file, source.value, options)]
      : undefined,
};
