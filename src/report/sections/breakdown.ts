import { say } from '../../model/message.js';
import { type Block, folded, paragraph } from '../blocks.js';
import type { SizeLimits } from '../size/limits.js';
import type { Report } from '../types/report.js';
import type { PartReport, Scope, SuiteReport } from '../types/suite.js';
import { changeTable, effortRow, groupName, namedScoreRow, rateRow } from './change-rows.js';
import type { JobContext } from './footer.js';
import { sidesOf } from './sides.js';
import { effortsIn, effortsInSight, scoresInSight } from './totals.js';

const KINDS: [Scope, string][] = [
  ['harness', 'model'],

  ['slice', 'slice'],
  ['check', 'check'],
];

function partsOf({ parts }: SuiteReport, scope: Scope): PartReport[] {
  const size = ({ answer }: PartReport) => Math.round(1000 * answer.change);
  // What fell comes first, then what rose, then what stayed.
  return parts
    .filter((part) => part.scope === scope)
    .sort((a, b) => Number(size(a) === 0) - Number(size(b) === 0) || size(a) - size(b));
}

function tableOf(suite: SuiteReport, report: Report, context: JobContext, limits: SizeLimits): Block[] {
  const [scores, efforts] = [scoresInSight(suite), effortsInSight(suite, report).map(([metric]) => metric)];
  const rows = [
    ...KINDS.flatMap(([scope]) =>
      partsOf(suite, scope)
        .slice(0, limits.rows)
        .map((part) => rateRow(groupName(part), part.answer)),
    ),
    ...suite.scores
      .filter((score) => !scores.includes(score))
      .slice(0, limits.rows)
      .map(namedScoreRow),
    ...effortsIn(suite.effort).flatMap(([metric, change]) =>
      efforts.includes(metric) ? [] : [effortRow(metric, change)],
    ),
  ];
  const hidden = KINDS.reduce((count, [scope]) => count + Math.max(0, partsOf(suite, scope).length - limits.rows), 0);
  const more = hidden > 0 ? [paragraph(say`…and ${hidden} more, in the JSON report.`)] : [];
  return [
    ...changeTable(
      rows.map((row) => ({ ...row, word: undefined })),
      sidesOf(suite, context),
      limits.plots,
    ),
    ...more,
  ];
}

/** The totals again, by model, slice and check. The evals have a table of their own. */
export function breakdownFold(report: Report, context: JobContext, limits: SizeLimits): Block[] {
  const suites = report.suites.slice(0, Math.min(limits.detailed, 5));
  const kinds = KINDS.filter(([scope]) => suites.some(({ parts }) => parts.some((part) => part.scope === scope))).map(
    ([, word]) => word,
  );
  const summary = kinds.length > 0 ? `By ${kinds.join(', ').replace(/, (\w+)$/, ' and $1')}` : 'More totals';
  return folded(
    summary,
    suites.flatMap((suite) => tableOf(suite, report, context, limits)),
  );
}
