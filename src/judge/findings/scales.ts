// A score on another scale than the base's, or than its `pass-score`.

import { groupsOf, isPresent } from '../../model/collections.js';
import { finding } from '../../model/finding.js';
import { say } from '../../model/message.js';
import { AMOUNT, onTwoScales } from '../../scan/scales.js';
import { highestOf, lowestOf, tidy } from '../../stats/summary.js';
import type { Finder } from '../judge.js';
import { thresholded } from '../rules/scores.js';

const range = (values: number[]) => say`${tidy(lowestOf(values))} to ${tidy(highestOf(values))}`;

export const differentScales: Finder = ({ scans }) =>
  scans
    .filter(({ suite }) => suite.against === 'base')
    .flatMap(({ measures }) => measures.scores.filter(({ tested }) => tested))
    .flatMap(({ name, cases }) => {
      const values = onTwoScales(name, cases);
      if (!values) return [];
      const message = say`${name} runs from ${range(values.head)} here and from ${range(values.base)} in the base, which looks like another scale, so its change says nothing. Score both runs on one scale.`;
      return [finding('doubt', 'scales-differ', message, { brief: say`${name} seems to have changed scale` })];
    });

type Thresholded = NonNullable<ReturnType<typeof thresholded>>;

/** As 0.7 for marks from 1 to 5 or out of 100, or 20 for a share that should be low. */
function isOffScale({ score, passScore, kind, lowest, highest }: Thresholded): boolean {
  if (kind?.better === 'lower') return kind.graded === true && highest <= 1 && passScore > 1 && !AMOUNT.test(score);
  if (passScore <= 0) return lowest >= 0;
  return (passScore <= 1 && lowest >= 1 && highest > 1) || (passScore < 1 && highest > 10);
}

export const passScoreOffScale: Finder = ({ rated }) => {
  const off = rated.map(thresholded).filter(isPresent).filter(isOffScale);
  return groupsOf(off, ({ score }) => score).map(([{ score, passScore, lowest, highest }]) => {
    const message = say`${score} runs from ${range([lowest, highest])}, so a \`pass-score\` of ${passScore} lets even a bad score pass. Set it on that scale.`;
    const brief = say`\`pass-score\` is off the scale of ${score}`;
    return finding('doubt', 'pass-score-off-scale', message, { brief });
  });
};
