// `liftgate trend`: the history, and a replay of the gate on each run against the full run before it.

import type { Policy } from '../../config/policy.js';
import { measureAndScan } from '../../judge/context.js';
import { combined } from '../../judge/rule.js';
import { RULES } from '../../judge/rules/index.js';
import { detailsOverTime } from '../../judge/views/case-details.js';
import { type Finding, finding, ofSeverity } from '../../model/finding.js';
import { countOf, type Message, say } from '../../model/message.js';
import { NO_CHANGES } from '../../model/prepared.js';
import type { NamedRun, Run } from '../../model/run.js';
import type { QuarantinedCase } from '../../report/types/suite.js';
import type { Trend } from '../../report/types/trend.js';
import { describeDrop, isBlockingDrop } from '../../scan/drop.js';
import { ALPHA, binomialAtMost } from '../../stats/distributions.js';
import { changeFindings, dispersionFindings, partialFindings } from '../change-findings.js';
import { historyOf } from '../history.js';
import { type MeasuredRun, timelineOf, withRegressionRule } from '../timeline.js';

const MOST_CHANGES_TOLD = 3;
/** Reds this unlikely, for a gate that is wrong 1 time in 20, are more than its own false alarms. */
const SURPRISING = 0.05;

function ruledOn(run: Run, base: Run, policy: Policy): { isCompared: boolean; red?: Message; error?: Message } {
  const nothingElse = { history: [], findings: [], emptyFiles: [], today: '', quarantine: { cases: [], findings: [] } };
  const context = measureAndScan({ run, base: { run: base }, measuring: NO_CHANGES, ...nothingElse }, policy);
  const scan = context.scans.find(({ suite }) => suite.against === 'base');
  const drop = scan?.drops.find(isBlockingDrop);
  if (drop) return { isCompared: true, red: describeDrop(drop).brief };
  const { breaches, findings } = combined(RULES.map((rule) => rule(context)));
  const [fault] = [...ofSeverity(findings, 'problem'), ...breaches.filter(({ outcome }) => outcome === 'error')];
  return { isCompared: scan !== undefined, error: fault && (fault.brief ?? say`it could not be judged`) };
}

/** An unfinished run says itself that it cannot be judged, and is left out. */
function replayOf(runs: MeasuredRun[], policy: Policy): Trend['replay'] {
  const compared = runs.flatMap(({ name, run, partial }, at) => {
    const base = runs.slice(0, at).findLast((earlier) => !earlier.partial);
    const ruling = base && partial !== 'unfinished' ? ruledOn(run, base.run, policy) : undefined;
    return ruling && (ruling.isCompared || partial) ? [{ run: name, ...ruling }] : [];
  });
  const red = compared.flatMap(({ run, red: why }) => (why ? [{ run, why }] : []));
  const errored = compared.flatMap(({ run, error: why }) => (why ? [{ run, why }] : []));
  return { comparisons: compared.length, reds: red.length, errors: errored.length, red, errored };
}

function replayFindings({ comparisons, reds, errors }: Trend['replay']): Finding[] {
  if (comparisons === 0)
    return [
      finding(
        'caution',
        'nothing-compared',
        say`No run has cases in common with the one before it, so there is no drift and no replay.`,
      ),
    ];
  const often =
    reds > 0 ? say`${reds} of ${countOf(comparisons, 'time')}` : say`in none of ${countOf(comparisons, 'comparison')}`;
  const outcome =
    errors > 0
      ? say`blocked ${reds + errors} of ${countOf(comparisons, 'time')}: ${reds} for a regression, and ${errors} with an error`
      : say`gone red ${often}`;
  const told = say`Set against the run before it, \`fail-on-regression\` would have ${outcome}.`;
  if (reds < 3 || 1 - binomialAtMost(reds - 1, comparisons, ALPHA) >= SURPRISING)
    return [
      finding(
        errors > 0 ? 'caution' : 'advice',
        'replay',
        say`${told} Chance alone finds a regression up to 1 time in 20.`,
      ),
    ];
  const advice = say`That is far more than 1 in 20. Unless those changes were real, whole runs shift together, as in a provider's bad hour: use \`recheck\`, or run both sides in one job.`;
  return [finding('caution', 'replay', say`${told} ${advice}`)];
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
