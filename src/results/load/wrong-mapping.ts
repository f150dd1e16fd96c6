// A table's columns can be mapped so that no result could ever move. That must not pass for "no regression".

import { type Policy, settingIn } from '../../config/policy.js';
import { cellsOf, countsOfRun, talliesOf } from '../../model/cells.js';
import { SLACK } from '../../model/gate.js';
import { InputError } from '../../model/input-error.js';
import { listOf, say } from '../../model/message.js';
import type { Run } from '../../model/run.js';

function refuseSetting(runs: Run[]): void {
  const cells = runs.flatMap(cellsOf);
  const [{ decidedBy } = {}] = cells;
  if (!decidedBy?.byDefault || cells.length < 2) return;
  const { score } = decidedBy;
  const values = talliesOf(cells).flatMap(({ scores }) => scores?.get(score)?.values ?? []);
  const [value = 0] = values;
  if (values.length <= cells.length || value <= 0 || value >= 1 - SLACK || values.some((other) => other !== value))
    return;
  throw new InputError(
    say`${score} is ${value} in every row on both sides, so it is a setting and no result. Name the result in \`columns\`, or set \`pass-score\` if it really is the score.`,
  );
}

/** `runs` are this one and, if there is one, its base. */
export function refuseWrongMapping(runs: Run[], { layers }: Policy): void {
  if (!runs.every(({ isTable }) => isTable)) return;
  refuseSetting(runs);
  const words = settingIn(layers, 'columns')?.value.pass ?? [];
  if (words.length === 0 || runs.length < 2 || runs.some((run) => countsOfRun(run).pass > 0)) return;
  throw new InputError(
    say`No row of this run or the base has the verdict ${listOf(words)}. Correct \`pass\` in \`columns\`.`,
  );
}
