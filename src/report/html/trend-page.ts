import { layOutTrend } from '../trend.js';
import type { Trend } from '../types/trend.js';
import { tableOfTrend } from './case-table/of-trend.js';
import { historyCharts } from './charts/over-time.js';
import { page } from './page.js';

export function trendPage(trend: Trend): string {
  return page('liftgate: trend', layOutTrend(trend, true), historyCharts(trend), tableOfTrend(trend));
}
