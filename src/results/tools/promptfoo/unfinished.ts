import { cellsOf } from '../../../model/cells.js';
import { groupBy } from '../../../model/collections.js';
import { firstLine, type Message, say } from '../../../model/message.js';
import type { Reading } from '../../../model/reading.js';
import { has } from '../../syntax/validate.js';
import { shortOf } from '../../unfinished.js';
import { sumOfKnown } from '../../values.js';
import { ERRORED, type Output, type Row } from './schema.js';

/** promptfoo ends the whole run at one of these answers. */
const FATAL_STATUS = /\b(401|403|404|501)\b/;

/** Whether some test has fewer repeats than all were to have. */
function lacksRepeats(run: Reading, rows: Row[], repeat: number): boolean {
  if (rows.some(({ testCase }) => has(testCase?.options, 'repeat'))) return false;
  return cellsOf(run).some(({ attempts }) =>
    [...groupBy(attempts, (attempt) => attempt.case).values()].some(({ length }) => length % repeat !== 0),
  );
}

/** A filter leaves no trace in the file, so fewer tests than the config lists prove nothing by themselves. */
export function whyUnfinished(
  file: string,
  run: Reading,
  { config, runtimeOptions, results }: Output,
): Message | undefined {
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
