import { explainedIn, triage } from '../eval-order.js';
import { layOut } from '../layout.js';
import type { JobContext } from '../sections/footer.js';
import type { Report } from '../types/report.js';
import { toMarkdown } from '../writers/markdown.js';
import { COMMENT_LIMITS, FAILURES_ONLY, type SizeLimits, SUMMARY_LIMITS, tighter } from './limits.js';

/** GitHub refuses a comment or a check's summary past about 65,000 bytes. The rest is kept for our marker. */
const COMMENT_BYTES = 62_000;
/** The runner drops a job summary past 1 MiB. */
const SUMMARY_BYTES = 1_000_000;

function fitted(report: Report, context: JobContext, start: SizeLimits, budget: number): string {
  const sorted = triage(report);
  const { failing, explainable, rest, detailed } = sorted;
  // While a failure is left out, nothing of less interest takes its room.
  const crowded = failing.length > start.explained + start.failing;
  let markdown = '';
  for (let limits: SizeLimits | undefined = crowded ? { ...start, ...FAILURES_ONLY } : start; limits; ) {
    markdown = toMarkdown(layOut(report, limits, context));
    const bytes = Buffer.byteLength(markdown);
    if (bytes <= budget) break;
    const needed = {
      explained: explainable,
      failing: failing.length - explainedIn(sorted, limits),
      passing: rest.length,
      detailed: Math.max(detailed.length, report.suites.length, Number(report.broke.length > 0)),
      effects: report.effects.length,
      rows: limits.rows,
    };
    limits = tighter(limits, needed, budget / bytes);
  }
  return markdown;
}

export function commentMarkdown(report: Report, context: JobContext = {}): string {
  return fitted(report, context, COMMENT_LIMITS, COMMENT_BYTES);
}

/** The summary is where the comment's link leads, so it has none of its own. */
export function summaryMarkdown(report: Report, context: JobContext): string {
  return fitted(report, { ...context, runUrl: undefined }, SUMMARY_LIMITS, SUMMARY_BYTES);
}
