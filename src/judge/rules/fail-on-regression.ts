import { settingIn } from '../../config/policy.js';
import { finding } from '../../model/finding.js';
import { combined, type Rule, type Ruling } from '../rule.js';
import { cellsThatFell, type Drop, describeDrop, isHeldToRegressions, regressionOf } from '../scan/drop.js';

function rulingOn(drop: Drop): Ruling {
  const cells = cellsThatFell(drop).filter(isHeldToRegressions);
  if (cells.length === 0) return {};
  const { brief, sentence } = describeDrop(drop);
  const against = drop.suite.comparison;
  return {
    breaches: cells.map((cell) => {
      const origin = settingIn(cell.layers, 'failOnRegression')?.origin;
      return { cell, outcome: 'fail', reason: { kind: 'regression', origin, against } };
    }),
    findings: [finding('breach', 'regression', sentence, { brief, figures: { ...regressionOf(drop) } })],
  };
}

/** The scan has found the drops. This fails each cell that fell within one. */
export const failOnRegression: Rule = ({ scans }) =>
  combined(
    scans.flatMap(({ suite, couldTest, drops }) => [
      { tested: couldTest ? suite.cells.filter(isHeldToRegressions) : [] },
      ...drops.map(rulingOn),
    ]),
  );
