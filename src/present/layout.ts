import { countOf, type Message, ours, say } from '../model/message.js';
import type { EvalReport, Report } from '../model/report.js';
import { chance } from '../wording/figures.js';
import { cellInEval, cellNamer, evalName } from '../wording/subjects.js';
import { type Block, folded, list, paragraph, title } from './blocks.js';
import { cautionsOf, pooledVerdicts } from './cautions.js';
import { explainedIn, type Triage, triage } from './eval-order.js';
import { inOneLine } from './explain.js';
import { atMost, remarksOn, saidOnce } from './remarks.js';
import { cellTable, hasComparison, isBlocking, legend, passCount } from './sections/cell-table.js';
import { detailsOf } from './sections/details.js';
import { effectsTable } from './sections/factor-table.js';
import { footer, provenanceWarnings, type Setting } from './sections/footer.js';
import { headline } from './sections/headline.js';
import { changesSection } from './sections/since-base.js';
import type { Room } from './size/room.js';

type View = Room & { flakiness: boolean };

function warning({ parts }: Message): Block {
  return { kind: 'quote', line: [{ mark: 'warning' }, ' ', ...parts] };
}

/** Arms that fail side by side with no control are the usual first run, and the baseline was never meant to gate. */
function missingControl(evaluation: EvalReport): Message[] {
  const { cells } = evaluation;
  const uncast =
    cells.every(({ role, sandbox }) => role === 'plain' && sandbox === undefined) && !hasComparison(evaluation);
  const hasArms = cells.some(({ arm }) => arm !== cells[0]?.arm);
  return uncast && hasArms
    ? [
        say`If one of these arms is the baseline, name it with \`control\`: it then only reports, and the others get a lift.`,
      ]
    : [];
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
  const { rows } = view;
  const names = cellNamer(evaluation);
  const needsNames = evaluation.cells.filter(({ role, gating }) => gating || role !== 'control').length > 1;
  const about = (cell: EvalReport['cells'][number], remark: Message) => ({
    subject: needsNames ? names.full(cell) : say``,
    remark,
  });
  const blocking = evaluation.cells.filter(isBlocking);
  const remarks = evaluation.cells.flatMap((cell) => remarksOn(cell).map((remark) => about(cell, remark)));
  return [
    ...figuresOf(evaluation, view),
    ...saidOnce(
      blocking.map((cell) => about(cell, inOneLine(cell))),
      rows,
    ).map(paragraph),
    ...list([...saidOnce(remarks, rows), ...missingControl(evaluation)]),
  ];
}

function furtherFailures(evals: EvalReport[], room: View, afterOthers: boolean): Block[] {
  const shown = evals.slice(0, room.failing);
  if (shown.length === 0) return [];
  const explanations = shown
    .slice(0, room.rows)
    .flatMap((evaluation) =>
      evaluation.cells
        .filter(isBlocking)
        .map((cell) => ({ subject: cellInEval(evaluation, cell), remark: inOneLine(cell) })),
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
      remarksOn(cell).map((remark) => ({ subject: cellInEval(evaluation, cell), remark })),
    ),
  );
  return folded(
    restSummary(evals),
    [...cellTable(shown, { ...room, compact: true }), ...list(saidOnce(remarks, room.rows)), ...legend(shown)],
    open,
  );
}

function suiteReliability({ suiteChance, totals }: Report): Block[] {
  if (suiteChance === undefined || totals.failed < 2) return [];
  return [
    paragraph(
      say`At these pass rates, the whole suite gets through \`gate: all\` ${ours(chance(suiteChance))} of the time.`,
    ),
  ];
}

function leftOut(sorted: Triage, room: Room, { runUrl }: Setting): Block[] {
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
export function layOut(report: Report, room: Room, setting: Setting): Block[] {
  const sorted = triage(report);
  const { failing, passing, detailed } = sorted;
  const explained = explainedIn(sorted, room);
  const warnings = [...provenanceWarnings(report, setting), ...report.warnings, ...cautionsOf(report)];
  const view = { ...room, flakiness: report.historyRuns > 0 };
  const nothingGated = report.totals.gating === 0;
  return [
    ...headline(report),
    ...atMost(report.problems, room.rows).map(paragraph),
    ...atMost(warnings, room.rows).map(warning),
    ...failing.slice(0, explained).flatMap((evaluation) => failureSection(evaluation, view)),
    ...furtherFailures(failing.slice(explained), view, explained > 0),
    ...suiteReliability(report),
    ...changesSection(report, Math.min(room.rows, 10)),
    ...atMost(pooledVerdicts(report), Math.min(room.rows, 3)).map(paragraph),
    ...restSection(passing, view, nothingGated),
    ...folded(
      'Cases, checks, effort and questions',
      detailed.slice(0, room.detailed).flatMap((evaluation) => detailsOf(evaluation, room.rows)),
    ),
    ...folded(
      'Factor effects',
      report.effects.some(({ points }) => points !== null) ? effectsTable(report.effects, room.effects) : [],
    ),
    ...folded(countOf(report.notes.length, 'note').text, list(atMost(report.notes, room.rows))),
    ...leftOut(sorted, room, setting),
    ...legend(failing),
    ...footer(report, setting),
  ];
}
