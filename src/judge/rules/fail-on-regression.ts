import { settingIn } from '../../config/policy.js';
import { type Finding, finding } from '../../model/finding.js';
import { say } from '../../model/message.js';
import {
  cellsThatFell,
  type Drop,
  describeDrop,
  isBlockingDrop,
  isHeldToRegressions,
  regressionOf,
} from '../../scan/drop.js';
import type { Scan } from '../../scan/scan.js';
import { roundedRegression } from '../rounded.js';
import { combined, type Rule, type Ruling } from '../rule.js';
import { providerStep } from './provider-fault.js';

function rulingOn(drop: Drop): Ruling {
  const cells = cellsThatFell(drop).filter(isHeldToRegressions);

  const { brief, sentence } = describeDrop(drop);
  const against = drop.suite.comparison;
  return {
    breaches: cells.map((cell) => {
      const origin = settingIn(cell.layers, 'failOnRegression')?.origin;
      return { cell, outcome: 'fail', reason: { kind: 'regression', origin, against } };
    }),
    findings: [
      finding('breach', 'regression', sentence, {
        brief,
        place: drop.rechecked && 'table',
        figures: roundedRegression(regressionOf(drop)),
      }),
    ],
  };
}

/** Above this p, luck is a fair suspicion. */
const BORDERLINE = 0.005;

const REGRADED = say`The grading of these cases changed, so the drop may be the new grading's and not the agent's. Restore the grading to find out. If it is meant, a maintainer can accept the drop, under \`allow-accept\`.`;

function nextStep(drops: Drop[]): Finding {
  const fell = drops.flatMap(({ shownBy, test }) => shownBy.filter((member) => test.dropOf(member) > 0));
  if (fell.filter(({ base }) => base.regraded).length > fell.length / 2)
    return finding('advice', 'next-step', REGRADED, { place: 'next-step' });
  const luck = drops.every(({ p, rechecked }) => p > BORDERLINE && !rechecked)
    ? say` If you suspect chance, raise the number of runs and try once more.`
    : say``;
  const message = providerStep(fell) ?? say`Find what this change did to these cases, then fix it or revert it.${luck}`;
  return finding('advice', 'next-step', message, { place: 'next-step' });
}

/** The scan has found the drops. This fails each cell that fell within one. */
export const failOnRegression: Rule = ({ scans, evidence: { recheck } }) => {
  // A recheck tests single cases, however few the first run's attempts.
  const wasTested = ({ suite, couldTest }: Scan) =>
    couldTest || (suite.against === 'base' && recheck?.status === 'done');
  const tested = scans.flatMap((scan) => (wasTested(scan) ? scan.suite.cells.filter(isHeldToRegressions) : []));
  const blocking = scans.flatMap(({ drops }) => drops.filter(isBlockingDrop));
  return combined([{ tested, findings: blocking.length > 0 ? [nextStep(blocking)] : [] }, ...blocking.map(rulingOn)]);
};
