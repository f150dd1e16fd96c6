import * as v from 'valibot';
import { entryOf, groupBy } from '../../../model/collections.js';
import { say, shorten } from '../../../model/message.js';
import { fold } from '../../../model/policy.js';
import { type Cell, type Eval, type Outcome, type Run, UNNAMED } from '../../../model/run.js';
import {
  addAttempt,
  addChecks,
  type CheckResult,
  caseOf,
  cellOf,
  evalOf,
  firstLine,
  isCounted,
  newRun,
} from '../../../model/tally.js';
import { passOrFail, type Reader, type ReadOptions, reaches, type Scoring, scoringFor } from '../../reader.js';
import { chooseScorer } from '../../scorers.js';
import type { JsonDocument } from '../../syntax/json.js';
import {
  check,
  has,
  listOrNone,
  Name,
  OptionalFlag,
  OptionalNumber,
  OptionalText,
  rewriteWith,
} from '../../validate/schema.js';

const FIX = rewriteWith('promptfoo');
const ERRORED = 2;
const LONGEST_PROMPT_NAME = 60;

const Vars = v.nullish(v.record(v.string(), v.unknown()));

const Component = v.object({
  pass: v.boolean(),
  reason: OptionalText,
  assertion: v.nullish(v.object({ type: OptionalText, metric: OptionalText })),
  metadata: v.nullish(v.object({ graderError: v.optional(v.unknown()) })),
});

const Row = v.object({
  promptIdx: OptionalNumber,
  testIdx: OptionalNumber,
  repeatGroupId: OptionalText,
  success: v.boolean(),
  failureReason: OptionalNumber,
  error: OptionalText,
  score: OptionalNumber,
  namedScores: v.nullish(v.record(v.string(), OptionalNumber)),
  latencyMs: OptionalNumber,
  prompt: v.object({ label: v.nullish(Name), raw: OptionalText }),
  provider: v.object({ id: OptionalText, label: v.nullish(Name) }),
  testCase: v.nullish(v.object({ description: v.nullish(Name), vars: Vars })),
  vars: Vars,
  response: v.nullish(v.object({ cached: OptionalFlag, tokenUsage: v.nullish(v.object({ total: OptionalNumber })) })),
  gradingResult: v.nullish(v.object({ componentResults: listOrNone(Component) })),
});
type Row = v.InferOutput<typeof Row>;

const Output = v.object({
  evalId: OptionalText,
  config: v.nullish(v.object({ description: v.nullish(Name) })),
  results: v.object({
    timestamp: OptionalText,
    prompts: listOrNone(v.object({ raw: OptionalText })),
    results: v.array(Row),
  }),
});
type Output = v.InferOutput<typeof Output>;

/** An unlabelled prompt's label is its whole text, after its file's name if it has one. */
function armName(label: string, position: number): string {
  const promptFile = /^([^\s:]+\.\w+): /.exec(label)?.[1];
  const isName = label.length > 0 && label.length <= LONGEST_PROMPT_NAME && !label.includes('\n');
  return promptFile ?? (isName ? label : `prompt ${position}`);
}

/** One cell for each of promptfoo's columns, even where two of them share their labels. */
function columnsOf(evaluation: Eval, rows: Row[], prompts: Output['results']['prompts']): Map<Cell, Row[]> {
  const byColumn = groupBy(rows, (row) => row.promptIdx ?? JSON.stringify([row.provider, row.prompt.label]));
  const columns = new Map<Cell, Row[]>();
  const armsOn = new Map<string, string[]>();
  for (const [index, column] of [...byColumn].sort(([a], [b]) => Number(a) - Number(b) || 0)) {
    const label = column[0]?.prompt.label ?? '';
    const harness = column[0]?.provider.label || column[0]?.provider.id || UNNAMED;
    const arms = entryOf(armsOn, harness, (): string[] => []);
    const position = arms.length + 1;
    const name = armName(label, position);
    const arm = arms.includes(fold(name)) ? `${name} (${position})` : name;
    arms.push(fold(arm));
    const text = prompts[Number(index)]?.raw;
    const namedByText = text === undefined || text === null || name !== label || label === text;
    const slot = namedByText ? String(position) : undefined;
    const cell = cellOf(evaluation, { arm, harness, agent: 'promptfoo', aliases: [label, `prompt ${position}`], slot });
    if (text) cell.fingerprint = { parts: { prompt: text } };
    columns.set(cell, column);
  }
  return columns;
}

