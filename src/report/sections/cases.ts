// The lists of cases: those behind the verdict, those that a recheck ran again, and those that moved.

import { groupsOf, uniqueBy } from '../../model/collections.js';
import { countOf, listOf, say } from '../../model/message.js';
import { sum } from '../../stats/summary.js';
import { type Block, folded, type Line, separated } from '../blocks.js';
import type { SizeLimits } from '../layout.js';
import { passes, scorePair } from '../text/figures.js';
import { caseNamer } from '../text/subjects.js';
import type { CaseChange, Report } from '../types/report.js';
import type { BrokenCase, CaseRecheck, GroupRecheck } from '../types/suite.js';
import type { JobContext } from './footer.js';
import { groupName, measureIn, type Row, rowTable, runTitles, sideTitles } from './rows.js';

const MOST_IN_SIGHT = 6;
/** Of the cases that share a reason, the rest are only counted. */
const MOST_ALIKE = 3;

/** A case in some of an eval's cells. */
type Listed = Pick<BrokenCase, 'caseId' | 'eval' | 'case' | 'cells' | 'before' | 'after' | 'means'>;

export type CaseRowMaker = (found: Listed, note?: Line) => Row;

/** The one row of a case: its name, its cells where it is not in all of them, its record in the history, and its two sides. */
export function caseRowMaker({ evals, history }: Report, { baseBranch }: JobContext): CaseRowMaker {
  const caseName = caseNamer(evals);
  const cellsOf = new Map(evals.map(({ id, cells }) => [id, cells]));
  // An aside is our own wording, so only a plain branch name goes in it.
  const where =
    baseBranch === undefined ? 'in earlier runs' : `on ${/^[a-z]+$/.test(baseBranch) ? baseBranch : 'the base branch'}`;
  return (found, note) => {
    const { before, after, means } = found;
    const all = cellsOf.get(found.eval) ?? [];
    const keys = new Set(found.cells);
    const own = all.filter(({ key }) => keys.has(key));
    const isInEveryArm = all.every((cell) => keys.has(cell.key) || (cell.role === 'control' && !cell.gating));
    const cellNames = own.map(({ names }) => names.inEval);
    const cells = isInEveryArm ? say`` : say` with ${listOf(cellNames, 2)}`;
    const records = history
      ? own.flatMap(({ byCase }) => byCase.find(({ caseId }) => caseId === found.caseId)?.record ?? [])
      : [];
    const record = { pass: sum(records, ({ pass }) => pass), counted: sum(records, ({ counted }) => counted) };
    const name = [
      ...say`${caseName(found)}${cells}`.parts,
      ...(records.length > 0 ? [{ aside: `passed ${passes(record)} ${where}` }] : []),
    ];
    if (!means) return { name, before: before && [passes(before)], after: [passes(after)], note };
    const [then, now] = scorePair(means.before ?? 0, means.after);
    return { name, before: means.before === undefined ? [] : [then], after: [now], note };
  };
}

export function causeLine({ check, reason, at, means }: Pick<BrokenCase, 'check' | 'reason' | 'at' | 'means'>): Line {
  if (check !== undefined && !reason) return [{ code: check }, means ? ' is worse' : ' failed'];
  const named: Line = check === undefined || reason?.startsWith(check) ? [] : [{ code: check }];
  return [...separated([named, reason ? [{ code: reason }] : []], ': '), ...(at ? [' at ', { code: at }] : [])];
}

/** The first rows, with each reason given once. `told` also counts the cases that only a "same reason" speaks for. */
function rowsByReason(cases: BrokenCase[], rowOf: CaseRowMaker, most: number): { rows: Row[]; told: number } {
  const rows: Row[] = [];
  let told = 0;
  for (const alike of groupsOf(cases, (found) => (found.reason ? `${found.check}\0${found.reason}` : found))) {
    // A judge gives its reason for a high score too, so only the worst scores' reason is sure to name a fault.
    if (rows.length >= most || (told > 1 && alike[0].means && alike[0].reason)) break;
    const shown = alike.slice(0, MOST_ALIKE);
    const rest = alike.length - shown.length;
    for (const [index, found] of shown.entries()) {
      const more = index === shown.length - 1 && rest > 0 ? `, as in ${countOf(rest, 'more case').text}` : '';
      rows.push(rowOf(found, index === 0 ? causeLine(found) : [`Same reason${more}`]));
    }
    told += alike.length;
  }
  return { rows, told };
}

function recheckedGroupRow(group: GroupRecheck): Row {
  const { scope, base, head, before = 0, after = 0 } = group;
  const where = scope === 'suite' ? ['All cases', { aside: countOf(group.cases, 'case').text }] : groupName(group);
  const [then, now] = base && head ? [passes(base), passes(head)] : scorePair(before, after);
  return { name: measureIn(group, where), before: [{ strong: [then] }], after: [{ strong: [now] }] };
}

