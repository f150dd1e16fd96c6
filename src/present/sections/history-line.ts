import type { Report } from '../../model/report.js';
import type { Block } from '../blocks.js';
import { lineOf } from '../blocks.js';
import { measureSeries, seriesLine } from '../series.js';

/** The earlier runs in one line. A drift for the worse is a caution, and stands with the others. */
export function historyLine({ history, findings }: Report): Block[] {
  const [series] = measureSeries(history?.runs ?? []);
  if (!history || !series || history.runs.length < 2) return [];
  const gain = findings.find(({ code, severity }) => code === 'drift' && severity === 'advice');
  const line = [
    `Over the ${history.runs.length} runs before this one, `,
    series.name,
    ': ',
    ...seriesLine(series),
    ...(gain ? ['. ', ...lineOf(gain)] : []),
  ];
  return [{ kind: 'paragraph', line }];
}
