import * as v from 'valibot';
import { groupBy } from '../../../model/collections.js';
import { say } from '../../../model/message.js';
import { lastStep } from '../../../model/names.js';
import type { Attempt, ReadCell, Reading } from '../../../model/reading.js';
import { caseIn, cellIn, evalIn, newReading, scoresAmong } from '../../../model/reading.js';
import { UNNAMED } from '../../../model/run.js';
import type { JsonDocument } from '../../syntax/json.js';
import { check, has, Name, optional, rewriteWith } from '../../syntax/validate.js';
import { averaged, fact, labelOf, namesOf, reasonIn, stableJson, sumOfKnown } from '../../values.js';

const Result = v.object({
  input: optional.anything,
  output: optional.anything,
  expected: optional.anything,
  status: v.pipe(v.string(), v.toLowerCase()),
  duration: optional.number,
  scores: optional.objects({ name: Name, score: optional.score, metadata: optional.anything }),
  traces: optional.objects({ totalTokens: optional.number }),
});

const suiteFields = {
  name: Name,
  filepath: optional.text,
  status: optional.text,
  variantName: optional.name,
  variantGroup: optional.name,
};

// Version 1 renamed evals to suites, and results to evals.
const Export = v.object({
  run: v.object({ createdAt: optional.text }),
  evals: optional.objects({ ...suiteFields, results: v.array(Result) }),
  suites: optional.objects({ ...suiteFields, evals: v.array(Result) }),
});

/** A row that timed out, or whose data could not be loaded, has lost its input. */
const NO_INPUT = { label: '(no input)', name: '' };

function attemptOf(result: v.InferOutput<typeof Result>, cell: ReadCell): Attempt {
  const { input, output, expected, status, duration, scores, traces } = result;
  const key = input === null || input === undefined || input === '' ? '' : stableJson(input);
  const ofCase = key
    ? caseIn(cell, key, { label: labelOf(input), inputs: key, name: labelOf(input) })
    : caseIn(cell, NO_INPUT.label, NO_INPUT);
  // `success` means only that nothing threw.
  if (status !== 'success') {
    const reason = has(output, 'message') && typeof output.message === 'string' ? output.message : undefined;
    return { case: ofCase, outcome: 'error', input, reason };
  }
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
  const scores = suites.flatMap(({ results }) => results).flatMap((result) => result.scores);
  const run = newReading(
    { ...averaged('averageScore'), choices: namesOf(scores) },
    { startedAt: stored.run.createdAt },
  );
  const filesByName = groupBy(suites, ({ name }) => name);
  // Evals change their order from run to run.
  suites.sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
  for (const { name, filepath, status, variantGroup, variantName, results } of suites) {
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
