import type { Annotation } from '../model/hosting/annotation.js';
import { joined, type Message, say, shorten, unmarked } from '../model/message.js';
import { triage } from './eval-order.js';
import { findingsIndex } from './findings.js';
import { isBlocking } from './sections/cell-table.js';
import { cellInEval } from './text/subjects.js';
import type { CellReport, EvalReport, Report } from './types/report.js';
import { logSafe, printable } from './writers/untrusted.js';

/** GitHub takes 255 characters, and making text safe can add a third. */
const LONGEST_TITLE = 180;

export function plainText({ parts }: Message): string {
  return logSafe(parts.map((part) => (typeof part === 'string' ? part : `\`${printable(part.code)}\``)).join(''));
}

/** Only a path inside the repository can be annotated. */
function repositoryPath(path: string | undefined): string | undefined {
  const relative = path?.replaceAll('\\', '/').replace(/^\.\//, '');
  const outside = relative === undefined || /^\/|:|(^|\/)\.\.\//.test(relative);
  return outside || logSafe(printable(relative)) !== relative ? undefined : relative;
}

function locationOf({ file }: EvalReport, { outcome, firstFailure }: CellReport): Pick<Annotation, 'path' | 'line'> {
  const [, failedIn, line] =
    /^(.+?):([1-9]\d{0,8})(?::\d+)?$/.exec((outcome === 'fail' && firstFailure?.at?.slice(0, 1000)) || '') ?? [];
  const path = repositoryPath(failedIn);
  return path ? { path, line: Number(line) } : { path: repositoryPath(file) };
}

function worstCase({ broke }: Report, evaluation: EvalReport, cell: CellReport): Message {
  const found = broke.find((each) => each.eval === evaluation.id && each.cells.includes(cell.key));
  const [name, reason] = [
    found?.case ? say` Worst case: ${found.case}.` : say``,
    found?.reason ? say` Reason: ${found.reason}.` : say``,
  ];
  return say`${name}${reason}`;
}

/** The first `most` cells that block, each at its failing assertion where the results have one. */
export function annotationsOf(report: Report, most: number): Annotation[] {
  const findingsOn = findingsIndex(report);
  const { failing, rest } = triage(report);
  return [...failing, ...rest]
    .flatMap((evaluation) => evaluation.cells.filter(isBlocking).map((cell) => ({ evaluation, cell })))
    .slice(0, most)
    .map(({ evaluation, cell }) => {
      const regressions = cell.reasons.some(({ kind }) => kind === 'regression')
        ? findingsOn('breach').slice(0, 2)
        : [];
      const why = joined([...regressions, ...findingsOn('breach', evaluation, cell)], ' ');
      return {
        title: logSafe(printable(shorten(unmarked(cellInEval(evaluation, cell)), LONGEST_TITLE))),
        message: plainText(say`${why}${worstCase(report, evaluation, cell)}`),
        ...locationOf(evaluation, cell),
      };
    });
}
