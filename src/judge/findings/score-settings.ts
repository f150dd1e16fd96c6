// A score that may be judged the wrong way round.

import { addedIn } from '../../config/policy.js';
import { groupBy } from '../../model/collections.js';
import { finding } from '../../model/finding.js';
import { say } from '../../model/message.js';
import { didYouMean, spelledIn } from '../../model/names.js';
import { mayBeUpsideDown } from '../../scan/answers.js';
import { testedAmong } from '../../scan/measures.js';
import type { Finder } from '../judge.js';

export const unknownScoreKeys: Finder = ({ evals }) => {
  const uses = evals.flatMap(({ cells }) =>
    cells.flatMap(({ cell, layers }) =>
      addedIn(layers, ({ scores }) => Object.keys(scores ?? {})).map((key) => ({ ...key, cell })),
    ),
  );
  return [...groupBy(uses, ({ value, origin }) => `${value}\0${origin.text}`).values()].flatMap((same) => {
    const [{ value: key, origin }] = same;
    const names = new Set(same.flatMap(({ cell }) => [...cell.scores.keys(), ...cell.checks.keys()]));
    if (spelledIn(names, key) !== undefined) return [];
    const message = say`\`scores\` in ${origin} has settings for ${key}, which is no score of these results, so they do nothing.${didYouMean(key, names)}`;
    return [
      finding('doubt', 'scores-name-nothing', message, { brief: say`the policy names a score that the results lack` }),
    ];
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
    return finding(rose ? 'doubt' : 'caution', 'which-way-is-better', message, {
      brief: say`${name} rose, which may be worse`,
    });
  });
};
