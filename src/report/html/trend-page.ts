import { layOutTrend } from '../trend-layout.js';
import { CASE_STATES, type CaseDetail, type Trend } from '../types/history.js';
import type { CaseRow, CaseTable } from './case-table/data.js';
import { figureOf, lineOfText, quarantinedRows, rowNamer, textGiver, tidied } from './case-table/rows.js';
import { historyCharts } from './charts/over-time.js';
import { page } from './page.js';

/** In the order of the rows. */
const STATES = [...CASE_STATES, 'quarantined'];

/** A model or arm that differs from the case as a whole is under no filter, so that the filters count each case once. */
function stateOf({ past }: CaseDetail): string {
  if (!past) return 'too few runs to tell';
  return past.state === past.caseState ? past.state : `${past.state} here`;
}

function tableOfTrend(trend: Trend): CaseTable {
  const flakiness = new Map(trend.flaky.map((past, at) => [past, at]));
  const rankOf = ({ past }: CaseDetail) => (past && flakiness.get(past)) ?? 0;
  const placeOf = (detail: CaseDetail) =>
    STATES.includes(stateOf(detail)) ? STATES.indexOf(stateOf(detail)) : STATES.length;
  const details = trend.details().sort((a, b) => placeOf(a) - placeOf(b) || rankOf(a) - rankOf(b));
  const [nameOf, textsOf] = [rowNamer(details), textGiver()];
  const rows = details.map((detail): CaseRow => {
    const { past, measure } = detail;
    const { score, since, record, recordBefore } = past ?? {};
    const scoreBefore = score?.before === undefined ? undefined : { mean: score.before };
    const lately = figureOf(score ?? record);
    return {
      ...nameOf(detail),
      states: [stateOf(detail)],
      figures: [
        figureOf(score ? scoreBefore : recordBefore),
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
