import { hasCounted, minLiftOf } from '../../compare/measured-cell.js';
import { roseBeyond } from '../../compare/methods/padded-t.js';
import { addedIn } from '../../config/policy.js';
import { scoreWithoutThreshold } from '../../model/cells.js';
import { finding, ofSeverity } from '../../model/finding.js';
import { countOf, distinct, listOf, type Message, say, trusted } from '../../model/message.js';
import { AGAINST } from '../../model/run.js';
import { passesOf } from '../../model/tally.js';
import { EFFORT_NAMES, passes, percent } from '../../report/text/figures.js';
import { dropIn } from '../../report/text/subjects.js';
import type { SuiteReport } from '../../report/types/suite.js';
import { cellsThatFell, describeDrop, isBlockingDrop, isHeldToRegressions, regressionOf } from '../../scan/drop.js';
import { effortChangeOf } from '../../scan/suite-report.js';
import { round3 } from '../../stats/summary.js';
import { culpritsOfDrop } from '../culprits.js';
import type { Finder } from '../judge.js';

/** A rise in effort that is shown even with no rule on it. */
const NOTABLE_RISE = 0.2;

export const unblockedRegressions: Finder = ({ scans, judgedCells: cells }) => {
  const failed = new Set(
    cells.filter(({ report }) => report.gating && report.outcome === 'fail').map(({ cell }) => cell),
  );
  return scans
    .flatMap(({ drops }) => drops.filter((drop) => !isBlockingDrop(drop) && !drop.traded))
    .map((drop) => {
      const { brief, sentence } = describeDrop(drop);
      const particulars = { brief, figures: regressionOf(drop), cases: culpritsOfDrop(drop) };
      const fell = cellsThatFell(drop);
      if (fell.some(({ cell }) => failed.has(cell)))
        return finding('advice', 'regression', sentence, { ...particulars, section: 'table' });
      const gates = fell.some(({ heldTo }) => heldTo) ? say`` : say`, and let these evals gate`;
      const message = say`${sentence} Look into it before you merge. To block such drops, set \`fail-on-regression\`${gates}.`;
      return finding('doubt', 'regression', message, particulars);
    });
};

export const risenEffort: Finder = ({ scans }) =>
  scans.flatMap(({ suite, effort }) => {
    const ruled = suite.cells
      .flatMap(({ heldTo }) => addedIn(heldTo?.layers ?? [], ({ rules }) => rules))
      .map(({ value }) => value.effort);
    const risen = [...effort].filter(
      ([metric, estimate]) => !ruled.includes(metric) && roseBeyond(estimate, NOTABLE_RISE),
    );
    if (risen.length === 0) return [];
    const rises = risen.map(([metric, { head: now, base }]) =>
      trusted(`${EFFORT_NAMES[metric]} rose ${percent(now / base - 1)}`),
    );
    const arm = suite.arm === undefined ? say`` : say` with ${suite.arm}`;
    const message = say`For each attempt${arm}, ${listOf(rises)}. Effort blocks only under a rule with \`maxIncrease\`.`;
    const figures = Object.fromEntries(risen.map(([metric, estimate]) => [metric, effortChangeOf(estimate)]));
    const efforts = risen.map(([metric]) => metric);
    // Time moves with the machine's load, so it never gets a `brief` for the heading.
    const brief = rises.findLast((_, index) => efforts[index] !== 'time');
    return [finding('caution', 'effort-rose', message, { figures, brief, efforts })];
  });

/** Cells that look worse taken alone, where nothing was set to catch that. */
export const unblockedDrops: Finder = ({ judgedCells: cells, regressions }) => {
  if (regressions.length > 0) return [];
  const drops = cells
    .filter((cell) => !isHeldToRegressions(cell))
    .flatMap(({ name, report }) =>
      AGAINST.flatMap((against) => {
        const lift = report.versus[against];
        const unruled = lift?.estimate.effect === 'made it worse' && lift.widenedHi === undefined;
        return unruled && report.gating && report.outcome === 'pass' ? [dropIn(name, lift.answer.change, against)] : [];
      }),
    );
  const message = say`A drop passed its gate: ${listOf(drops, 3)}. Set \`fail-on-regression\` or \`fail-on-worse\` to block such drops.`;
  return drops.length > 0 ? [finding('caution', 'drop-not-blocked', message)] : [];
};

export const untestedCells: Finder = ({ judgedCells: cells, evidence: { base } }) => {
  const untested = cells.filter(({ report }) => report.untested);
  // A missing base has a finding of its own.
  if (untested.length === 0 || (base && 'missing' in base)) return [];
  const names = untested.map(({ name, cell, counts }) =>
    scoreWithoutThreshold(cell) ? name : say`${name} (${trusted(passes(passesOf(counts)))} attempts passed)`,
  );
  const message = say`No rule tested ${listOf(names, 3)}: there was nothing, or too little, to compare. To require a pass rate there, set \`gate\`, as in \`gate: 80%\`.`;
  const bareNames = untested.map(({ name }) => name);
  return [finding('doubt', 'untested', message, { brief: say`no rule could test ${listOf(bareNames, 1)}` })];
};

