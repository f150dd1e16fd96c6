// Doubts about the results themselves, whatever the rules made of them.

import { isAsRecorded } from '../../compare/cell-rules.js';
import { countsOfRun } from '../../model/cells.js';
import { aboutCases, type Finding, finding } from '../../model/finding.js';
import type { TrailEntry } from '../../model/hosting.js';
import { countOf, distinct, listOf, type Message, say, trusted } from '../../model/message.js';
import { type Evidence, type Run, runsOf } from '../../model/run.js';
import { counted, totalOf } from '../../model/tally.js';
import { isDismissed } from '../../recheck/results/rechecked-scan.js';
import type { Report } from '../../report/types/report.js';
import { describeDrop, regressionOf } from '../../scan/drop.js';
import { caseTestId, scanSuite } from '../../scan/scan.js';
import { suiteOf } from '../../scan/suites.js';
import { ALPHA } from '../../stats/distributions.js';
import { isAtMost } from '../../stats/exact-test.js';
import { sum } from '../../stats/summary.js';
import { unusedControls } from '../coverage.js';
import type { Finder } from '../judge.js';

function sidesOf(evidence: Evidence): [Run, Message][] {
  return runsOf(evidence).map((run, at) => [run, at === 0 ? say`this run` : say`the base run`]);
}

export const staleFiles: Finder = ({ evidence }) =>
  sidesOf(evidence).flatMap(([{ daysApart }, name]) => {
    if (!daysApart) return [];
    const message = say`${daysApart.oldest} was started over a day before ${daysApart.newest}, and both were read as ${name}. If a folder has kept old runs, empty it before the evals, or name only the new files.`;
    return [finding('doubt', 'stale-files', message, { brief: say`${name} has files from different days` })];
  });

export const mostlyReplays: Finder = ({ evidence, judgedCells: cells }) => {
  const side = sidesOf(evidence).find(([run]) => run.replays > 0 && run.replays > counted(countsOfRun(run)) / 2);
  if (!side || !cells.some(({ versus }) => versus.control?.estimate || versus.base?.estimate)) return [];
  const [{ replays }, name] = side;
  const message = say`${replays} attempts of ${name} were replays from the eval tool's cache, so repeats are no new evidence. Turn the cache off, and run the evals again.`;
  const brief = say`most of ${name} came from a cache`;
  return [finding('doubt', 'mostly-replays', message, { brief, figures: { replays } })];
};

export const loneControls: Finder = ({ judged: evals }) => {
  const names = evals
    .flatMap(({ evaluation, cells }) => (evaluation.loneControl ? cells : unusedControls(cells)))
    .flatMap(({ name, counts }) => (counted(counts) > 0 ? name : []));
  if (names.length === 0) return [];
  const message = say`Only the control ran in ${listOf(names, 3)}, so no variant was tested there. Check that the other arm ran.`;
  return [finding('doubt', 'control-without-variant', message, { brief: say`a control has no variant` })];
};

/** reeval stores `minLift` only inside a lift, so without the control no rule is left to miss it. */
export const loneVariants: Finder = ({ judgedCells }) => {
  const names = judgedCells
    .filter(({ cell, counts, versus }) => cell.role === 'variant' && counted(counts) > 0 && !versus.control?.estimate)
    .filter(({ report }) => report.outcome !== 'error')
    .map(({ name }) => name);
  if (names.length === 0) return [];
  const message = say`The control did not run the cases of ${listOf(names, 3)}, or had no result in them, so there is no lift. Check the eval run's filters, and run the control arm too.`;
  return [finding('doubt', 'variant-without-control', message, { brief: say`the control did not run` })];
};

export const uncheckedEvals: Finder = ({ evidence, evals }) => {
  const titles = evals.flatMap(({ evaluation, title, cells }) => {
    const { pass, fail } = totalOf(cells.map(({ counts }) => counts));
    return evidence.run.storesChecks && evaluation.unchecked && pass > 0 && fail === 0 ? [title] : [];
  });
  if (titles.length === 0) return [];
  const message = say`Nothing is checked in ${listOf(titles)}: with no assertion or grade, an attempt passes whatever the answer. Add one, or skip the eval until it has one.`;
  return [finding('doubt', 'checks-nothing', message, { brief: say`nothing is checked in ${listOf(titles, 2)}` })];
};

/** A variant can seem to help only because its control fell. */
export const fallenControls: Finder = ({ judgedCells: cells, policy }) => {
  const controls = cells.filter(({ cell, heldTo }) => cell.role === 'control' && !heldTo);
  const [drop] = suiteOf({ against: 'base' }, controls).flatMap((suite) => scanSuite(suite, policy, ALPHA).drops);
  if (!drop) return [];
  const message = say`The control itself got worse: ${describeDrop(drop).brief} since the base run. That makes the variant look better than it is, so find out why.`;
  const brief = say`the control got worse`;
  return [finding('doubt', 'control-regressed', message, { brief, figures: regressionOf(drop) })];
};