/** Names cases by description and vars, since `repeatGroupId` shifts whenever a test is inserted. */
function caseNamer(rows: Row[]): (row: Row) => { key: string; label: string } {
  const describe = (row: Row) => {
    const vars = Object.entries(row.testCase?.vars ?? row.vars ?? {})
      .filter(([name]) => !name.startsWith('__'))
      .sort(([a], [b]) => (a < b ? -1 : 1));
    const description = row.testCase?.description ?? '';
    return { row, description, vars, content: JSON.stringify([description, vars]).normalize() };
  };
  const described = rows.toSorted((a, b) => (a.testIdx ?? 0) - (b.testIdx ?? 0)).map(describe);
  const names = new Map<Row, { key: string; label: string }>();
  for (const [description, namesakes] of groupBy(described, (entry) => entry.description)) {
    const byContent = groupBy(namesakes, ({ content }) => content);
    for (const [content, twins] of byContent) {
      const values = (twins[0]?.vars ?? []).map(([, value]) =>
        typeof value === 'string' ? value : JSON.stringify(value),
      );
      const vars = shorten(firstLine(values.join(', ')), 40);
      const label = description && byContent.size === 1 ? description : `${description} ${vars}`.trim();
      [...groupBy(twins, ({ row }) => row.repeatGroupId).values()].forEach((repeats, twin) => {
        const suffix = twin > 0 ? ` #${twin + 1}` : '';
        for (const { row } of repeats) names.set(row, { key: content + suffix, label: label + suffix });
      });
    }
  }
  return (row) => names.get(row) ?? { key: '', label: '' };
}

function outcomeOf(row: Row, { scorer, passScore }: Scoring): Outcome {
  // Old versions have no failureReason: there, a row that was never graded is the error.
  const providerFailed = (row.failureReason ?? (row.error && !row.gradingResult ? ERRORED : 0)) === ERRORED;
  const judgeFailed = row.gradingResult?.componentResults.some(({ metadata }) => metadata?.graderError);
  if (!row.success && (providerFailed || judgeFailed)) return 'error';
  if (scorer === undefined && passScore === undefined) return passOrFail(row.success);
  const score = scorer === undefined ? row.score : row.namedScores?.[scorer];
  return typeof score === 'number' ? passOrFail(reaches(score, passScore)) : 'skipped';
}

function checksOf(row: Row): CheckResult[] {
  return (row.gradingResult?.componentResults ?? []).flatMap(({ assertion, pass, reason }) => {
    // The parent of an assert-set has no assertion of its own.
    const label = assertion?.metric ?? assertion?.type;
    return label ? [{ label, passed: pass, message: reason }] : [];
  });
}

function scorerIn(file: string, run: Run, rows: Row[], wanted?: string): string | undefined {
  if (wanted === undefined) return undefined;
  const metrics = new Set(rows.flatMap(({ namedScores }) => Object.keys(namedScores ?? {})));
  return chooseScorer(file, run, [...metrics], wanted);
}

function readOutput(file: string, { evalId, config, results }: Output, options: ReadOptions): Run {
  const run: Run = { ...newRun(), id: evalId ?? undefined, startedAt: results.timestamp ?? undefined };
  const rows = results.results;
  const evaluation = evalOf(run, config?.description || UNNAMED);
  const { scorer, passScore } = scoringFor(options, evaluation.id);
  const scoring = { scorer: scorerIn(file, run, rows, scorer), passScore };
  const caseName = caseNamer(rows);
  let errors = 0;
  for (const [cell, column] of columnsOf(evaluation, rows, results.prompts)) {
    for (const row of column) {
      const { key, label } = caseName(row);
      const outcome = outcomeOf(row, scoring);
      const replayed = row.response?.cached === true;
      const effort = replayed ? {} : { time: row.latencyMs, tokens: row.response?.tokenUsage?.total || undefined };
      caseOf(cell, key, label).fingerprint = cell.fingerprint;
      addAttempt(cell, key, { outcome, message: row.error, ...effort });
      if (isCounted(outcome)) addChecks(cell, key, checksOf(row));
      run.replays += Number(replayed);
      errors += Number(outcome === 'error');
    }
  }
  if (scoring.scorer !== undefined && rows.some((row) => !row.success && outcomeOf(row, scoring) === 'skipped')) {
    run.notes.push(say`Some failed tests have no ${scoring.scorer} score, so they count as skipped.`);
  }
  if (errors > 0) {
    run.notes.push(
      say`promptfoo's own pass rate counts a dead provider or judge as not passing. Here those errors are left out of the rates.`,
    );
  }
  return run;
}

function outputOf(document: JsonDocument): Output | undefined {
  const { file, value } = document;
  if (has(value, 'results') && (has(value.results, 'results') || has(value.results, 'prompts', 'version'))) {
    return check(Output, value, { file }, FIX);
  }
  if (!has(Array.isArray(value) ? value[0] : value, 'promptIdx', 'testIdx')) return undefined;
  const rows: Row[] = [];
  document.eachRecord((row, place) => rows.push(check(Row, row, place, FIX)));
  return { results: { prompts: [], results: rows } };
}

export const promptfoo: Reader = {
  format: 'promptfoo',
  read(source, options) {
    const output = source.syntax === 'json' ? outputOf(source) : undefined;
    return output && [readOutput(source.file, output, options)];
  },
};