/** Why no result could have blocked, and what would change that. */
export const nothingGates: Finder = ({ judged: evals, evidence }) => {
  const { restriction } = evidence.run;
  const ran = evals.filter(hasCounted);
  const gates = evals.some(({ cells }) => cells.some(({ heldTo }) => heldTo));
  if (gates || ran.length === 0) return restriction ? [finding('note', 'restricted-run', restriction)] : [];
  const why = ran.some(({ evaluation }) => evaluation.nonBlocking)
    ? say`these evals have a \`target\` that only reports. Set \`gate\` or \`fail-on-regression\` on this step, or make the target \`blocking\`.`
    : say`the policy has every eval only report. Set \`compare-gate\`, or remove \`reportOnly\`.`;
  const also = restriction ? say` Also, ${restriction}` : say``;
  return [finding('caution', 'nothing-gates', say`No result here can block a merge: ${why}${also}`)];
};

// What a green check does and does not vouch for.

function visibleDrop({ passRateTested, smallestDrop, scores }: SuiteReport): Message | undefined {
  if (passRateTested)
    return smallestDrop === null ? undefined : countOf(Math.max(1, Math.round(100 * smallestDrop)), 'point');
  const score = scores.find((each) => each.smallestDrop);
  return score?.smallestDrop ? say`${Number(score.smallestDrop.toPrecision(2))} in ${score.name}` : undefined;
}

/** For the suite that sees least. */
export const smallestVisibleDrop: Finder = ({ suites: all, cells, outcome, regressions, evidence }) => {
  // The figure assumes sound evidence, such as a base that is not this very run.
  const isDoubted = ofSeverity(evidence.findings, 'doubt').length > 0;
  if (outcome !== 'pass' || regressions.length > 0 || isDoubted) return [];
  const blocks = cells.some(isHeldToRegressions);
  // A control that passes nothing has nothing to lose.
  const suites = all.filter(({ against, before }) => against === 'base' || (blocks && before.pass > 0));
  const [weakest] = suites.toSorted((a, b) => (b.smallestDrop ?? 1) - (a.smallestDrop ?? 1));
  if (!weakest || (!weakest.passRateTested && weakest.scanned && weakest.scores.every(({ identical }) => identical)))
    return [];
  const drop = visibleDrop(weakest);
  if (!drop && evidence.recheck?.canRunBase) return [];
  const message = drop
    ? say`A drop of about ${drop} across the whole suite would have been ${blocks ? say`caught` : say`noticed`} 4 times in 5.`
    : say`This run is too small to see any drop reliably. Add cases or runs.`;
  const smallestDrop = weakest.smallestDrop && round3(weakest.smallestDrop);
  return [finding('advice', 'smallest-drop', message, { figures: { smallestDrop } })];
};

/** Totals whose interval excludes 0, although the scan found no regression there. */
export const dropsWithinAllowance: Finder = ({ suites: all, regressions, cells, rechecked }) => {
  if (!cells.some(isHeldToRegressions)) return [];
  // The recheck speaks for a drop that it ran again.
  const suites = all.filter(({ against }) => against !== 'base' || !rechecked?.groups.length);
  const names = suites.flatMap(({ against, arm, estimate, passRateTested, scores }) => {
    const found = regressions.filter((each) => each.against === against && each.arm === arm);
    const isUntold = (measure: string) => found.every((each) => each.measure !== measure);
    return [
      ...(passRateTested && estimate.effect === 'made it worse' && isUntold('pass rate') ? [say`the pass rate`] : []),
      ...scores
        .filter((score) => score.tested && score.estimate.effect === 'made it worse' && isUntold(score.name))
        .map(({ name }) => say`${name}`),
    ];
  });
  const message = say`The change in ${listOf(distinct(names), 3)} is no regression: it is under the tolerance, or within what chance does when this much is tested.`;
  return names.length > 0 ? [finding('advice', 'within-allowance', message)] : [];
};

/** A cheaper model that is a little worse passes most searches for a regression. */
export const changedModel: Finder = ({ base, suites, cells, outcome }) => {
  const isSwapped =
    base?.matched.some(({ kind }) => kind === 'harness') ||
    base?.changed.some(({ parts }) => parts.includes('harness'));
  const suite = suites.find(({ against }) => against === 'base');
  const lo = suite?.passRateTested ? suite.estimate.lo : undefined;
  if (!isSwapped || outcome !== 'pass' || !lo || lo >= 0 || cells.some(minLiftOf)) return [];
  const drop = countOf(Math.ceil(-100 * lo), 'point');
  const message = say`The model is not the base's, and a drop of up to ${drop} could have gone unseen. To prove it no worse, set \`min-lift: -5%\`.`;
  return [finding('advice', 'model-changed', message, { figures: { lo } })];
};
