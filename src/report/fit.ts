// Markdown that fits where GitHub shows it.

import type { Block } from './blocks.js';
import { COMMENT_LIMITS, layOut, type SizeLimits } from './layout.js';
import type { JobContext } from './sections/footer.js';
import type { Report } from './types/report.js';
import { toMarkdown } from './writers/markdown.js';

/** GitHub refuses a comment or a check's summary past about 65,000 bytes. The rest is kept for our marker. */
const COMMENT_BYTES = 62_000;
/** The runner drops a job summary past 1 MiB. */
const SUMMARY_BYTES = 1_000_000;
const SUMMARY_LIMITS: SizeLimits = { cells: 6000, detailed: 500, rows: 200, effects: 1000 };

/** What gives way, first to last, and how far. The fold of cells has its failures first, so those stay longest. */
const STAGES: [keyof SizeLimits, number][] = [
  ['detailed', 0],
  ['effects', 0],
  ['cells', 20],
  ['rows', 2],
  ['cells', 1],
];

function fitted(report: Report, context: JobContext, start: SizeLimits, budget: number): string {
  const limits = { ...start };
  let markdown = toMarkdown(layOut(report, limits, context));
  const where = context.runUrl ? 'The job summary has more, and the JSON report' : 'The JSON report';
  const leftOut: Block = { kind: 'small', line: [`Some rows were left out to fit. ${where} has everything.`] };
  for (const [part, least] of STAGES) {
    while (Buffer.byteLength(markdown) > budget && limits[part] > least) {
      const share = Math.min(budget / Buffer.byteLength(markdown), 0.9);
      // Cells are most of the text, so they shrink in step with it. Details are a small part, and go faster.
      limits[part] = Math.max(least, Math.floor(limits[part] * (part === 'cells' ? share : share ** 4 / 2)));
      markdown = toMarkdown([...layOut(report, limits, context), leftOut]);
    }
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
