// Everything that the earlier runs add to one run's report. None of it changes an outcome.

import type { MeasuredCell, MeasuredEval } from '../compare/measured-cell.js';
import type { Policy } from '../config/policy.js';
import { cellCaseId } from '../model/cells.js';
import { isPresent } from '../model/collections.js';
import { aboutCases, type Finding, finding } from '../model/finding.js';
import { countOf, listOf, say, trusted } from '../model/message.js';
import type { PreparedEvidence } from '../model/prepared.js';
import type { Case, CaseTally } from '../model/run.js';
import { counted } from '../model/tally.js';
import { passes } from '../report/text/figures.js';
import { type CaseHistory, type History, hasState } from '../report/types/history.js';
import type { FactorEffect } from '../report/types/report.js';
import { type Drop, isBlockingDrop } from '../scan/drop.js';
import type { Scan } from '../scan/scan.js';
import { cellCaseIdOf } from '../scan/suites.js';
import { ALPHA, binomialAtMost } from '../stats/distributions.js';
import { sum } from '../stats/summary.js';
import { changeFindings, dispersionFindings } from './change-findings.js';
import { factorEffects, pooledEffectFindings } from './effects.js';
import { historyOf } from './history.js';
import { comparableByRun, pooledCell, type Timeline, timelineOf } from './timeline.js';

/** The most cases in each of the summary's lists, which keeps a report small. */
const MOST_LISTED = 1000;
const MOST_CHANGES_TOLD = 2;
const FEWEST_ATTEMPTS_FOR_FLAKY = 6;

interface ScannedRun {
  evidence: PreparedEvidence;
  policy: Policy;
  evals: MeasuredEval[];
  /** The gating cells that counted something. */
  cells: MeasuredCell[];
  scans: Scan[];
}

export interface RunHistory {
  /** Absent with no earlier runs. */
  summary?: History;
  effects: FactorEffect[];
  /** Cases that now fail against a long record of passes. */
  doubts: Finding[];
  /** Steps, slides, dispersion and pooled effects. */
  remarks: Finding[];
  /** A case over the earlier runs, without this one. */
  ofCase(cell: MeasuredCell, ofCase: Case): CaseHistory | undefined;
  /** Whether to show a case as flaky: it was before this run, and this change broke it in no cell. */
  isFlaky(cell: MeasuredCell, tally: CaseTally): boolean;
  /** `flaky` is for the JSON alone: it pools this run in, so a case that has just broken sets it. Show `flakyCases`. */
  ofCell(cell: MeasuredCell): { flaky: boolean; flakyCases: number };
}

function hasPassesAndFails(timeline: Timeline, measured: MeasuredCell): boolean {
  const { cases } = pooledCell(measured.cell, comparableByRun(timeline, measured).filter(isPresent));
  return [...cases.values()].some(
    (tally) => tally.pass > 0 && tally.fail > 0 && counted(tally) >= FEWEST_ATTEMPTS_FOR_FLAKY,
  );
}

/** Whether a flaky case passed too seldom in this run for its earlier pass rate to explain. */
function isBelowRecord(tally: CaseTally, past: CaseHistory | undefined): boolean {
  return past?.state === 'flaky' && !past.score && binomialAtMost(tally.pass, counted(tally), past.passRate) < ALPHA;
}

/** One run cannot tell broken from flaky, but a long record can. */
function againstTheRecord({ cells, evidence }: ScannedRun, ofCase: RunHistory['ofCase']): Finding[] {
  const settled = new Set(
    evidence.recheck?.cases.flatMap(({ cellCase: place, state }) => (state === 'open' ? [] : [place])),
  );
  const limit = ALPHA / sum(cells, ({ cell }) => cell.cases.size);
  const unlikely = cells.flatMap((cell) =>
    [...cell.cell.cases].flatMap(([key, head]) => {
      const past = head.pass === 0 && head.fail > 0 ? ofCase(cell, head.case) : undefined;
      if (!past || past.score || settled.has(cellCaseIdOf({ cell, head }))) return [];
      const base = cell.base?.cell.cases.get(key);
      if (base && base.pass === 0 && base.fail > 0) return [];
      const { record } = past;
      const failRate = (record.counted - record.pass + 0.5) / (record.counted + 1);
      if (failRate ** head.fail >= limit) return [];
      const where = cells.length > 1 ? say` (${cell.name})` : say``;
      return [{ cell, head, record, name: head.case.label ? say`${head.case.label}${where}` : cell.name }];
    }),
  );
  return aboutCases(unlikely, (cases) => {
    const [first, second] = cases;
    const brief =
      first && !second
        ? say`${first.name} nearly always passed, and now fails`
        : say`${countOf(cases.length, 'case')} that nearly always passed now fail`;
    const records = cases.map(
      ({ name, record, head }) => say`${name} passed ${trusted(passes(record))} before, and 0 of ${head.fail} now`,
    );
    const message = say`Too unlikely to be chance, by the history: ${listOf(records, 3)}. Look at that before you merge, or let \`recheck\` settle it.`;
    return finding('doubt', 'against-record', message, { brief, figures: { cases: cases.length } });
  });
}

function remarksOn(history: History, drops: Drop[]): Finding[] {
  // A recheck runs both sides together, so dispersion cannot explain what it found.
  const isRed = drops.some((drop) => drop.suite.against === 'base' && !drop.rechecked && isBlockingDrop(drop));
  return [...changeFindings(history, MOST_CHANGES_TOLD), ...(isRed ? dispersionFindings(history) : [])];
}

function withShortLists(history: History): History {
  const some = (cases: CaseHistory[]) => cases.slice(0, MOST_LISTED);
  return { ...history, flaky: some(history.flaky), broken: some(history.broken), fixed: some(history.fixed) };
}

export function runHistory(run: ScannedRun): RunHistory {
  const timeline = timelineOf(run.evidence.history, run.policy);
  const { history, cases } = historyOf(timeline, run.policy);
  const effects = factorEffects(run.evals, timeline);
  const drops = run.scans.flatMap((scan) => scan.drops);
  const byKey = new Map(timeline.cases.map((series, index) => [cellCaseIdOf(series), cases[index]]));
  const ofCase: RunHistory['ofCase'] = (cell, which) => byKey.get(cellCaseId(cell.identity, which));
  const regressed = drops.flatMap(({ shownBy, test }) =>
    shownBy.filter((member) => test.dropOf(member) > 0).map(({ head }) => head),
  );
  const belowRecord = run.cells.flatMap((cell) =>
    [...cell.cell.cases.values()].filter((head) => isBelowRecord(head, ofCase(cell, head.case))),
  );
  const broke = new Set([...regressed, ...belowRecord].map((head) => head.case.id));
  const isFlaky: RunHistory['isFlaky'] = (cell, head) =>
    hasState(ofCase(cell, head.case), 'flaky') && !broke.has(head.case.id);
  return {
    summary: timeline.runs.length > 0 ? withShortLists(history) : undefined,
    effects,
    doubts: againstTheRecord(run, ofCase),
    remarks: [...remarksOn(history, drops), ...pooledEffectFindings(effects)],
    ofCase,
    isFlaky,
    ofCell: (cell) => ({
      flaky: hasPassesAndFails(timeline, cell),
      flakyCases: [...cell.cell.cases.values()].filter((tally) => isFlaky(cell, tally)).length,
    }),
  };
}
