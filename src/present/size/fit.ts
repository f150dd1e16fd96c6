import type { Report } from '../../model/report.js';
import { explainedIn, triage } from '../eval-order.js';
import { layOut } from '../layout.js';
import type { Venue } from '../sections/footer.js';
import { toMarkdown } from '../writers/markdown.js';
import { COMMENT_ROOM, FAILURES_ONLY, type Room, SUMMARY_ROOM, tighter } from './room.js';

/** GitHub refuses a comment or a check's summary past about 65,000 bytes. The rest is kept for our marker. */
const COMMENT_BYTES = 62_000;
/** The runner drops a job summary past 1 MiB. */
const SUMMARY_BYTES = 1_000_000;

function fitted(report: Report, venue: Venue, start: Room, budget: number): string {
  const sorted = triage(report);
  const { failing, explainable, rest, detailed } = sorted;
  // While a failure is left out, nothing of less interest takes its room.
  const crowded = failing.length > start.explained + start.failing;
  let markdown = '';
  for (let room: Room | undefined = crowded ? { ...start, ...FAILURES_ONLY } : start; room; ) {
    markdown = toMarkdown(layOut(report, room, venue));
    const bytes = Buffer.byteLength(markdown);
    if (bytes <= budget) break;
    const needed = {
      explained: explainable,
      failing: failing.length - explainedIn(sorted, room),
      passing: rest.length,
      detailed: Math.max(detailed.length, report.suites.length, Number(report.broke.length > 0)),
      effects: report.effects.length,
      rows: room.rows,
    };
    room = tighter(room, needed, budget / bytes);
  }
  return markdown;
}

export function commentMarkdown(report: Report, venue: Venue = {}): string {
  return fitted(report, venue, COMMENT_ROOM, COMMENT_BYTES);
}

/** The summary is where the comment's link leads, so it has none of its own. */
export function summaryMarkdown(report: Report, venue: Venue): string {
  return fitted(report, { ...venue, runUrl: undefined }, SUMMARY_ROOM, SUMMARY_BYTES);
}
