import * as v from 'valibot';
import { groupBy } from '../../../model/collections.js';
import { say } from '../../../model/message.js';
import { lastStep } from '../../../model/names.js';
import {
  type Attempt,
  caseIn,
  cellIn,
  evalIn,
  newReading,
  type ReadCell,
  type Reading,
  scoresAmong,
} from '../../../model/reading.js';
import { UNNAMED } from '../../../model/run.js';
import type { JsonDocument } from '../../syntax/json.js';
import {
  check,
  has,
  listOrNone,
  Name,
  OptionalNumber,
  OptionalScore,
  OptionalText,
  rewriteWith,
} from '../../syntax/validate.js';
import { averaged, fact, labelOf, reasonIn, stableJson, sumOfKnown } from '../../values.js';

const Result = v.object({
  input: v.optional(v.unknown()),
  output: v.optional(v.unknown()),
  expected: v.optional(v.unknown()),
  status: v.pipe(v.string(), v.toLowerCase()),
  duration: OptionalNumber,
  scores: listOrNone(v.object({ name: Name, score: OptionalScore, metadata: v.optional(v.unknown()) })),
  traces: listOrNone(v.object({ totalTokens: OptionalNumber })),
});

const suiteFields = {
  name: Name,
  filepath: OptionalText,
  status: OptionalText,
  variantName: v.nullish(Name),
  variantGroup: v.nullish(Name),
};

// Version 1 renamed evals to suites, and results to evals.
const Export = v.object({
  run: v.object({ createdAt: OptionalText }),
  evals: listOrNone(v.object({ ...suiteFields, results: v.array(Result) })),
  suites: listOrNone(v.object({ ...suiteFields, evals: v.array(Result) })),
});

/** A row that timed out, or whose data could not be loaded, has lost its input. */
const NO_INPUT = { label: '(no input)', name: '' };

function attemptOf(
  { input, output, expected, status, duration, scores, traces }: v.InferOutput<typeof Result>,
  cell: ReadCell,
): Attempt {
  const key = input === null || input === undefined || input === '' ? '' : stableJson(input);
  const ofCase = key
    ? caseIn(cell, key, { label: labelOf(input), inputs: key, name: labelOf(input) })
    : caseIn(cell, NO_INPUT.label, NO_INPUT);
  // `success` means only that nothing threw.
  if (status !== 'success')
    return {
      case: ofCase,
      outcome: 'error',
      input,
      reason: has(output, 'message') && typeof output.message === 'string' ? output.message : undefined,
    };
  const named = scoresAmong(scores.map(({ name, score, metadata }) => ({ name, score, reason: reasonIn(metadata) })));
  const lowest = named.toSorted((a, b) => a.value - b.value)[0];
  return {
    case: ofCase,
    score: named.length > 0 ? (sumOfKnown(named.map(({ value }) => value)) ?? 0) / named.length : undefined,
    scores: named,
    input,
    output,
    explanations: new Map(scores.map(({ name, metadata }) => [name, reasonIn(metadata) ?? metadata])),
    reason: lowest && `${lowest.name}: ${lowest.reason ?? `scored ${Number(lowest.value.toPrecision(3))}`}`,
    grading: fact('expected value', expected),
    time: duration,
    tokens: sumOfKnown(traces.map(({ totalTokens }) => totalTokens)),
  };
}

export function read({ file, value }: JsonDocument): Reading {
  const stored = check(Export, value, { file }, rewriteWith('Evalite'));
  const suites = [...stored.evals, ...stored.suites.map((suite) => ({ ...suite, results: suite.evals }))];
  const choices = [
    ...new Set(suites.flatMap(({ results }) => results.flatMap(({ scores }) => scores.map(({ name }) => name)))),
  ];
  const run: Reading = {
    ...newReading({ ...averaged('averageScore'), choices }),
    startedAt: stored.run.createdAt ?? undefined,
  };

  const filesByName = groupBy(suites, ({ name }) => name);
  // Evals change their order from run to run.
  for (const { name, filepath, status, variantGroup, variantName, results } of suites.toSorted(
    (a, b) => Number(a.name > b.name) - Number(a.name < b.name),
  )) {
    const isShared = filesByName.get(name)?.some((other) => other.filepath !== filepath);
    const id = `${isShared ? `${lastStep(filepath ?? '')} › ` : ''}${variantGroup ?? name}`;
    const cell = cellIn(evalIn(run, id), { arm: variantName ?? UNNAMED, harness: UNNAMED });
    for (const result of results) cell.attempts.push(attemptOf(result, cell));
    if ([status, ...results.map((result) => result.status)].includes('running')) {
      run.incomplete.push(say`The eval ${name} in ${file} did not finish. Run the evals again, to the end.`);
    }
  }
  return run;
}
