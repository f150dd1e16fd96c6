import { aligned } from '../collect/match/align.js';
import type { Policy } from '../config/policy.js';
import { distinct } from '../model/message.js';
import type { Report } from '../model/report.js';
import type { Evidence } from '../model/run.js';
import { counted } from '../model/tally.js';
import { coverageFinder, coveragesOf } from './coverage.js';
import { culpritsOfDrop, whatBroke } from './culprits.js';
import { baseChanges } from './findings/base-changes.js';
import { findingsOnCell } from './findings/on-cells.js';
import { dropsWithinAllowance, smallestVisibleDrop } from './findings/sensitivity.js';
import { missingControl, readingNotes, repeatHints, suiteLuck } from './findings/set-up.js';
import { disagreements } from './findings/stored-outcomes.js';
import {
  nothingGates,
  risenEffort,
  unblockedDrops,
  unblockedRegressions,
  untestedCells,
} from './findings/unguarded.js';
import { fallenControls, loneControls, lostAttempts, mostlyReplays } from './findings/weak-evidence.js';
import { factorEffects, pooledVerdicts } from './history/factor-effects.js';
import { type MeasuredCell, measureRun } from './measure.js';
import { isAcceptable, listed, runOutcome, totalsOf } from './outcome.js';
import { overallOf } from './overall.js';
import { quarantined } from './quarantine.js';
import { answersIn } from './questions.js';
import { suiteChanceOf } from './reliability.js';
import { combined, type GatingCell } from './rule.js';
import { chancesToFail } from './rules/fail-on-worse.js';
import { RULES } from './rules/index.js';
import { whyThresholdIsNeeded } from './rules/pass-score.js';
import { isHeldToRegressions, regressionOf } from './scan/drop.js';
import { scanRun } from './scan/scan.js';
import { suiteReport } from './scan/suite-report.js';
import { changesSince } from './since-base.js';
import { originsOf } from './terms.js';
import { historyOf } from './trend/trend.js';
import { verdictsOn } from './verdict.js';

function isCountedAndGating(cell: MeasuredCell): cell is GatingCell {
  return cell.terms !== undefined && counted(cell.counts) > 0;
}

/** Pairs the base run with this one, and then sets the quarantined cases aside in both. */
function prepared(gathered: Evidence, policy: Policy) {
  const { base, today } = gathered;
  const quarantine = quarantined(gathered.run, policy, today);
  if (!base || 'missing' in base) return { evidence: { ...gathered, run: quarantine.run }, quarantine, matches: [] };
  const { run, matches } = aligned(gathered.run, base.run);
  const evidence = {
    ...gathered,
    run: quarantine.run,
    base: { ...base, run: quarantined(run, policy, today, gathered.run).run },
  };
  return { evidence, quarantine, matches };
}

export function judge(gathered: Evidence, policy: Policy): Report {
  const { evidence, quarantine, matches } = prepared(gathered, policy);
  const { run, history } = evidence;
  const measured = measureRun(evidence, policy);
  const all = measured.flatMap(({ cells }) => cells);
  const gating = all.filter(isCountedAndGating);
  const rated = gating.filter((cell) => !whyThresholdIsNeeded(cell));
  const scans = scanRun(all, policy);
  const coverages = coveragesOf(evidence, measured, policy);
  const rulings = combined(
    RULES.map((rule) => rule({ evidence, policy, evals: measured, cells: gating, rated, scans, coverages })),
  );

  const judged = verdictsOn(measured, rulings, history);
  const cells = judged.flatMap((evaluation) => evaluation.cells);
  const evals = judged.map(({ report }) => report);
  const totals = totalsOf(cells.map(({ report }) => report));
  const suiteChance = suiteChanceOf(cells.map(({ report }) => report));
  const base =
    evidence.base && 'run' in evidence.base ? changesSince(evidence.base, matches, measured, policy) : undefined;
  const effects = factorEffects(measured, history);
  const coverageOf = coverageFinder(coverages);
  const suites = scans.map((scan) => suiteReport(scan, coverageOf(scan.suite)));
  const drops = scans.flatMap((scan) => scan.drops);
  const regressions = drops.map(regressionOf);
  const earlier = historyOf(gathered, policy);
  const isScanHeld = gating.some(isHeldToRegressions);
  const findings = [
    ...evidence.findings,
    ...unblockedRegressions(scans, cells),
    ...(drops.length > 0 ? [] : unblockedDrops(cells)),
    ...rulings.findings,
    ...fallenControls(all, policy),
    ...lostAttempts(cells),
    ...mostlyReplays(evidence, cells),
    ...loneControls(judged),
    ...(evidence.base && 'missing' in evidence.base ? [] : untestedCells(cells)),
    ...nothingGates(judged, run),
    ...risenEffort(scans),
    ...quarantine.findings,
    ...disagreements(judged),
    ...cells.flatMap(findingsOnCell),
    ...judged.flatMap(missingControl),
    ...suiteLuck(suiteChance, totals),
    ...(base ? baseChanges(base, evals) : []),
    ...earlier.findings,
    ...pooledVerdicts(effects),
    ...evals.flatMap(answersIn),
    ...readingNotes(run),
    ...repeatHints(measured),
    ...(isScanHeld ? dropsWithinAllowance(suites, regressions) : []),
  ];
  const outcome = runOutcome(totals, findings);
  // A control that passes nothing has nothing to lose, and a run cannot fall below itself.
  const guarded = suites.filter(({ against, control }) => against === 'base' || (isScanHeld && control.pass > 0));
  if (outcome === 'pass' && drops.length === 0 && findings.every(({ code }) => code !== 'base-is-this-run'))
    findings.push(...smallestVisibleDrop(guarded, isScanHeld));
  return {
    kind: 'liftgate-report',
    version: 1,
    outcome,
    blocking: outcome !== 'pass' && !policy.reportOnly,
    reportOnly: policy.reportOnly,
    badInput: false,
    acceptable: isAcceptable(outcome, rulings.breaches, findings),
    commit: run.commit,
    totals,
    ...listed(findings),
    policyFrom: distinct(cells.flatMap(({ terms }) => (terms ? originsOf(terms) : []))),
    comparisons: chancesToFail(rated).length,
    suiteChance,
    historyRuns: history.length,
    history: earlier.history,
    base,
    suites,
    overall: suites.length === 0 ? overallOf(all) : undefined,
    regressions,
    broke: whatBroke([
      ...cells.flatMap(({ breaches }) => breaches.flatMap(({ culprits = [] }) => culprits)),
      ...drops.flatMap(culpritsOfDrop),
    ]),
    quarantined: quarantine.cases,
    evals,
    effects,
  };
}
