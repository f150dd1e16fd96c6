import { appliesTo, type Policy, settingIn } from '../../config/policy.js';
import { cellsOf, countsOfRun, talliesOf } from '../../model/cells.js';
import { InputError, listOf, say } from '../../model/message.js';
import { didYouMean, fold, isTagNamed, tagsIn } from '../../model/names.js';
import { type Cell, type Run, SLACK } from '../../model/run.js';
import { counted, sumOf } from '../../model/tally.js';
import { armAnswersTo, harnessAnswersTo } from './roles.js';

function namesIn(cells: Cell[], kind: 'arm' | 'harness') {
  return listOf([...new Set(cells.map((cell) => cell[kind]))], 10);
}

const isNamedIn = (cells: Cell[], name: string) =>
  cells.some((cell) => armAnswersTo(cell, name) || harnessAnswersTo(cell, name));

function refuseUnknownTags(cells: Cell[], { layers }: Policy): void {
  const sliceBy = settingIn(layers, 'sliceBy');
  if (!sliceBy) return;
  const tags = tagsIn(cells);
  const unknown = sliceBy.value.find((name) => fold(name) !== 'none' && !tags.some((tag) => isTagNamed(tag, name)));
  if (unknown === undefined) return;
  const names = [...new Set(tags.map(([name]) => name))];
  const fix =
    names.length > 0
      ? say`They have ${listOf(names, 10)}.${didYouMean(unknown, names)}`
      : say`They have no tags, so remove it.`;
  throw new InputError(
    say`\`slice-by\` names ${unknown} in ${sliceBy.origin}, which is no tag of these results. ${fix}`,
  );
}

/** A misspelt name must not quietly turn a comparison into something that is easier to pass. */
export function refuseUnknownNames(run: Run, policy: Policy, arms: string[]): void {
  const allCells = cellsOf(run);
  if (allCells.length === 0) return;
  const unknown = arms.find((arm) => !isNamedIn(allCells, arm));
  if (unknown !== undefined) {
    throw new InputError(
      say`\`arms\` lists ${unknown}, which is in no test's name. Correct it, or check that those tests ran.`,
    );
  }
  refuseUnknownTags(allCells, policy);
  for (const layer of policy.layers) {
    const { settings, origin } = layer;
    const { control, scorer } = settings;
    if (control === undefined && scorer === undefined) continue;
    const evals = [...run.evals.values()].filter(({ id }) => appliesTo(layer, id));
    const cells = evals.flatMap((evaluation) => [...evaluation.cells.values()]);
    if (control !== undefined && cells.length > 0 && !isNamedIn(cells, control)) {
      throw new InputError(
        say`\`control\` is ${control} in ${origin}, which names nothing in the results. Use an arm (${namesIn(cells, 'arm')}) or a model (${namesIn(cells, 'harness')}).`,
      );
    }
    if (scorer !== undefined && !run.namedScores && cells.some(({ cases }) => counted(sumOf(cases.values())) > 0)) {
      throw new InputError(
        say`\`scorer\` is ${scorer} in ${origin}, but these results have no named scores to choose from. Remove it.`,
      );
    }
  }
}

/** A column with one fractional value in every row is a setting, such as a temperature. */
function refuseConstantScore(runs: Run[]): void {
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

/**
 * A table's columns can be mapped so that no result could ever change, which must not pass as "no regression".
 * `runs` are the head and, if there is one, the base.
 */
export function refuseWrongMapping(runs: Run[], { layers }: Policy): void {
  if (!runs.every(({ isTable }) => isTable)) return;
  refuseConstantScore(runs);
  const words = settingIn(layers, 'columns')?.value.pass ?? [];
  if (words.length === 0 || runs.length < 2 || runs.some((run) => countsOfRun(run).pass > 0)) return;
  throw new InputError(
    say`No row of this run or the base has the verdict ${listOf(words)}. Correct \`pass\` in \`columns\`.`,
  );
}
