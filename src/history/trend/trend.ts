import type { Policy } from '../../config/policy.js';
import { detailsOverTime } from '../../judge/views/case-details.js';
import type { NamedRun } from '../../model/run.js';
import type { QuarantinedCase } from '../../report/types/suite.js';
import type { Trend } from '../../report/types/trend.js';
import { changeFindings, dispersionFindings, partialFindings } from '../change-findings.js';
import { historyOf } from '../history.js';
import { timelineOf, withRegressionRule } from '../timeline.js';
import { replayFindings, replayOf } from './replay.js';

const MOST_CHANGES_TOLD = 3;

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
