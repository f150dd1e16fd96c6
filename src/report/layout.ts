import { ofSeverity, type Place, placedAt } from '../model/finding.js';
import { countOf, type Message } from '../model/message.js';
import { type Block, folded, lineOf, list, paragraph, title } from './blocks.js';
import { explainedIn, type Triage, triage } from './eval-order.js';
import { atMost, findingsIndex } from './findings.js';
import { changesInSight, evalChangesTable, movedFold, otherChangesFold } from './sections/base-changes.js';
import { breakdownFold } from './sections/breakdown.js';
import { choicesTable, isChoosing } from './sections/choices.js';
import { detailsOf } from './sections/details.js';
import { failureSection, furtherFailures, restSummary, restTable, type View } from './sections/evals.js';
import { effectsTable } from './sections/factor-table.js';
import { footer, type JobContext } from './sections/footer.js';
import { headline, wordTally } from './sections/headline.js';
import { historySection } from './sections/history-line.js';
import { freshCounts, recheckFold, reproduction } from './sections/recheck.js';
import { isToldByItsCell, totalsSection } from './sections/totals.js';
import { whatBrokeSection } from './sections/what-broke.js';
import type { SizeLimits } from './size/limits.js';
import type { Report } from './types/report.js';

/** A few passing rows stand in the open. More go in a fold. */
const MOST_ROWS_IN_SIGHT = 4;

const WARNING_ORDER = ['doubt', 'warning', 'caution'] as const;

function warning(message: Message): Block {
  return { kind: 'quote', line: [{ mark: 'warning' }, ' ', ...lineOf(message)] };
}

function leftOut(sorted: Triage, limits: SizeLimits, { runUrl }: JobContext): Block[] {
  const { failing, rest, detailed } = sorted;
  const cut = (count: number, wording: (evals: string) => string) =>
    count > 0 ? [wording(countOf(count, 'eval').text)] : [];
  const others = rest.some(({ outcome }) => outcome === 'fail')
    ? 'in the table of evals'
    : 'that passed or only report';
  const lost = [
    ...cut(failing.length - explainedIn(sorted, limits) - limits.failing, (evals) => `${evals} that did not pass`),
    ...cut(rest.length - limits.passing, (evals) => `${evals} ${others}`),
    ...cut(detailed.length - limits.detailed, (evals) => `the details of ${evals}`),
  ];
  const where = runUrl ? 'The job summary has more, and the JSON report' : 'The JSON report';
  return lost.length > 0
    ? [{ kind: 'small', line: [`Left out to fit: ${lost.join('; ')}. ${where} has everything.`] }]
    : [];
}

/** The rows of the evals that passed stand in the open where they are the result: a few arms, or nothing that gates. */
function showsRest(report: Report, { failing, rest }: Triage): boolean {
  if (isChoosing(report) || failing.length > 0 || rest.some(({ outcome }) => outcome === 'fail')) return false;
  const cells = rest.flatMap((evaluation) => evaluation.cells);
  const hasArms = cells.some(({ lift }) => lift) && !cells.some(({ rule }) => rule?.failOnRegression);
  return (
    report.suites.some((suite) => isToldByItsCell(suite, report)) || (hasArms && cells.length <= MOST_ROWS_IN_SIGHT)
  );
}

function legend(blocks: Block[]): Block[] {
  const line = [
    'Changes in pass rate are in points. The bar is where the true change probably lies; one that crosses 0 could be noise.',
  ];
  const hasPlot = blocks.some(
    (block) =>
      block.kind === 'table' &&
      block.rows.some((row) => row.flat().some((part) => typeof part === 'object' && 'span' in part)),
  );
  return hasPlot ? [{ kind: 'small', line }] : [];
}

