import { settingIn } from '../../config/policy.js';
import { type Finding, finding } from '../../model/finding.js';
import { type Message, say } from '../../model/message.js';
import { providerStep } from '../../report/text/next-step.js';
import {
  cellsThatFell,
  type Drop,
  describeDrop,
  isBlockingDrop,
  isHeldToRegressions,
  regressionOf,
} from '../../scan/drop.js';
import type { Scan } from '../../scan/scan.js';
import { culpritsOfDrop } from '../culprits.js';
import type { Rule } from '../rule.js';

function breachOf(drop: Drop): Finding {
  const { brief, sentence } = describeDrop(drop);
  const { against } = drop.suite;
  const cells = cellsThatFell(drop)
    .filter(isHeldToRegressions)
    .map((cell) => ({ cell, origin: settingIn(cell.layers, 'failOnRegression')?.origin, against }));
  const about = { figures: regressionOf(drop), cells, cases: culpritsOfDrop(drop) };
  return finding('breach', 'regression', sentence, { brief, section: drop.rechecked && 'table', ...about });
}

/** With a p-value above this, the drop may well be chance. */
const BORDERLINE = 0.005;

const REGRADED = say`The grading of these cases changed, so the drop may be the new grading's and not the agent's. Restore the grading to find out. If it is meant, a maintainer can accept the drop, under \`allow-accept\`.`;

function nextStep(drops: Drop[]): Message {
  const fell = drops.flatMap(({ shownBy, test }) => shownBy.filter((member) => test.dropOf(member) > 0));
  if (fell.filter(({ base }) => base.regraded).length > fell.length / 2) return REGRADED;
  const luck = drops.every(({ p, rechecked }) => p > BORDERLINE && !rechecked)
    ? say` If you suspect chance, raise the number of runs and try once more.`
    : say``;
  return providerStep(fell) ?? say`Find what this change did to these cases, then fix it or revert it.${luck}`;
}

/** The scan has found the drops. This fails each cell that fell within one. */
export const failOnRegression: Rule = ({ scans, evidence: { recheck } }) => {
  // A recheck tests single cases, however few the first run's attempts.
  const wasTested = ({ suite, couldTest }: Scan) =>
    couldTest || (suite.against === 'base' && recheck?.status === 'done' && recheck.canRunBase);
  const tested = scans.flatMap((scan) => (wasTested(scan) ? scan.suite.cells.filter(isHeldToRegressions) : []));
  const blocking = scans.flatMap(({ drops }) => drops.filter(isBlockingDrop));
  if (blocking.length === 0) return { tested };
  const next = finding('advice', 'next-step', nextStep(blocking), { section: 'next-step' });
  return { tested, findings: [next, ...blocking.map(breachOf)] };
};
