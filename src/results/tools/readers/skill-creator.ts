import * as v from 'valibot';
import { type Message, say } from '../../../model/message.js';
import { caseIn, cellIn, evalIn, newReading, oncePerLabel, type Reading } from '../../../model/reading.js';
import { UNNAMED } from '../../../model/run.js';
import { shortOf } from '../../reader.js';
import type { JsonDocument } from '../../syntax/json.js';
import { check, faultAt, Id, Name, optional } from '../../syntax/validate.js';
import { averaged, secondsToMs } from '../../values.js';

const FIX = say`Write it with skill-creator's \`aggregate_benchmark\` script, which lists every run under \`runs\`, or convert the results to Rows.`;

const Count = v.pipe(v.number(), v.minValue(0));

const Benchmark = v.object({
  metadata: optional.object({
    skill_name: optional.name,
    executor_model: optional.text,
    timestamp: optional.text,
    evals_run: v.fallback(optional.list(Id), []),
  }),
  runs: v.array(
    v.object({
      eval_id: Id,
      eval_name: optional.name,
      configuration: Name,
      result: v.object({
        passed: Count,
        total: Count,
        time_seconds: optional.number,
        tokens: optional.number,
        output_chars: optional.anything,
        tool_calls: optional.number,
      }),
      expectations: optional.objects({ text: optional.name, passed: optional.flag, evidence: optional.anything }),
    }),
  ),
});

function explainThreshold({ passScore }: { passScore?: number }): Message {
  return say`skill-creator's \`pass_rate\` is a share of checks. Here a run passes when ${passScore === undefined ? say`all its checks do` : say`that share reaches ${passScore}`}; \`pass-score\` changes that.`;
}

/** The script leaves a placeholder such as `<model-name>` where it was told nothing. */
function unlessPlaceholder(name?: string | null): string {
  return name && !name.startsWith('<') ? name : UNNAMED;
}

/** The script takes time and tokens from one file. Where it has no such file, it writes the output's length as `tokens`. */
function tokensOf({ tokens, output_chars, time_seconds }: v.InferOutput<typeof Benchmark>['runs'][number]['result']) {
  return tokens && tokens !== output_chars && time_seconds !== 0 ? tokens : undefined;
}

export function read({ file, value }: JsonDocument): Reading {
  const { metadata, runs } = check(Benchmark, value, { file }, FIX);
  if (runs.length === 0) {
    throw faultAt(
      { file, path: ['runs'] },
      say`there are no runs. skill-creator's script finds none unless each \`grading.json\` is in a \`run-N\` folder; move them and aggregate again.`,
    );
  }
  const run = newReading({ ...averaged('pass_rate'), explainThreshold }, { startedAt: metadata?.timestamp });
  const evaluation = evalIn(run, unlessPlaceholder(metadata?.skill_name));
  const harness = unlessPlaceholder(metadata?.executor_model);
  for (const { eval_id: caseKey, eval_name, configuration: arm, result, expectations } of runs) {
    const cell = cellIn(evaluation, { arm, harness });
    const checks = expectations.flatMap(({ text, passed }) =>
      text && typeof passed === 'boolean' ? [{ label: text, passed }] : [],
    );
    if (checks.length > 0 && checks.every(({ passed }) => passed) !== result.passed >= result.total) {
      run.notes.push(say`A run's \`result\` disagrees with its \`expectations\`. The result decides.`);
    }
    // A measure of 0 stands for unknown.
    cell.attempts.push({
      case: caseIn(cell, caseKey, { label: eval_name ?? caseKey, name: eval_name ?? caseKey }),
      ifUnscored: 'error',
      score: result.total > 0 ? result.passed / result.total : undefined,
      checks: oncePerLabel(checks),
      explanations: new Map(expectations.map(({ text, evidence }) => [text ?? '', evidence])),
      tools: result.tool_calls || undefined,
      time: secondsToMs(result.time_seconds || undefined),
      tokens: tokensOf(result),
      reason: result.total > 0 ? checks.find(({ passed }) => !passed)?.label : 'no expectation was graded',
    });
  }
  if (runs.some(({ result }) => result.tokens)) {
    run.notes.push(
      say`skill-creator writes a count of output characters as \`tokens\` where it read no \`timing.json\`. Those that plainly are such counts are left out, and the rest may be too high or too low.`,
    );
  }
  const [held, declared] = [new Set(runs.map(({ eval_id }) => eval_id)).size, new Set(metadata?.evals_run).size];
  if (held < declared) run.incomplete.push(shortOf(file, held, declared, 'evals'));
  return run;
}