/** The totals, the evals that broke a rule, and the cases behind that, in the order that fits the verdict. */
function figures(report: Report, sorted: Triage, view: View, context: JobContext, broke: Block[]): Block[] {
  const { failing, rest } = sorted;
  const explained = explainedIn(sorted, view);
  const regressions = placedAt(report.findings, 'totals');
  const totals = [
    ...(isChoosing(report) ? choicesTable(report, view.rows) : []),
    ...totalsSection(report, context),
    ...wordTally(report),
    ...atMost(regressions, Math.min(view.rows, 3)).map(paragraph),
  ];
  if (showsRest(report, sorted)) return [...restTable(rest, view), ...totals, ...broke];
  const failures = [
    ...failing.slice(0, explained).flatMap((evaluation) => failureSection(evaluation, view)),
    ...furtherFailures(failing.slice(explained), view, explained > 0),
  ];
  if (view.isAlone || failures.length === 0 || totals.length === 0 || regressions.length > 0)
    return [...totals, ...failures, ...broke];
  // One eval's fault must not stand under totals that look fine.
  return [
    ...failures,
    ...broke,
    title([report.overall ? 'All evals together' : 'All comparisons together']),
    ...totals,
  ];
}

function evalFolds(report: Report, sorted: Triage, view: View): Block[] {
  const rows = showsRest(report, sorted) ? [] : restTable(sorted.rest, view);
  const details = sorted.detailed
    .slice(0, view.detailed)
    .flatMap((evaluation) => detailsOf(evaluation, view.rows, view.findingsOn));
  const nothingGates = report.totals.gating === 0;
  const summary = 'Cases, checks, effort and questions';
  if (view.isAlone && !nothingGates && details.length > 0) return folded(summary, [...rows, ...details]);
  return [...folded(restSummary(sorted.rest), rows, nothingGates), ...folded(summary, details)];
}

/** The whole report, within the limits given: what happened, the figures, what to do, and then the folds. */
export function layOut(report: Report, limits: SizeLimits, context: JobContext): Block[] {
  const sorted = triage(report);
  const findingsOn = findingsIndex(report);
  const view = { ...limits, isAlone: report.evals.length === 1, findingsOn };
  const at = (place: Place) => placedAt(report.findings, place);
  const said = (place: Place) => atMost(at(place), limits.rows).map(paragraph);
  const warnings = atMost(
    WARNING_ORDER.flatMap((severity) => ofSeverity(at('warnings'), severity)),
    limits.rows,
  ).map(warning);
  // Under a heading that blocks, the reason comes first. Under any other, what qualifies it does.
  const blocked = report.outcome !== 'pass' && !report.accepted;
  const next = blocked
    ? at('next-step').sort((a, b) => Number(b.code === 'next-step') - Number(a.code === 'next-step'))
    : [];
  const nextStep = next.map((step, index) => (index === 0 ? title(['Next:'], ' ', ...lineOf(step)) : paragraph(step)));
  // A recheck turns a statistic into a demonstration, so it comes first, with its next step.
  const isProven = report.regressions.some(({ rechecked }) => rechecked);
  const broke = whatBrokeSection(report, context, limits);

  const inSight = [
    headline(report, context),
    ...said('problems'),
    ...(blocked ? [] : warnings),
    ...evalChangesTable(report, context, limits.rows),
    ...freshCounts(report, broke.rechecked, context),
    ...said('recheck'),
    ...(isProven && blocked ? [...nextStep.slice(0, 1), ...reproduction(report), ...nextStep.slice(1)] : []),
    ...(report.recheck?.attempts && report.suites.length > 0 ? [title(['The first run'])] : []),
    ...figures(report, sorted, view, context, broke.inSight),
    ...said('remarks'),
    ...(isProven ? [] : nextStep),
    ...(blocked ? warnings : []),
    ...changesInSight(report, limits.rows),
    ...historySection(report),
  ];
  return [
    ...inSight,
    ...broke.fold,
    ...recheckFold(report, context, limits.rows),
    ...movedFold(report, context, limits.rows),
    ...otherChangesFold(report, limits.rows),
    ...folded('Side by side', isChoosing(report) || limits.detailed === 0 ? [] : choicesTable(report, limits.rows)),
    ...breakdownFold(report, context, limits),
    ...evalFolds(report, sorted, view),
    ...folded('Factor effects', effectsTable(report, limits.effects)),
    ...folded(countOf(at('notes').length, 'note').text, list(atMost(at('notes'), limits.rows))),
    ...leftOut(sorted, limits, context),
    ...legend(inSight),
    ...footer(report, context),
  ];
}
