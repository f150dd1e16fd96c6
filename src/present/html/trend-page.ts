import type { CaseHistory, Trend } from '../../model/report/trend.js';
import { percent } from '../../wording/figures.js';
import { layOutTrend } from '../trend.js';
import { printable } from '../writers/untrusted.js';
import { type TableCell, tellingColumns } from './case-table.js';
import { historyCharts, page, passesCell, textCell } from './page.js';

export function trendPage(trend: Trend): string {
  const identity = (found: CaseHistory) => `${found.caseId}\0${found.cell}`;
  const states = new Map([
    ...trend.flaky.map((found) => [identity(found), 'flaky'] as const),
    ...trend.broken.map((found) => [identity(found), `broke in ${printable(found.since)}`] as const),
  ]);
  const rows = trend.cases.map((found) => {
    const state = states.get(identity(found)) ?? '';
    const latest = found.runs.at(-1) ?? null;
    const cells: TableCell[] = [
      textCell(found.label),
      state,
      passesCell(found),
      latest === null ? ['', -1] : [percent(latest), latest],
      textCell(found.reason),
    ];
    return { broke: state.startsWith('broke'), cells, rank: state === '' ? 2 : Number(state === 'flaky') };
  });
  const table = {
    columns: ['Case', 'State', 'Passed', 'Newest run', 'Latest reason'],
    rows: rows.sort((a, b) => a.rank - b.rank),
    filter: 'Only what broke',
  };
  return page('liftgate: trend', layOutTrend(trend, true), historyCharts(trend), tellingColumns(table, []));
}
