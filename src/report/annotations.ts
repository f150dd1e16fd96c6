import { inFull } from '../model/finding.js';
import type { Annotation } from '../model/hosting.js';
import { joined, type Message, say, shorten, unmarked } from '../model/message.js';
import type { CellReport, EvalReport, Report } from './types/report.js';
import { logSafe, printable } from './writers/untrusted.js';

/** GitHub takes 255 characters, and making text safe can add a third. */
const LONGEST_TITLE = 180;

export function plainText({ parts }: Message): string {
  return logSafe(
    parts.map((part) => (typeof part === 'string' ? part : `\`${printable(part.code, part.longest)}\``)).join(''),
  );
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
  const name = found?.case ? say` Worst case: ${found.case}.` : say``;
  return found?.reason ? say`${name} Reason: ${found.reason}.` : name;
}

/** The first `most` cells that block, each at its failing assertion. Those that only share in a regression come last. */
export function annotationsOf(report: Report, most: number): Annotation[] {
  const blocked = report.evals.flatMap((evaluation) =>
    evaluation.cells.filter(({ reasons }) => reasons.length > 0).map((cell) => ({ evaluation, cell })),
  );
  const rank = ({ outcome, reasons }: CellReport) =>
    reasons.every(({ found }) => !found.subject) ? 2 : Number(outcome === 'error');
  return blocked
    .sort((a, b) => rank(a.cell) - rank(b.cell))
    .slice(0, most)
    .map(({ evaluation, cell }) => {
      const reasons = cell.reasons.slice(0, 4).map(({ found }) => inFull(found));
      return {
        title: logSafe(printable(shorten(unmarked(cell.names.inRun), LONGEST_TITLE))),
        message: plainText(say`${joined(reasons, ' ')}${worstCase(report, evaluation, cell)}`),
        ...locationOf(evaluation, cell),
      };
    });
}
