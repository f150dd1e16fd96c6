import { finding } from '../../model/finding.js';
import { listOf, say } from '../../model/message.js';
import type { Rule } from '../rule.js';

/** A tool may turn a score round between versions, and a gain would then read as a drop. It needs no setting. */
export const sameDirection: Rule = ({ cells }) => {
  const flipped = cells.flatMap(({ cell, sinceBase }) =>
    [...cell.scores].flatMap(([name, { better }]) => {
      const before = sinceBase?.other.scores.get(name)?.better;
      return better && before && better !== before ? [name] : [];
    }),
  );
  const message = say`${listOf([...new Set(flipped)])} is better when higher in one run and when lower in the other, so the two cannot be compared. Run the base branch's evals again with this version of the tool.`;
  return {
    findings:
      flipped.length > 0
        ? [finding('problem', 'direction-differs', message, { brief: say`a score has changed direction` })]
        : [],
  };
};
