import type { Line } from '../blocks.js';
import { passes } from '../text/figures.js';
import type { Report } from '../types/report.js';
import type { JobContext } from './footer.js';

export type RecordOf = (caseId: string, cells: string[]) => Line;

/** What a case did in these cells in the history, as an aside to its name. */
export function recordFinder({ evals, history }: Report, { baseBranch }: JobContext): RecordOf {
  const records = new Map(
    (history ? evals : []).flatMap(({ cells }) =>
      cells.flatMap(({ key, byCase }) => byCase.map(({ caseId, record }) => [`${caseId}\0${key}`, record])),
    ),
  );
  // An aside is our own wording, so only a plain name goes in it.
  const place =
    baseBranch === undefined
      ? 'in earlier runs'
      : /^[a-z]+$/.test(baseBranch)
        ? `on ${baseBranch}`
        : 'on the base branch';
  return (caseId, cells) => {
    const own = cells.flatMap((cell) => records.get(`${caseId}\0${cell}`) ?? []);
    const total = own.reduce((sum, { pass, counted }) => ({ pass: sum.pass + pass, counted: sum.counted + counted }), {
      pass: 0,
      counted: 0,
    });
    return own.length > 0 ? [{ aside: `passed ${passes(total)} ${place}` }] : [];
  };
}
