// What the rows of a run's table and of a trend's have in common.

import { createHash } from 'node:crypto';
import type { QuarantinedCase } from '../../../model/prepared.js';
import { UNNAMED } from '../../../model/run.js';
import { counted } from '../../../model/tally.js';
import { decimalsFor, fixed, passes } from '../../text/figures.js';
import type { CaseDetail, CaseFigure, SideTexts } from '../../types/history.js';
import { printable, visible } from '../../writers/untrusted.js';
import type { CaseRow, CaseTable, Figure, ShownSide, ShownTexts } from './data.js';

/** The limit on all of a page's texts. Rows are sorted worst first, so the ones that matter keep theirs. */
const MOST_CHARACTERS = 8_000_000;

/** A page has room for long names, and two of them may differ only in the middle. */
export const lineOfText = (text: string) => printable(text, 2000);

export function figureOf(figure: CaseFigure | undefined): Figure | null {
  if (!figure) return null;
  if ('mean' in figure) return { text: fixed(figure.mean, decimalsFor(figure.mean)), order: figure.mean };
  return figure.counted > 0 ? { text: passes(figure), order: figure.pass / figure.counted } : null;
}

/** The same in every report of the same suite, so that a link to a row still works after a new run. */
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
      eval: name && differing.includes('evalTitle') ? lineOfText(evalTitle) : undefined,
      model: differing.includes('harness') ? lineOfText(harness) : undefined,
      slices: slices.map(lineOfText),
      reason: why ? lineOfText(why) : undefined,
      runs: (past?.score ?? past)?.runs.map((value) => value && Number(value.toPrecision(3))),
      isScore: past?.score && true,
      quarantineAs: isFlaky
        ? { eval: differing.includes('evalTitle') ? past?.eval : undefined, case: name || evalTitle }
        : undefined,
    };
  };
}

/** `figuresWith` puts a case's pass count in the right column. */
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

const PAIR_TITLES = { recheck: 'Run again, side by side', control: 'Beside its control' };

const cleaned = (text: string | undefined) => text && visible(text);

function sideOf({ attempts, kept }: SideTexts, title: string): ShownSide {
  return {
    title,
    attempts,
    kept: kept.map(({ outcome, output, reason, grades }) => ({
      outcome,
      output: cleaned(output),
      reason: cleaned(reason),
      grades: grades.map((grade) => ({ ...grade, name: visible(grade.name), explanation: cleaned(grade.explanation) })),
    })),
  };
}

/** Gives each row its texts, while there is room. `titles` name its two sides. */
export function textGiver(): (detail: CaseDetail, titles: [before: string, after: string]) => CaseRow['texts'] {
  let room = MOST_CHARACTERS;
  return ({ texts }, [beforeTitle, afterTitle]) => {
    const [first] = texts;
    if (!first) return undefined;
    if (room <= 0) return 'left out';
    const [inputBefore, input = inputBefore] = [first.before, first.after].map(
      (side) => side?.kept.find((each) => each.input)?.input,
    );
    const shown: ShownTexts = {
      input: cleaned(input),
      inputBefore: inputBefore === input ? undefined : cleaned(inputBefore),
      pairs: texts.map(({ kind, before, after }) => ({
        title: kind && PAIR_TITLES[kind],
        before: before && sideOf(before, kind === 'control' ? 'control' : beforeTitle),
        after: sideOf(after, afterTitle),
      })),
    };
    room -= JSON.stringify(shown).length;
    return shown;
  };
}
