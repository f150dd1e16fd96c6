import { countOf, joined, type Message, ours, say } from '../model/message.js';
import type { EvalReport, Report } from '../model/report.js';
import { cellInEval, cellNamer, evalName } from '../wording/subjects.js';
import { type Block, folded, lineOf, list, paragraph, title } from './blocks.js';
import { explainedIn, type Triage, triage } from './eval-order.js';
import { atMost, type FindingsOn, findingsIndex, saidOnce } from './findings.js';
import { cellTable, hasComparison, isBlocking, legend, passCount } from './sections/cell-table.js';
import { detailsOf } from './sections/details.js';
import { effectsTable } from './sections/factor-table.js';
import { footer, type Venue } from './sections/footer.js';
import { headline } from './sections/headline.js';
import { changesSection } from './sections/since-base.js';
import type { Room } from './size/room.js';

type View = Room & { flakiness: boolean; findingsOn: FindingsOn };

function warning(message: Message): Block {
  return { kind: 'quote', line: [{ mark: 'warning' }, ' ', ...lineOf(message)] };
}

/** A lone count needs no table. */
function figuresOf(evaluation: EvalReport, view: View): Block[] {
  const name = evalName(evaluation).parts;
  const [cell, another] = evaluation.cells;
  if (!cell || another || hasComparison(evaluation)) {
    return [title(name), ...cellTable([evaluation], { ...view, plots: true, compact: false })];
  }
  const line = [
    { mark: cell.outcome },
    ' ',
    { strong: name },
    ' · ',
    ...passCount(cell),
    view.flakiness && cell.flaky ? ' · flaky' : '',
  ];
  return [{ kind: 'paragraph', line }];
}

function failureSection(evaluation: EvalReport, view: View): Block[] {
  const { rows, findingsOn } = view;
  const names = cellNamer(evaluation);
  const needsNames = evaluation.cells.filter(({ role, gating }) => gating || role !== 'control').length > 1;
  const about = (cell: EvalReport['cells'][number], remark: Message) => ({
    about: needsNames ? names.full(cell) : say``,
    remark,
  });
  const blocking = evaluation.cells.filter(isBlocking);
  const remarks = evaluation.cells.flatMap((cell) =>
    findingsOn('advice', evaluation, cell).map((remark) => about(cell, remark)),
  );
  return [
    ...figuresOf(evaluation, view),
    ...saidOnce(
      blocking.map((cell) => about(cell, joined(findingsOn('breach', evaluation, cell), ' '))),
      rows,
    ).map(paragraph),
    ...list([...saidOnce(remarks, rows), ...findingsOn('advice', evaluation)]),
  ];
}

function furtherFailures(evals: EvalReport[], room: View, afterOthers: boolean): Block[] {
  const shown = evals.slice(0, room.failing);
  if (shown.length === 0) return [];
  const explanations = shown.slice(0, room.rows).flatMap((evaluation) =>
    evaluation.cells.filter(isBlocking).map((cell) => ({
      about: cellInEval(evaluation, cell),
      remark: joined(room.findingsOn('breach', evaluation, cell), ' '),
    })),
  );
  return [
    title(say`${countOf(evals.length, afterOthers ? 'more eval' : 'eval')} did not pass`.parts),
    ...cellTable(shown, { ...room, compact: true }),
    ...list(saidOnce(explanations, room.rows)),
  ];
}

function restSummary(evals: EvalReport[]): string {
  const gates = ({ cells }: EvalReport) => cells.some(({ gating }) => gating);
  const skipped = evals.filter(({ outcome }) => outcome === 'skipped');
  const passed = evals.filter((evaluation) => evaluation.outcome === 'pass' && gates(evaluation)).length;
  const reporting = evals.length - passed - skipped.filter(gates).length;
  const counts: [number, Message][] = [
    [passed, say`${countOf(passed, 'eval')} passed`],
    [reporting, countOf(reporting, 'eval only reports', 'evals only report')],
    [evals.length - passed - reporting, say`${countOf(evals.length - passed - reporting, 'eval')} skipped`],
  ];
  return counts.flatMap(([count, { text }]) => (count > 0 ? [text] : [])).join(', ');
}

function restSection(evals: EvalReport[], room: View, open: boolean): Block[] {
  const shown = evals.slice(0, room.passing);
  const remarks = shown.flatMap((evaluation) =>
    evaluation.cells.flatMap((cell) =>
      room.findingsOn('advice', evaluation, cell).map((remark) => ({ about: cellInEval(evaluation, cell), remark })),
    ),
  );
  return folded(
    restSummary(evals),
    [...cellTable(shown, { ...room, compact: true }), ...list(saidOnce(remarks, room.rows)), ...legend(shown)],
    open,
  );
}

function leftOut(sorted: Triage, room: Room, { runUrl }: Venue): Block[] {
  const { failing, passing, detailed } = sorted;
  const cut = (count: number, wording: (evals: string) => string) =>
    count > 0 ? [wording(countOf(count, 'eval').text)] : [];
  const lost = [
    ...cut(failing.length - explainedIn(sorted, room) - room.failing, (evals) => `${evals} that did not pass`),
    ...cut(passing.length - room.passing, (evals) => `${evals} that passed or only report`),
    ...cut(detailed.length - room.detailed, (evals) => `the details of ${evals}`),
  ];
  const where = runUrl ? 'The job summary has more, and the JSON report' : 'The JSON report';
  return lost.length > 0 ? [paragraph(ours(`Left out to fit: ${lost.join('; ')}. ${where} has everything.`))] : [];
}

/** The whole report, failures first and open, within the room given. */
export function layOut(report: Report, room: Room, venue: Venue): Block[] {
  const sorted = triage(report);
  const { failing, passing, detailed } = sorted;
  const explained = explainedIn(sorted, room);
  const findingsOn = findingsIndex(report);
  const warnings = [...findingsOn('doubt'), ...findingsOn('warning'), ...findingsOn('caution')];
  const coded = (code: string) => findingsOn('advice').filter((found) => found.code === code);
  const view = { ...room, flakiness: report.historyRuns > 0, findingsOn };
  const nothingGated = report.totals.gating === 0;
  return [
    ...headline(report),
    ...atMost(report.problems, room.rows).map(paragraph),
    ...atMost(findingsOn('breach'), room.rows).map(paragraph),
    ...atMost(warnings, room.rows).map(warning),
    ...failing.slice(0, explained).flatMap((evaluation) => failureSection(evaluation, view)),
    ...furtherFailures(failing.slice(explained), view, explained > 0),
    ...[...coded('suite-chance'), ...coded('how-to-accept')].map(paragraph),
    ...changesSection(report, room.rows),
    ...atMost(coded('pooled-effect'), Math.min(room.rows, 3)).map(paragraph),
    ...restSection(passing, view, nothingGated),
    ...folded(
      'Cases, checks, effort and questions',
      detailed.slice(0, room.detailed).flatMap((evaluation) => detailsOf(evaluation, room.rows, findingsOn)),
    ),
    ...folded(
      'Factor effects',
      report.effects.some(({ points }) => points !== null) ? effectsTable(report.effects, room.effects) : [],
    ),
    ...folded(countOf(report.notes.length, 'note').text, list(atMost(report.notes, room.rows))),
    ...leftOut(sorted, room, venue),
    ...legend(failing),
    ...footer(report, venue),
  ];
}
