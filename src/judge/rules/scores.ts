// A score that may be judged the wrong way round, or against a threshold that it cannot reach.

import { scoreValues } from '../../compare/estimate.js';
import { addedIn, settingIn } from '../../config/policy.js';
import { scoreWithoutThreshold } from '../../model/cells.js';
import { groupBy, groupsOf } from '../../model/collections.js';
import { finding } from '../../model/finding.js';
import { listOf, type Message, say } from '../../model/message.js';
import { didYouMean, spelledIn } from '../../model/names.js';
import { AGAINST, type Cell, SLACK } from '../../model/run.js';
import { mayBeUpsideDown } from '../../scan/answers.js';
import { testedAmong } from '../../scan/measures.js';
import { scaleOf } from '../../scan/scales.js';
import { highestOf, lowestOf, tidy } from '../../stats/summary.js';
import type { Finder } from '../judge.js';
import { breach, type GatingCell, type Rule } from '../rule.js';

export const unknownScoreKeys: Finder = ({ evals }) => {
  const uses = evals.flatMap(({ cells }) =>
    cells.flatMap(({ cell, layers }) =>
      addedIn(layers, ({ scores }) => Object.keys(scores ?? {})).map((key) => ({ ...key, cell })),
    ),
  );
  return groupsOf(uses, ({ value, origin }) => `${value}\0${origin.text}`).flatMap((same) => {
    const [{ value: key, origin }] = same;
    const names = new Set(same.flatMap(({ cell }) => [...cell.scores.keys(), ...cell.checks.keys()]));
    if (spelledIn(names, key) !== undefined) return [];
    const message = say`\`scores\` in ${origin} has settings for ${key}, which is no score of these results, so they do nothing.${didYouMean(key, names)}`;
    const brief = say`the policy names a score that the results lack`;
    return [finding('doubt', 'scores-name-nothing', message, { brief })];
  });
};

export const unsureDirections: Finder = ({ scans }) => {
  const moves = scans.flatMap(({ measures, drops }) =>
    testedAmong(measures).flatMap(({ test: { name, estimateOf }, cases }) => {
      if (!mayBeUpsideDown(name, cases)) return [];
      const effect = estimateOf(cases)?.effect;
      const fell = effect === 'made it worse' || drops.some(({ test }) => test.name === name);
      return effect === 'helped' || fell ? [{ name, rose: effect === 'helped' }] : [];
    }),
  );
  return [...groupBy(moves, ({ name }) => name)].map(([name, same]) => {
    const rose = same.some((move) => move.rose);
    const message = say`${name} ${rose ? say`rose` : say`fell`}, and was judged as if higher is better. If lower is, give it \`better: lower\` under \`scores\` in the policy file; if not, \`better: higher\`.`;
    const brief = say`${name} rose, which may be worse`;
    return finding(rose ? 'doubt' : 'caution', 'which-way-is-better', message, { brief });
  });
};

/** A tool may turn a score round between versions, and a gain would then read as a drop. It needs no setting. */
export const sameDirection: Rule = ({ cells }) => {
  const flipped = cells.flatMap(({ cell, versus: { base: sinceBase } }) =>
    [...cell.scores].flatMap(([name, { better }]) => {
      const before = sinceBase?.other.scores.get(name)?.better;
      return better && before && better !== before ? [name] : [];
    }),
  );
  if (flipped.length === 0) return {};
  const message = say`${listOf([...new Set(flipped)])} is better when higher in one run and when lower in the other, so the two cannot be compared. Run the base branch's evals again with this version of the tool.`;
  return {
    findings: [finding('problem', 'direction-differs', message, { brief: say`a score has changed direction` })],
  };
};

function scoresIn(cell: Cell, score: string): number[] {
  return [...cell.cases.values()].flatMap((tally) => scoreValues(score)(tally) ?? []);
}

/** The values of the score that decides a cell, on both sides, if `pass-score` was set for it. */
export function thresholded({ cell, heldTo, versus }: GatingCell) {
  const passScore = settingIn(heldTo.layers, 'passScore')?.value;
  if (!cell.decidedBy || passScore === undefined) return undefined;
  const { score } = cell.decidedBy;
  const sides = [cell, ...AGAINST.flatMap((against) => versus[against]?.other ?? [])];
  const values = sides.flatMap((side) => scoresIn(side, score));
  return { score, passScore, kind: cell.scores.get(score), lowest: lowestOf(values), highest: highestOf(values) };
}

function whyOutOfReach(cell: GatingCell): Message | undefined {
  const found = thresholded(cell);
  // One value throughout, such as 0, shows no scale.
  if (!found || found.kind?.better === 'lower' || found.lowest === found.highest) return undefined;
  const { score, passScore, kind, lowest, highest } = found;
  if (passScore <= (kind?.top ?? scaleOf(highest))) return undefined;
  const percent = highest <= 1 && passScore > 10 ? say` A percentage is read as a share: 70% is 0.7.` : say``;
  return say`${score} runs from ${tidy(lowest)} to ${tidy(highest)}, so none could reach a \`pass-score\` of ${passScore}.${percent}`;
}

/** Why a cell's pass rate means nothing, if a rule would read it all the same. */
export function whyThresholdIsNeeded(gating: GatingCell): Message | undefined {
  const { cell, heldTo, versus } = gating;
  if (!cell.decidedBy) return undefined;
  if (!cell.decidedBy.byDefault) return whyOutOfReach(gating);
  const others = AGAINST.flatMap((against) => versus[against]?.other ?? []);
  const score = [undefined, ...others]
    .map((other) => scoreWithoutThreshold(cell, other))
    .find((name) => name !== undefined);
  if (score === undefined) return undefined;
  const comparesRates =
    settingIn(heldTo.layers, 'minLift') !== undefined || settingIn(heldTo.layers, 'failOnWorse')?.value;
  const holdsSlices = addedIn(heldTo.layers, ({ rules }) => rules).some(({ value }) => value.gate && !value.check);
  if (!comparesRates && !holdsSlices && heldTo.gate.value === 'lift-only') return undefined;
  if (cell.scores.get(score)?.better === 'lower')
    return say`A lower ${score} is better, and nothing says how low passes.`;
  const values = [cell, ...others].flatMap((side) => scoresIn(side, score));
  const highest = Math.max(highestOf(values), cell.scores.get(score)?.top ?? -Infinity);
  if (highest > 1 + SLACK) return say`${score} runs as high as ${tidy(highest)}, so passing from 1 means nothing.`;
  return highest < 1 - SLACK
    ? say`No ${score} reaches the default \`pass-score\` of 1 (the highest is ${tidy(highest)}), so nothing could pass.`
    : undefined;
}

/** The default threshold of 1 suits scores from 0 to 1. A rule on the pass rate of any other must be given one. */
export const passScoreRule: Rule = ({ cells }) => ({
  findings: cells.flatMap((cell) => {
    const why = whyThresholdIsNeeded(cell);
    if (!why) return [];
    const next = say`Set \`pass-score\` to the score that passes, or use \`fail-on-regression\` alone, which tests the score itself.`;
    const brief = cell.cell.decidedBy?.byDefault ? say`\`pass-score\` is needed` : say`\`pass-score\` is out of reach`;
    return [breach(cell, 'no-pass-score', why, { blocks: 'error', next, brief })];
  }),
});
