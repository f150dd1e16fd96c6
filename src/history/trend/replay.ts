// `liftgate trend`: the history, and a replay of the gate on each run against the full run before it.

import type { Policy } from '../../config/policy.js';
import { detailsOverTime } from '../../judge/case-details.js';
import { measureAndScan } from '../../judge/context.js';
import { combined } from '../../judge/rule.js';
import { RULES } from '../../judge/rules/index.js';
import { type Finding, finding, ofSeverity } from '../../model/finding.js';
import { countOf, listOf, type Message, say, trusted } from '../../model/message.js';
import { NO_CHANGES, type QuarantinedCase } from '../../model/prepared.js';
import type { NamedRun, Run } from '../../model/run.js';
import type { History, Trend } from '../../report/types/history.js';
import { describeDrop, isBlockingDrop } from '../../scan/drop.js';
import { ALPHA, binomialAtMost } from '../../stats/distributions.js';
import { changeFindings, dispersionFindings } from '../change-findings.js';
import { historyOf } from '../history.js';
import { type MeasuredRun, timelineOf, withRegressionRule } from '../timeline.js';

const MOST_CHANGES_TOLD = 3;
/** A count of red runs with a p-value under this is more than the gate's own false alarms explain. */
const SURPRISING = 0.05;

function replayRun(run: Run, base: Run, policy: Policy): { isCompared: boolean; red?: Message; error?: Message } {
  const nothingElse = { history: [], findings: [], emptyFiles: [], today: '', quarantine: { cases: [], findings: [] } };
  const context = measureAndScan(
    { run, base: { run: base }, measureChanges: NO_CHANGES, ...nothingElse },
    policy,
    'base',
  );
  const scan = context.scans.find(({ suite }) => suite.against === 'base');
  const drop = scan?.drops.find(isBlockingDrop);
  if (drop) return { isCompared: true, red: describeDrop(drop).brief };
  const { findings } = combined(RULES.map((rule) => rule(context)));
  const [fault] = [...ofSeverity(findings, 'problem'), ...findings.filter(({ blocks }) => blocks === 'error')];
  return { isCompared: scan !== undefined, error: fault && (fault.brief ?? say`it could not be judged`) };
}

/** Unfinished runs are left out, since the gate refuses them whatever they hold. */
function replayOf(runs: MeasuredRun[], policy: Policy): Trend['replay'] {
  const compared = runs.flatMap(({ name, run, partial }, index) => {
    const base = runs.slice(0, index).findLast((earlier) => !earlier.partial);
    const ruling = base && partial !== 'unfinished' ? replayRun(run, base.run, policy) : undefined;
    return ruling && (ruling.isCompared || partial) ? [{ run: name, ...ruling }] : [];
  });
  const red = compared.flatMap(({ run, red: why }) => (why ? [{ run, why }] : []));
  const errored = compared.flatMap(({ run, error: why }) => (why ? [{ run, why }] : []));
  return { comparisons: compared.length, reds: red.length, errors: errored.length, red, errored };
}

function replayFindings({ comparisons, reds, errors }: Trend['replay']): Finding[] {
  if (comparisons === 0) {
    const message = say`No run has cases in common with the one before it, so there is no drift and no replay.`;
    return [finding('caution', 'nothing-compared', message)];
  }
  const often =
    reds > 0 ? say`${reds} of ${countOf(comparisons, 'time')}` : say`in none of ${countOf(comparisons, 'comparison')}`;
  const outcome =
    errors > 0
      ? say`blocked ${reds + errors} of ${countOf(comparisons, 'time')}: ${reds} for a regression, and ${errors} with an error`
      : say`gone red ${often}`;
  const told = say`Set against the run before it, \`fail-on-regression\` would have ${outcome}.`;
  const isBeyondChance = reds >= 3 && 1 - binomialAtMost(reds - 1, comparisons, ALPHA) < SURPRISING;
  const advice = isBeyondChance
    ? say`That is far more than 1 in 20. Unless those changes were real, whole runs shift together, as in a provider's bad hour: use \`recheck\`, or run both sides in one job.`
    : say`Chance alone finds a regression up to 1 time in 20.`;
  return [finding(isBeyondChance || errors > 0 ? 'caution' : 'advice', 'replay', say`${told} ${advice}`)];
}

function partialFindings({ runs }: History): Finding[] {
  const partial = runs.flatMap(({ name, partial: why }) => (why ? [say`${name} (${trusted(why)})`] : []));
  if (partial.length === 0) return [];
  const message = say`${countOf(partial.length, 'run is', 'runs are')} partial, and left out: ${listOf(partial, 3)}.`;
  return [finding('advice', 'partial-runs', message)];
}

/** The suite over time. `runs` are prepared, and oldest first. A trend never gates. */
export function trendOf(
  { runs, quarantined }: { runs: NamedRun[]; quarantined: QuarantinedCase[] },
  policy: Policy,
): Trend {
  const timeline = timelineOf(runs, policy);
  const { history, cases } = historyOf(timeline, policy);
  const replay = replayOf(timeline.runs, withRegressionRule(policy));
  return {
    kind: 'liftgate-trend',
    version: 1,
    ...history,
    cases,
    quarantined,
    replay,
    findings: [
      ...changeFindings(history, MOST_CHANGES_TOLD),
      ...dispersionFindings(history),
      ...replayFindings(replay),
      ...partialFindings(history),
    ],
    details: () => detailsOverTime(timeline, cases, policy),
  };
}
