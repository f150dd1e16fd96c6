import { countedCases } from '../../compare/rates.js';
import { placeOf } from '../../model/case-id.js';
import { scoreWithoutThreshold } from '../../model/cells.js';
import { isPresent } from '../../model/collections.js';
import { changedParts } from '../../model/provenance.js';
import { FEWEST_ATTEMPTS, type Passes } from '../../model/report/report.js';
import type { CaseHistory, Trend } from '../../model/report/trend.js';
import type { Case, CaseTally } from '../../model/run.js';
import { counted, passesOf, sumOf } from '../../model/tally.js';
import type { MeasuredCell } from '../measure.js';
import { isFlakySample } from './earlier-runs.js';

interface Series {
  cell: MeasuredCell;
  ofCase: Case;
  /** By run. */
  tallies: (CaseTally | undefined)[];
}

function seriesOf(runs: MeasuredCell[][]): Series[] {
  const found = new Map<string, Series>();
  for (const [index, cells] of runs.entries()) {
    for (const cell of cells) {
      for (const tally of countedCases(cell.cell.cases)) {
        const key = placeOf(cell.identity, tally.case);
        const tallies = found.get(key)?.tallies ?? runs.map(() => undefined);
        tallies[index] = tally;
        // The newest run has the last word on names.
        found.set(key, { cell, ofCase: tally.case, tallies });
      }
    }
  }
  return [...found.values()];
}

/** The run from which a case that had always passed has never passed. */
function brokeAt(tallies: Series['tallies']): number | undefined {
  const at = tallies.findIndex((tally) => tally && tally.fail > 0);
  const [before, since] = [tallies.slice(0, at), tallies.slice(at)].map((some) => sumOf(some.filter(isPresent)));
  return at > 0 && before && since?.pass === 0 && Math.min(before.pass, since.fail) >= FEWEST_ATTEMPTS ? at : undefined;
}

function isUnsteady({ tallies, ofCase }: Series): boolean {
  const comparable = tallies
    .filter(isPresent)
    .filter((tally) => changedParts(tally.case.fingerprint, ofCase.fingerprint).length === 0);
  return isFlakySample(sumOf(comparable));
}

/** `runs` are the cells that count in each run, oldest first, and `names` the runs' names. */
export function caseHistories(runs: MeasuredCell[][], names: string[]): Pick<Trend, 'cases' | 'flaky' | 'broken'> {
  const all = seriesOf(runs);
  const severalCells = all.some(({ cell }) => cell.name.text !== all[0]?.cell.name.text);
  const found: Pick<Trend, 'cases' | 'flaky' | 'broken'> = { cases: [], flaky: [], broken: [] };
  for (const series of all) {
    const { cell, ofCase, tallies } = series;
    const where = cell.name.text.replaceAll('`', '');
    const history: CaseHistory = {
      caseId: ofCase.id,
      eval: cell.subject.eval,
      case: ofCase.label,
      cell: cell.subject.cell,
      label: !ofCase.label ? where : severalCells ? `${ofCase.label} (${where})` : ofCase.label,
      ...passesOf(sumOf(tallies.filter(isPresent))),
      runs: tallies.map((tally) => (tally ? tally.pass / counted(tally) : null)),
      reason: tallies.findLast((tally) => tally?.cause?.reason)?.cause?.reason,
    };
    found.cases.push(history);
    // Passing or failing by a threshold that nobody chose says nothing of a case.
    if (scoreWithoutThreshold(cell.cell)) continue;
    const at = brokeAt(tallies);
    if (at !== undefined) found.broken.push({ ...history, since: names[at] ?? '' });
    else if (isUnsteady(series)) found.flaky.push(history);
  }
  const steadiness = ({ pass, counted: attempts }: Passes) => Math.abs(pass / attempts - 0.5);
  found.flaky.sort((a, b) => steadiness(a) - steadiness(b));
  return found;
}
