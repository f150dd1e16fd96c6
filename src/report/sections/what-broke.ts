import { groupBy } from '../../model/collections.js';
import { countOf, listOf, say } from '../../model/message.js';
import { type Block, column, folded, type Line, moreRow, separated, table } from '../blocks.js';
import type { SizeLimits } from '../size/limits.js';
import { passes, scorePair } from '../text/figures.js';
import { caseNamer, cellNamer } from '../text/subjects.js';
import type { Report } from '../types/report.js';
import type { BrokenCase } from '../types/suite.js';
import type { JobContext } from './footer.js';
import { type RecordOf, recordFinder } from './records.js';
import { sidesOf } from './sides.js';

const MOST_IN_SIGHT = 6;
/** Of the cases that share a reason, the rest are only named. */
const MOST_ALIKE = 3;

function causeLine({ check, reason, at, means }: Pick<BrokenCase, 'check' | 'reason' | 'at' | 'means'>): Line {
  if (check !== undefined && !reason) return [{ code: check }, means ? ' is worse' : ' failed'];
  const named: Line = check === undefined || reason?.startsWith(check) ? [] : [{ code: check }];
  return [...separated([named, reason ? [{ code: reason }] : []], ': '), ...(at ? [' at ', { code: at }] : [])];
}

function figures({ before, after, means }: BrokenCase): [Line, Line] {
  if (!means) return [before ? [passes(before)] : [], [passes(after)]];
  const [then, now] = scorePair(means.before ?? 0, means.after);
  return [means.before === undefined ? [] : [then], [now]];
}

/** Names a case, and its models or arms where it did not break in all of them. */
function namer({ evals }: Report, recordOf: RecordOf): (found: BrokenCase) => Line {
  const caseName = caseNamer(evals);
  const byId = new Map(evals.map((evaluation) => [evaluation.id, evaluation]));
  return (found) => {
    const evaluation = byId.get(found.eval);
    const judged = evaluation?.cells.filter(({ role, gating }) => gating || role !== 'control') ?? [];
    const blamed = new Set(found.cells);
    const own = judged.filter(({ key }) => blamed.has(key));
    const where =
      evaluation && own.length < judged.length ? say` with ${listOf(own.map(cellNamer(evaluation).full), 2)}` : say``;
    return [...say`${caseName(found)}${where}`.parts, ...recordOf(found.caseId, found.cells)];
  };
}

function rowsOf(
  cases: BrokenCase[],
  nameOf: (found: BrokenCase) => Line,
  most: number,
): { rows: Line[][]; told: number } {
  const rows: Line[][] = [];
  let told = 0;
  const byReason = groupBy(cases, (found) => (found.reason ? `${found.check}\0${found.reason}` : found));
  for (const alike of byReason.values()) {
    // A judge gives its reason for a high score too, so only the worst scores' reason is sure to name a fault.
    if (rows.length >= most || (told > 1 && alike[0]?.means && alike[0].reason)) break;
    const shown = alike.slice(0, MOST_ALIKE);
    const rest = alike.length - shown.length;
    shown.forEach((found, index) => {
      const same =
        index === shown.length - 1 && rest > 0
          ? `Same reason, as in ${countOf(rest, 'more case').text}`
          : 'Same reason';
      rows.push([nameOf(found), ...figures(found), index === 0 ? causeLine(found) : [same]]);
    });
    told += alike.length;
  }
  return { rows, told };
}

export function casesTable(first: string, { before, after }: ReturnType<typeof sidesOf>, rows: Line[][]): Block[] {
  return table([column(first), { title: before, right: true }, { title: after, right: true }, column('Why')], rows);
}

/** The cases that a recheck ran again are told first, and apart. */
interface Broke {
  rechecked: Line[][];
  inSight: Block[];
  fold: Block[];
}

/** The cases behind the verdict, worst first, and a fold with those that had no row. */
export function whatBrokeSection(report: Report, context: JobContext, limits: SizeLimits): Broke {
  const nameOf = namer(report, recordFinder(report, context));
  // A column has one title, so cases that fell against the base and against a control get a table each.
  const kinds = groupBy(report.broke, ({ against, rechecked }) => (rechecked ? 'rechecked' : against === 'control'));
  const sections = [...kinds].map(([kind, cases]) => {
    const { rows, told } = rowsOf(cases, nameOf, Math.min(limits.rows, MOST_IN_SIGHT));
    const all = rows.length < cases.length && limits.detailed > 0 ? cases.slice(0, 3 * limits.rows) : [];
    const listed = all.map((found) => [nameOf(found), ...figures(found), causeLine(found)]);
    const sides = sidesOf({ against: cases.find(({ against }) => against)?.against }, context);
    return {
      kind,
      sides,
      rows: [...rows, ...moreRow(cases.length, told)],
      all: casesTable('case', sides, [...listed, ...(all.length > 0 ? moreRow(cases.length, all.length) : [])]),
    };
  });
  return {
    rechecked: sections.find(({ kind }) => kind === 'rechecked')?.rows ?? [],
    inSight: sections.flatMap(({ kind, sides, rows }) =>
      kind === 'rechecked' ? [] : casesTable('What broke', sides, rows),
    ),
    fold: folded(
      `All ${countOf(report.broke.length, 'case').text} behind this`,
      sections.flatMap(({ all }) => all),
    ),
  };
}
