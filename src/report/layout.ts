import { inSection, type Section } from '../model/finding.js';
import { countOf, type Message } from '../model/message.js';
import { type Block, folded, lineOf, list, paragraph, title } from './blocks.js';
import { brokenCases, caseRowMaker, movedFold, recheckFold } from './sections/cases.js';
import { changesInSight, evalChangesTable, otherChangesFold } from './sections/changes.js';
import { consistencyFold, detailsFold } from './sections/details.js';
import { figureTablesOf } from './sections/figure-tables.js';
import { breakdownFold, cellFold, figuresInSight, hasLiftAttempts } from './sections/figures.js';
import { footer, type JobContext } from './sections/footer.js';
import { headline } from './sections/headline.js';
import { effectsTable, historySection } from './sections/history.js';
import { atMost, nextSteps, remarksOnCells, reproduction, warnings } from './sections/remarks.js';
import type { Report } from './types/report.js';

/** How much of each kind of content a rendering has room for. */
export interface SizeLimits {
  /** Rows in the fold of cells. */
  cells: number;
  /** Evals whose cases, checks and effort are shown. */
  detailed: number;
  /** Rows of any other table, and items of any list. */
  rows: number;
  effects: number;
}

export const COMMENT_LIMITS: SizeLimits = { cells: 300, detailed: 15, rows: 20, effects: 0 };
export const NO_LIMITS: SizeLimits = { cells: Infinity, detailed: Infinity, rows: 200, effects: Infinity };

/** The whole report, within the limits given: what happened, the figures, what to do, and then the folds. */
export function layOut(report: Report, limits: SizeLimits, context: JobContext): Block[] {
  const { rows } = limits;
  const said = (section: Section, most = rows) => atMost(inSection(report.findings, section), most).map(paragraph);
  const notes = inSection(report.findings, 'notes');
  const tables = figureTablesOf(report);
  const caseRow = caseRowMaker(report, context);
  const broken = brokenCases(report, caseRow, context, limits);
  // Under a heading that blocks, the reason comes first. Under any other, what qualifies it does.
  const blocked = report.outcome !== 'pass' && !report.accepted;
  const next = report.accepted ? [] : nextSteps(report);
  // A case that a recheck showed to be broken is stronger evidence than any statistic, so it comes first.
  const isProven = report.regressions.some(({ rechecked }) => rechecked);
  return [
    headline(report, context),
    ...said('problems'),
    ...(blocked ? [] : warnings(report, rows)),
    ...evalChangesTable(report, context, rows),
    ...broken.rechecked,
    ...said('recheck'),
    ...(isProven && blocked ? [...next.slice(0, 1), ...reproduction(report), ...next.slice(1)] : []),
    ...(report.recheck?.cases.length || report.recheck?.groups.length
      ? [title([hasLiftAttempts(report) ? 'The lift' : 'The first run'])]
      : []),
    ...figuresInSight(report, tables, context),
    ...said('totals', Math.min(rows, 3)),
    ...remarksOnCells(report, rows),
    ...broken.inSight,
    ...said('remarks'),
    ...(isProven ? [] : next),
    ...(blocked ? warnings(report, rows) : []),
    ...changesInSight(report, rows),
    ...historySection(report),
    ...tables.flatMap((figures) => cellFold(report, figures, context, limits.cells)),
    ...broken.fold,
    ...recheckFold(report, caseRow, context, rows),
    ...movedFold(report, caseRow, context, rows),
    ...otherChangesFold(report, rows),
    ...tables.flatMap((figures) => breakdownFold(report, figures, context, limits)),
    ...detailsFold(report, caseRow, limits),
    ...consistencyFold(report, limits.detailed > 0 ? rows : 0),
    ...folded('Factor effects', effectsTable(report, limits.effects)),
    ...folded(countOf(notes.length, 'note').text, list(atMost(notes, rows))),
    ...footer(report, context),
  ];
}

/** For a terminal, which cannot fold: the notes stay, and one line names the other folds and says `where` they are. */
export function withFoldsNamed(blocks: Block[], where: Message): Block[] {
  const hidden = blocks.flatMap((block) =>
    block.kind === 'fold' && block.blocks.some(({ kind }) => kind !== 'list') ? [block] : [],
  );
  const shown = blocks.filter((block) => !hidden.some((fold) => fold === block));
  if (hidden.length === 0) return shown;
  const line = [...lineOf(where), `: ${hidden.map(({ summary }) => summary).join(' · ')}`];
  return shown.toSpliced(-1, 0, { kind: 'small', line });
}
