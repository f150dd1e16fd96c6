// What the rows of a run's table and of a trend's have in common.

import { createHash } from 'node:crypto';
import { UNNAMED } from '../../../model/run.js';
import { counted } from '../../../model/tally.js';
import { decimalsFor, fixed, passes } from '../../text/figures.js';
import type { CaseDetail, CaseFigure } from '../../types/case-detail.js';
import type { QuarantinedCase } from '../../types/suite.js';
import { printable } from '../../writers/untrusted.js';
import type { CaseRow, CaseTable, Figure } from './data.js';

/** A page has room for a whole name, which may differ from another only in its middle. */
export const lineOfText = (text: string) => printable(text, 2000);

export function figureOf(figure: CaseFigure | undefined): Figure | null {
  if (!figure) return null;
  if ('mean' in figure) return { text: fixed(figure.mean, decimalsFor(figure.mean)), order: figure.mean };
  return figure.counted > 0 ? { text: passes(figure), order: figure.pass / figure.counted } : null;
}

/** The same in every report of the same suite, so that an address outlives a new run. */
const idOf = (...parts: string[]) => createHash('sha256').update(parts.join('\0')).digest('hex').slice(0, 10);

export function rowNamer(details: CaseDetail[]): (detail: CaseDetail) => Omit<CaseRow, 'states' | 'figures'> {
  const differing = (['evalTitle', 'harness', 'arm'] as const).filter((part) =>
    details.some((each) => each[part] !== details[0]?.[part]),
  );
  return (detail) => {
    const { caseId, name, evalTitle, harness, arm, slices, check, reason, past, isFlaky } = detail;
    const where = differing.filter((part) => name || part !== 'evalTitle').map((part) => detail[part]);
    const why = [reason?.startsWith(check ?? '') ? undefined : check, reason].filter(Boolean).join(': ');
    return {
      id: idOf(caseId, harness, arm),
      caseId,
      name: lineOfText(name || (evalTitle === UNNAMED ? 'Results' : evalTitle)),
      where: where.length > 0 ? lineOfText(where.join(' · ')) : undefined,
      model: differing.includes('harness') ? lineOfText(harness) : undefined,
      slices: slices.map(lineOfText),
      reason: why ? lineOfText(why) : undefined,
      runs: (past?.score ?? past)?.runs.map((value) => value && Number(value.toPrecision(3))),
      isScore: past?.score && true,
      quarantineAs: isFlaky ? name || evalTitle : undefined,
    };
  };
}

/** `figuresWith` puts its passes in the table's columns. */
export function quarantinedRows(
  cases: QuarantinedCase[],
  figuresWith: (passed: Figure | null) => CaseRow['figures'],
): CaseRow[] {
  return cases.map((found) => ({
    id: idOf(found.eval, found.case),
    caseId: idOf(found.eval, found.case),
    name: lineOfText(found.case || found.eval),
    slices: [],
    states: ['quarantined'],
    figures: figuresWith(figureOf({ pass: found.pass, counted: counted(found) })),
    reason: lineOfText(
      [`Not judged${found.until ? ` until ${found.until}` : ''}`, found.reason].filter(Boolean).join(': '),
    ),
  }));
}

/** Without the columns that no row fills, and the states that no row has. */
export function tidied(table: CaseTable): CaseTable {
  const filled = table.columns.map((_, at) => table.rows.some(({ figures }) => figures[at]));
  const kept = <Item>(items: Item[]) => items.filter((_, at) => filled[at]);
  const present = new Set(table.rows.flatMap(({ states }) => states));
  return {
    columns: kept(table.columns),
    rows: table.rows.map((row) => ({ ...row, figures: kept(row.figures) })),
    states: table.states.filter((state, at) => at === 0 || present.has(state)),
    runs: table.runs.map(lineOfText),
  };
}
