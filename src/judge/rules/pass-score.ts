import { scoreValues } from '../../compare/measures.js';
import { addedIn, settingIn } from '../../config/policy.js';
import { scoreWithoutThreshold } from '../../model/cells.js';
import { SLACK } from '../../model/gate.js';
import { type Message, say } from '../../model/message.js';
import type { Cell } from '../../model/run.js';
import { tidy } from '../../stats/summary.js';
import { breach, type GatingCell, type Rule } from '../rule.js';

function scoresIn(cell: Cell, score: string): number[] {
  return [...cell.cases.values()].flatMap((tally) => scoreValues(score)(tally) ?? []);
}

/** Why a cell's pass rate means nothing, if a rule would read it all the same. */
export function whyThresholdIsNeeded({ cell, terms, lift, sinceBase }: GatingCell): Message | undefined {
  if (!cell.decidedBy) return undefined;
  const others = [lift?.other, sinceBase?.other].flatMap((other) => other ?? []);
  const score = [undefined, ...others]
    .map((other) => scoreWithoutThreshold(cell, other))
    .find((name) => name !== undefined);
  if (score === undefined) return undefined;
  const comparesRates =
    settingIn(terms.layers, 'minLift') !== undefined || settingIn(terms.layers, 'failOnWorse')?.value;
  const holdsSlices = addedIn(terms.layers, ({ rules }) => rules).some(({ value }) => value.gate && !value.check);
  if (!comparesRates && !holdsSlices && terms.gate.value === 'lift-only') return undefined;
  if (cell.scores.get(score)?.better === 'lower')
    return say`A lower ${score} is better, and nothing says how low passes.`;
  const highest = [cell, ...others]
    .flatMap((side) => scoresIn(side, score))
    .reduce((most, value) => Math.max(most, value), cell.scores.get(score)?.top ?? -Infinity);
  if (highest > 1 + SLACK) return say`${score} runs as high as ${tidy(highest)}, so passing from 1 means nothing.`;
  return comparesRates && highest < 1 - SLACK
    ? say`No ${score} on either side reaches 1, so no pass rate can move.`
    : undefined;
}

/** The default threshold of 1 suits scores from 0 to 1. A rule on the pass rate of any other must be given one. */
export const passScoreRule: Rule = ({ cells }) => ({
  findings: cells.flatMap((cell) => {
    const why = whyThresholdIsNeeded(cell);
    if (!why) return [];
    const next = say`Set \`pass-score\` to the score that passes, or use \`fail-on-regression\` alone, which tests the score itself.`;
    return [breach(cell, 'no-pass-score', why, { blocks: 'error', next, brief: say`\`pass-score\` is needed` })];
  }),
});
