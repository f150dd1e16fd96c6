import { layOutTrend } from '../trend-layout.js';
import type { CaseDetail, Trend } from '../types/history.js';
import type { CaseRow, CaseTable } from './case-table/data.js';
import { figureOf, lineOfText, quarantinedRows, rowNamer, textGiver, tidied } from './case-table/rows.js';
import { historyCharts } from './charts/over-time.js';
import { page } from './page.js';

/** In the order of the rows. */
const STATES = ['broken', 'flaky', 'fixed', 'always failing', 'too few runs to tell', 'steady', 'quarantined'];

const stateOf = ({ past }: CaseDetail) => past?.state ?? 'too few runs to tell';

function tableOfTrend(trend: Trend): CaseTable {
  const details = trend.details().sort((a, b) => STATES.indexOf(stateOf(a)) - STATES.indexOf(stateOf(b)));
  const [nameOf, textsOf] = [rowNamer(details), textGiver()];
  const rows = details.map((detail): CaseRow => {
    const { past, measure } = detail;
    const { score, since, pass = 0, counted = 0, record = { pass, counted } } = past ?? {};
    const scoreBefore = score?.before === undefined ? undefined : { mean: score.before };
    const earlier = score ? scoreBefore : { pass: pass - record.pass, counted: counted - record.counted };
    const lately = figureOf(score ?? record);
    return {
      ...nameOf(detail),
      states: [stateOf(detail)],
      figures: [
        figureOf(earlier),
        lately && { ...lately, aside: measure && lineOfText(measure) },
        figureOf(detail.after),
      ],
      record: since === undefined ? undefined : `since ${lineOfText(since)}`,
      texts: textsOf(detail, [since === undefined ? 'the run before' : 'before it changed', 'newest run']),
    };
  });
  return tidied({
    columns: ['before it changed', 'record', 'newest run'],
    rows: [...rows, ...quarantinedRows(trend.quarantined, (passed) => [null, null, passed])],
    states: STATES,
    runs: trend.runs.map(({ name }) => name),
  });
}

export function trendPage(trend: Trend): string {
  return page('liftgate: trend', layOutTrend(trend, true), historyCharts(trend), tableOfTrend(trend));
}
