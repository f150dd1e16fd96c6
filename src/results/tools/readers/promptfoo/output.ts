import { cellsOf } from '../../../../model/cells.js';
import { groupsOf } from '../../../../model/collections.js';
import { firstLine, type Message, say } from '../../../../model/message.js';
import type { Attempt, Reading, Score } from '../../../../model/reading.js';
import { caseIn, evalIn, newReading, oncePerLabel, passOrFail, scoresAmong } from '../../../../model/reading.js';
import { type Case, type Outcome, UNNAMED } from '../../../../model/run.js';
import { shortOf } from '../../../reader.js';
import type { JsonDocument } from '../../../syntax/json.js';
import { check, has } from '../../../syntax/validate.js';
import { averaged, sumOfKnown, tagsOf } from '../../../values.js';
import { gradingOf } from './grading.js';
import { caseIdentifier, columnsOf } from './names.js';
import { ERRORED, FIX, Output, Row } from './schema.js';

/** promptfoo ends the whole run at one of these answers. */
const FATAL_STATUS = /\b(401|403|404|501)\b/;

/** Whether some test has fewer repeats than all were to have. */
function lacksRepeats(run: Reading, rows: Row[], repeat: number): boolean {
  if (rows.some(({ testCase }) => has(testCase?.options, 'repeat'))) return false;
  return cellsOf(run).some(({ attempts }) =>
    groupsOf(attempts, (attempt) => attempt.case).some(({ length }) => length % repeat !== 0),
  );
}

/** A filter leaves no trace in the file, so fewer tests than the config lists prove nothing by themselves. */
function whyUnfinished(file: string, run: Reading, { config, runtimeOptions, results }: Output): Message | undefined {
  const { results: rows, stats } = results;
  const totalled = sumOfKnown([stats?.successes, stats?.failures, stats?.errors]) ?? 0;
  if (rows.length < totalled) return shortOf(file, rows.length, totalled);

  const repeat = Math.max(1, Math.floor(runtimeOptions?.repeat ?? 1));
  const declared = Array.isArray(config?.tests) ? config.tests.length * repeat * cellsOf(run).length : 0;
  const fatal = rows.findLast(
    ({ failureReason, error }) => failureReason === ERRORED && FATAL_STATUS.test(firstLine(error ?? '')),
  );
  if (!(fatal && rows.length < declared) && !lacksRepeats(run, rows, repeat)) return undefined;
  const held =
    rows.length < declared
      ? say`it holds ${rows.length} of the ${declared} attempts that its config declares`
      : say`some tests lack their ${repeat} repeats`;
  const cause = fatal ? say` It stopped at ${firstLine(fatal.error ?? '')}.` : say``;
  return say`The run in ${file} did not finish: ${held}.${cause} Run the evals again, to the end.`;
}

function outcomeOf(row: Row): Outcome {
  // Old versions have no failureReason: there, a row that was never graded is the error.
  const providerFailed = (row.failureReason ?? (row.error && !row.gradingResult ? ERRORED : 0)) === ERRORED;
  const judgeFailed = row.gradingResult?.componentResults.some(({ metadata }) => metadata?.graderError);
  return !row.success && (providerFailed || judgeFailed) ? 'error' : passOrFail(row.success);
}

function assertionsOf(row: Row) {
  return (row.gradingResult?.componentResults ?? []).flatMap(({ assertion, pass, score, reason, metadata }) => {
    // The parent of an assert-set has no assertion of its own.
    const label = assertion?.metric ?? assertion?.type;
    return label && (row.success || !metadata?.graderError) ? [{ label, passed: pass, score, reason }] : [];
  });
}

/** The named metrics, and the scores of assertions that feed none. */
function scoresOf({ namedScores }: Row, assertions: ReturnType<typeof assertionsOf>): Score[] {
  const graded = scoresAmong(assertions.map(({ label: name, score, reason }) => ({ name, score, reason })));
  const metrics = Object.entries(namedScores ?? {}).flatMap(([name, value]) =>
    typeof value === 'number' ? [{ name, value, reason: graded.find((score) => score.name === name)?.reason }] : [],
  );
  return [...metrics, ...graded.filter(({ name }) => !Object.hasOwn(namedScores ?? {}, name))];
}

function attemptOf(row: Row, ofCase: Case): Attempt {
  const outcome = outcomeOf(row);
  const assertions = assertionsOf(row);
  const graded = {
    case: ofCase,
    outcome,
    checks: oncePerLabel(assertions),
    grading: gradingOf(row),
    reason: row.error,
    error: row.error,
    input: row.prompt.raw ?? row.vars,
    output: row.response?.output,
  };
  // promptfoo scores an error as 0, which is no measurement.
  if (outcome === 'error') return graded;
  const effort = {
    time: row.latencyMs,
    tokens: row.response?.tokenUsage?.total || undefined,
    cost: row.cost || undefined,
  };
  return { ...graded, score: row.score, scores: scoresOf(row, assertions), ...(!row.response?.cached && effort) };
}

function readOutput(file: string, output: Output): Reading {
  const { evalId, config, results } = output;
  const rows = results.results;
  const choices = [...new Set(rows.flatMap(({ namedScores }) => Object.keys(namedScores ?? {})))];
  const overall = choices.includes('score') ? 'overall score' : 'score';
  const scoring = { ...averaged(overall), choices, verdictsFollowScore: true };
  const run = newReading(scoring, { id: evalId, startedAt: results.timestamp });
  run.storesChecks = true;
  run.replays = rows.filter(({ response }) => response?.cached).length;
  const caseName = caseIdentifier(rows);
  const evaluation = evalIn(run, config?.description || UNNAMED);
  evaluation.unchecked = rows.every((row) => !row.success || row.gradingResult?.reason === 'No assertions');
  for (const [cell, column] of columnsOf(evaluation, results)) {
    for (const row of column) {
      const { key, ...names } = caseName(row);
      const tags = tagsOf(row.testCase?.metadata);
      const givenId = tags.find(([name]) => name === 'id')?.[1];
      const ofCase = caseIn(cell, key, { ...names, givenId, tags, fingerprint: cell.fingerprint });
      cell.attempts.push(attemptOf(row, ofCase));
    }
  }
  const unfinished = whyUnfinished(file, run, output);
  if (unfinished) run.incomplete.push(unfinished);
  if (rows.some((row) => outcomeOf(row) === 'error')) {
    run.notes.push(
      say`promptfoo's own pass rate counts a dead provider or judge as not passing. Here those errors are left out of the rates.`,
    );
  }
  return run;
}

export function read({ file, value }: JsonDocument): Reading {
  const isBare = has(value, 'results') && Array.isArray(value.results);
  if (isBare) return readOutput(file, { results: check(Output.entries.results, value, { file }, FIX) });
  return readOutput(file, check(Output, value, { file }, FIX));
}

/** promptfoo's JSON Lines: its rows, with no header. */
export function readLines({ file, eachRecord }: JsonDocument): Reading {
  const rows: Row[] = [];
  eachRecord((row, place) => rows.push(check(Row, row, place, FIX)), 'held');
  return readOutput(file, { results: { prompts: [], results: rows } });
}
