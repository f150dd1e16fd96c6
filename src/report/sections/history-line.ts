import { placedAt } from '../../model/finding.js';
import { type Block, paragraph } from '../blocks.js';
import { atMost } from '../findings.js';
import { seriesLine, suiteSeries } from '../series.js';
import type { Report } from '../types/report.js';

const MOST_REMARKS = 3;

/** A sparkline of the earlier runs, and the remarks on them. Changes for the worse are shown with the other cautions. */
export function historySection({ history, findings }: Report): Block[] {
  const [series] = history ? suiteSeries(history) : [];
  const remarks = atMost(placedAt(findings, 'history'), MOST_REMARKS).map(paragraph);
  if (!history || !series?.ends.length || history.runs.length < 2) return remarks;
  const line = [
    `Over the ${history.runs.length} runs before this one, `,
    series.title,
    ': ',
    ...seriesLine(series, history),
  ];
  return [{ kind: 'paragraph', line }, ...remarks];
}
