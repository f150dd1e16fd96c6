import type { JobContext } from '../../sections/footer.js';
import { decimalsFor, fixed, passes, points, withSign } from '../../text/figures.js';
import type { CaseDetail } from '../../types/history.js';
import type { Report } from '../../types/report.js';
import type { CaseRow, CaseTable, Figure } from './data.js';
import { figureOf, lineOfText, quarantinedRows, rowNamer, textGiver, tidied } from './rows.js';

/** In the order of the rows. */
const STATES = [
  'broke',
  'falls short',
  'open',
  'fell',
  'errors',
  'cleared as noise',
  'failing',
  'improved',
  'passing',
  'scored',
  'skipped',
  'flaky',
  'quarantined',
];

function stateOf({ finding, gain = 0, after, errors }: CaseDetail): string {
  if (finding) return finding;
  if (!after) return errors > 0 ? 'errors' : 'skipped';
  if (gain !== 0) return gain < 0 ? 'fell' : 'improved';
  return 'mean' in after ? 'scored' : after.pass < after.counted ? 'failing' : 'passing';
}

function changeOf({ before, after, gain, measure, rechecked }: CaseDetail): Figure | null {
  const [then, now] = [figureOf(before), figureOf(after)];
  if (!then || !now || !after || gain === undefined) return null;
  const change = now.order - then.order;
  const text = 'mean' in after ? withSign(change, decimalsFor(then.order, now.order)) : points(change);
  const aside = [measure && lineOfText(measure), rechecked && 'run again'].filter(Boolean).join(', ');
  return { text, order: gain, aside: aside || undefined };
}

function recordOf({ past }: CaseDetail, where: string): string | undefined {
  if (!past || past.record.counted === 0) return undefined;
  const result = past.score
    ? `scored ${fixed(past.score.mean, decimalsFor(past.score.mean))}`
    : `passed ${passes(past.record)}`;
  return `${result} ${where}${past.since === undefined ? '' : ` since ${lineOfText(past.since)}`}`;
}

export function tableOfRun(report: Report, { baseBranch }: JobContext): CaseTable {
  const details = (report.details?.() ?? [])
    .map((detail) => ({ ...detail, state: stateOf(detail) }))
    .sort((a, b) => STATES.indexOf(a.state) - STATES.indexOf(b.state) || (a.gain ?? 0) - (b.gain ?? 0));
  const [base, head] = baseBranch === undefined ? ['base', 'this run'] : [lineOfText(baseBranch), 'this PR'];
  const titlesOf = ({ control, arm }: CaseDetail): [string, string] =>
    control === undefined ? [base, head] : [lineOfText(control), lineOfText(arm)];
  const compared = details.filter(({ before }) => before).map(titlesOf);
  const [before, after] = ([0, 1] as const).map((side) => {
    const [only = [base, head][side], other] = new Set(compared.map((titles) => titles[side]));
    return other === undefined ? only : undefined;
  });
  const [nameOf, textsOf] = [rowNamer(details), textGiver()];

  const rows = details.map((detail): CaseRow => {
    const titles = titlesOf(detail);
    const [then, now, change] = [figureOf(detail.before), figureOf(detail.after), changeOf(detail)];
    return {
      ...nameOf(detail),
      states: [detail.state, ...(detail.isFlaky ? ['flaky'] : [])],
      figures: [
        then && { ...then, aside: before ? undefined : titles[0] },
        now && { ...now, aside: change || !detail.measure ? undefined : lineOfText(detail.measure) },
        change,
      ],
      record: recordOf(detail, baseBranch === undefined ? 'in earlier runs' : `on ${base}`),
      texts: textsOf(detail, titles),
    };
  });
  return tidied({
    columns: [before ?? 'compared with', after ?? 'this arm', 'change'],
    rows: [...rows, ...quarantinedRows(report.quarantined, (passed) => [null, passed, null])],
    states: STATES,
    runs: report.history?.runs.map(({ name }) => name) ?? [],
  });
}