/** Base attempts without a failure, from which a check counts as clean. */
const CLEAN_FROM = 20;

/** A check such as `no_pii` should never fail, so a few failures say more than the scan's shared budget allows. */
export const cleanChecksFailing: Finder = ({ scans, rechecked, outcome }) =>
  (outcome === 'pass' ? scans : []).flatMap(({ suite, rates }) => {
    const clean = rates.groups.filter(
      ({ group, strata }) =>
        group.scope === 'check' && strata.every(({ c, m }) => c === m) && sum(strata, ({ m }) => m) >= CLEAN_FROM,
    );
    const runAgain = new Set(rechecked?.groups.map(({ test }) => test.name));
    const wasNoise = new Set(rechecked?.cases.filter(isDismissed).map(({ result }) => result.testId));
    return clean
      .filter(({ test, p }) => isAtMost(p * clean.length, ALPHA) && !runAgain.has(test.name))
      .flatMap(({ test, group, strata, p }) => {
        const { name } = test;
        const [failed, attempts] = [sum(strata, ({ a, n }) => n - a), sum(strata, ({ n }) => n)];
        const failing = group.cases
          .filter((member) => test.dropOf(member) > 0 && !wasNoise.has(caseTestId(test, member)))
          .map((member) => ({ ...member, check: name }));
        return aboutCases(failing, (cases) => {
          const labels = [...new Set(cases.map(({ head }) => head.case.label))].filter(Boolean);
          const where = labels.length > 0 ? say`, in ${listOf(labels, 3)}` : say``;
          const message = say`Check ${name} never failed in the ${trusted(suite.against)}'s ${sum(strata, ({ m }) => m)} attempts, and now fails ${failed} of ${attempts}${where}. Look at those before you merge. A rule with \`gate: all\` on the check would block this.`;
          const brief = say`check ${name} has started to fail`;
          return finding('doubt', 'clean-check-fails', message, { brief, figures: { failed, attempts, p } });
        });
      });
  });

export function fromAFork(): Finding {
  const message = say`These results came from a fork, whose code could have written anything. Review its changes to the evals and workflows.`;
  return finding('caution', 'fork', message);
}

/** `earlier` are this pull request's earlier verdicts. One that does not name its policy is taken to have had this one. */
export function luckOnRerun(
  { outcome, accepted }: Report,
  { commit, policy }: TrailEntry,
  earlier: TrailEntry[],
  hasRecheck: boolean,
): Finding[] {
  const reds = earlier.filter(
    (entry) => entry.commit === commit && entry.outcome !== 'pass' && (entry.policy ?? policy) === policy,
  ).length;
  if (outcome !== 'pass' || accepted || reds === 0) return [];
  const next = hasRecheck
    ? say`Look at why it was red before you merge.`
    : say`Set \`recheck\`, and liftgate buys the attempts that settle it.`;
  const message = say`This same commit went red ${reds === 1 ? say`once` : countOf(reds, 'time')} before it went green. A pass on a re-run may be luck. ${next}`;
  return [finding('doubt', 'green-on-rerun', message, { brief: say`this commit was red before`, figures: { reds } })];
}

/** Cells whose recorded rule alone gave another outcome here than the record stores. */
export const disagreements: Finder = ({ judged: evals }) => {
  const differing = evals.flatMap(({ cells, title }) =>
    cells.flatMap(({ cell, heldTo, report }) => {
      const stored = cell.recorded?.outcome;
      if (!heldTo || !stored || stored === report.outcome || cell.recorded?.gate === 'none') return [];
      if (!isAsRecorded(heldTo)) return [];
      return [say`${cell.key} of ${title} (stored ${trusted(stored)}, here ${trusted(report.outcome)})`];
    }),
  );
  const message = say`The record's stored outcome differs from the one recomputed from its attempts, which decides: ${listOf(differing, 3)}.`;
  return differing.length > 0 ? [finding('warning', 'stored-outcome-differs', message)] : [];
};

export const readingNotes: Finder = ({ evidence }) => {
  const { notes, cautions, replays } = evidence.run;
  const replayed = say`${countOf(replays, 'attempt was a replay', 'attempts were replays')} from the tool's cache. They count, without their effort, but are not new evidence: turn the cache off.`;
  return [
    ...distinct(cautions).map((caution) => finding('caution', 'reading', caution)),
    ...notes.map((note) => finding('note', 'reading', note)),
    ...(replays > 0 ? [finding('note', 'replays', replayed, { figures: { replays } })] : []),
  ];
};