/** The cases behind the verdict, worst first: by a recheck's fresh counts, by the first run's, and a fold with them all. */
export function brokenCases(report: Report, rowOf: CaseRowMaker, context: JobContext, limits: SizeLimits) {
  const tables = (name: string, cases: BrokenCase[], first: Row[] = []) => {
    const sides = sideTitles({ against: cases.find(({ against }) => against)?.against }, context);
    const titled = (heading: string) => ({ ...sides, name: [heading], note: ['Why'] });
    const { rows, told } = rowsByReason(cases, rowOf, Math.min(limits.rows, MOST_IN_SIGHT));
    const inSight = [...first, ...rows];
    const listed = rows.length < cases.length && limits.detailed > 0 ? cases.slice(0, 3 * limits.rows) : [];
    const all = listed.map((found) => rowOf(found, causeLine(found)));
    return {
      inSight: rowTable(inSight, titled(name), inSight.length + cases.length - told),
      all: all.length > 0 ? rowTable(all, titled('Case'), cases.length) : [],
    };
  };
  const confirmed = report.recheck?.groups.filter(({ state }) => state === 'confirmed') ?? [];
  const runAgain = report.broke.filter(({ rechecked }) => rechecked);
  const fresh = tables('Run again, side by side', runAgain, confirmed.map(recheckedGroupRow));
  // A column has one title, so cases that fell against the base and against a control get a table each.
  const first = groupsOf(
    report.broke.filter(({ rechecked }) => !rechecked),
    ({ against, fallsShort }) => `${against === 'control'} ${fallsShort}`,
  ).map((cases) => tables(cases[0].fallsShort ? 'What falls short' : 'What broke', cases));
  return {
    rechecked: fresh.inSight,
    inSight: first.flatMap(({ inSight }) => inSight),
    fold: folded(
      `All ${countOf(report.broke.length, 'case').text} behind this`,
      [fresh, ...first].flatMap(({ all }) => all),
    ),
  };
}

const RECHECK_STATES: CaseRecheck['state'][] = ['broke', 'fixed', 'open', 'noise'];

const casesRunAgain = ({ recheck }: Report) => recheck?.cases.filter(({ head }) => head.counted > 0) ?? [];

/** Every single case that was run again, by its worst measure, and what came of it. */
export function recheckFold(report: Report, rowOf: CaseRowMaker, context: JobContext, most: number): Block[] {
  const worstFirst = casesRunAgain(report).sort(
    (a, b) => RECHECK_STATES.indexOf(a.state) - RECHECK_STATES.indexOf(b.state),
  );
  const cases = uniqueBy(worstFirst, ({ cell, caseId }) => `${cell} ${caseId}`);
  if (cases.every(({ state }) => state === 'broke')) return [];
  const blamed = new Set(report.broke.map(({ caseId }) => caseId));
  const rows = cases.slice(0, most).map((found) => {
    const verdict = found.state === 'noise' && blamed.has(found.caseId) ? 'no drop by itself' : found.state;
    const measure = found.kind === 'rate' ? [] : [' in ', found.kind === 'errors' ? 'errors' : { code: found.measure }];
    return rowOf({ ...found, cells: [found.cell], before: found.base, after: found.head }, [verdict, ...measure]);
  });
  const titles = { ...runTitles(context), name: ['Case'], note: ['Verdict'] };
  return folded(
    `${countOf(cases.length, 'case was', 'cases were').text} run again`,
    rowTable(rows, titles, cases.length),
  );
}

/** The cases in which most attempts now go the other way than in the base run, and that are not behind the verdict. */
export function movedFold(report: Report, rowOf: CaseRowMaker, context: JobContext, most: number): Block[] {
  const { base, broke, suites, recheck } = report;
  if (!base || suites.some(({ against, passRateTested }) => against === 'base' && !passRateTested)) return [];
  const told = new Set([...broke, ...casesRunAgain(report)].map(({ caseId }) => caseId));
  const fell = base.regressed.filter(({ caseId }) => !told.has(caseId));
  const rose = base.fixed.filter(({ caseId }) => !recheck || !told.has(caseId));
  const size = ({ before, after }: CaseChange) => Math.abs(after.pass / after.counted - before.pass / before.counted);
  const tableOf = (name: string, flips: CaseChange[]) => {
    const rows = flips.toSorted((a, b) => size(b) - size(a)).slice(0, most);
    return rowTable(
      rows.map((flip) => rowOf({ ...flip, cells: [flip.cell] })),
      { ...runTitles(context), name: [name] },
      flips.length,
    );
  };
  const counted = (flips: CaseChange[], noun: string, verb: string) =>
    flips.length > 0 ? [`${countOf(new Set(flips.map(({ caseId }) => caseId)).size, noun).text} ${verb}`] : [];
  const summary = [
    ...counted(fell, told.size > 0 ? 'other case' : 'case', 'went from pass to fail'),
    ...counted(rose, 'case', 'went from fail to pass'),
  ];
  return folded(summary.join('; '), [...tableOf('Pass to fail', fell), ...tableOf('Fail to pass', rose)]);
}
