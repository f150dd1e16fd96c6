// The effect of the arm, the harness or the model: in this run, pooled over comparable runs, and across evals.

import { compareEffort, effortsOf } from '../compare/effort.js';
import type { Pair } from '../compare/estimate.js';
import type { MeasuredCell, MeasuredEval } from '../compare/measured-cell.js';
import { newcombeWilson } from '../compare/methods/newcombe-wilson.js';
import { type RateEstimate, rounded } from '../compare/methods/rate-estimate.js';
import { type StratifiedEstimate, stratifiedOver } from '../compare/methods/stratified.js';
import { versus } from '../compare/versus.js';
import { groupBy, isPresent } from '../model/collections.js';
import { type Finding, finding } from '../model/finding.js';
import { say, trusted } from '../model/message.js';
import { fold } from '../model/names.js';
import { changedBetween } from '../model/provenance.js';
import type { Cell, Sample } from '../model/run.js';
import { counted } from '../model/tally.js';
import { interval, points } from '../report/text/figures.js';
import type { Effort, EffortVerdict, FactorEffect } from '../report/types/report.js';
import { round3 } from '../stats/summary.js';
import { cellByRun, comparableByRun, pooledCell, type Timeline } from './timeline.js';

const FACTORS = ['environment', 'harness', 'model'] as const;

/** Two cells of one eval that differ in one factor only. */
interface FactorPair {
  factor: (typeof FACTORS)[number];
  level: MeasuredCell;
  reference: MeasuredCell;
}

/** Each variant against its control, and each harness against the first one that ran the same arm. */
function factorPairs({ evaluation, cells }: MeasuredEval): FactorPair[] {
  const byCell = new Map(cells.map((measured) => [measured.cell, measured]));
  const arms = cells.flatMap((level): FactorPair[] => {
    const reference = level.versus.control && byCell.get(level.versus.control.other);
    return reference ? [{ factor: evaluation.swapped ? 'harness' : 'environment', level, reference }] : [];
  });
  const byArm = groupBy(cells, ({ cell }) => `${cell.arm}\0${cell.sandbox}`);
  const harnesses = [...byArm.values()].flatMap(([reference, ...others]) =>
    others.flatMap((level): FactorPair[] => {
      if (!reference) return [];
      const sameAgent = level.cell.agent !== undefined && level.cell.agent === reference.cell.agent;
      return [{ factor: evaluation.swapped ? 'environment' : sameAgent ? 'model' : 'harness', level, reference }];
    }),
  );
  return [...arms, ...harnesses];
}

type Figures = Pick<FactorEffect, 'points' | 'lo' | 'hi' | 'passVerdict' | 'effortVerdict'>;

const NOT_MEASURED: Figures = { points: null, lo: null, hi: null, passVerdict: null, effortVerdict: null };

function figuresOf(estimate: RateEstimate | StratifiedEstimate, effortVerdict: EffortVerdict): Figures {
  const { lo, hi } = rounded(estimate.interval);
  const passVerdict = estimate.hasTooFewResults ? 'insufficient' : lo > 0 || hi < 0 ? 'effect' : 'noise';
  const exact = 'exactInterval' in estimate ? estimate.exactInterval : estimate.interval;
  return { points: estimate.change, ...exact, passVerdict, effortVerdict };
}

/** Effort is judged by tool calls, the steadiest of its figures. */
function withVerdicts(estimate: RateEstimate, tools: Effort | undefined) {
  return { estimate, figures: figuresOf(estimate, tools?.verdict ?? 'insufficient') };
}

function compareCells(cell: Cell, other: Cell, family: boolean) {
  const compared = versus(cell, other, family);
  return compared.estimate && withVerdicts(compared.estimate, compareEffort(compared, 'tools'));
}

/** The earlier runs that tested the same two things, and whether any had these cells under another fingerprint. */
function earlierRunsOf({ level, reference }: FactorPair, timeline: Timeline) {
  // Cells are matched across a swap of model, and another model's attempts must not be pooled with these.
  const sameModel = (side: MeasuredCell) =>
    cellByRun(timeline, side).map((earlier) => fold(earlier?.harness ?? '') === fold(side.cell.harness));
  const [hasLevel, hasReference] = [sameModel(level), sameModel(reference)];
  const [levels, references] = [comparableByRun(timeline, level), comparableByRun(timeline, reference)];
  const withBoth = [...timeline.runs.keys()].filter((run) => hasLevel[run] && hasReference[run]);
  const comparable = withBoth.filter((run) => levels[run] && references[run]);
  const inComparable = (cells: (Cell | undefined)[]) => comparable.flatMap((run) => cells[run] ?? []);
  return {
    levels: inComparable(levels),
    references: inComparable(references),
    someDiffer: comparable.length < withBoth.length,
  };
}

/** One pair's effects in this run and over comparable runs, and what it adds to an effect across evals. */
function effectsOfPair({ evaluation, family }: MeasuredEval, pair: FactorPair, timeline: Timeline) {
  const { factor, level, reference } = pair;
  const names = { eval: evaluation.id, factor, cell: level.cell.key, vs: reference.cell.key };
  const effects: FactorEffect[] = [];

  const ownLift = level.versus.control?.other === reference.cell ? level.versus.control.estimate : undefined;
  const now = ownLift
    ? withVerdicts(ownLift, effortsOf(level).tools)
    : compareCells(level.cell, reference.cell, family);
  if (now && ownLift?.paired) {
    const { passVerdict, points } = now.figures;
    const directed = passVerdict === 'effect' ? ((points ?? 0) > 0 ? 'lift' : 'drop') : passVerdict;
    effects.push({ ...names, tier: 'paired', strata: ownLift.paired.pairs, ...now.figures, passVerdict: directed });
  } else if (now) effects.push({ ...names, tier: 'controlled', ...now.figures });

  const { levels, references, someDiffer } = earlierRunsOf(pair, timeline);
  const overRuns =
    levels.length > 0
      ? compareCells(pooledCell(level.cell, levels), pooledCell(reference.cell, references), family)
      : undefined;
  if (overRuns) {
    const beyondThisRun = overRuns.figures.passVerdict === 'effect' && now?.figures.passVerdict !== 'effect';
    effects.push({ ...names, tier: 'pooled', strata: levels.length + 1, ...overRuns.figures, beyondThisRun });
  }

  // A family's attempts are not independent, so they cannot be added to other evals'.
  const total = family || someDiffer ? undefined : (overRuns ?? now);
  return { effects, contributions: total ? [{ ...names, ...total }] : [] };
}

/** A direction needs two thirds of the evals, and none against it. */
function commonVerdict(verdicts: (EffortVerdict | null)[]): EffortVerdict {
  const votes = (verdict: EffortVerdict) => verdicts.filter((other) => other === verdict).length;
  const needed = Math.ceil((2 * verdicts.length) / 3);
  if (votes('fewer') >= needed && votes('more') === 0) return 'fewer';
  if (votes('more') >= needed && votes('fewer') === 0) return 'more';
  return votes('insufficient') === verdicts.length ? 'insufficient' : 'noise';
}

/** Plain sums risk Simpson's paradox, unless every eval splits its attempts between the arms in the same proportion. */
function pooledAcrossEvals(pairs: Pair<Sample>[]): RateEstimate | StratifiedEstimate {
  const proportions = new Set(pairs.map(({ head, base }) => counted(head) / counted(base)));
  return proportions.size === 1 ? newcombeWilson(pairs) : stratifiedOver(pairs);
}

function effectsAcrossEvals(contributions: ReturnType<typeof effectsOfPair>['contributions']): FactorEffect[] {
  const byContrast = groupBy(contributions, ({ factor, cell, vs }) => `${factor}\0${cell}\0${vs}`);
  return [...byContrast.values()].flatMap((evals) => {
    const [first, second] = evals;
    if (!first || !second) return [];
    const total = pooledAcrossEvals(evals.map(({ estimate }) => ({ head: estimate.variant, base: estimate.control })));
    const { factor, cell, vs } = first;
    const effort = commonVerdict(evals.map(({ figures }) => figures.effortVerdict));
    return [{ eval: null, factor, cell, vs, tier: 'pooled', strata: evals.length, ...figuresOf(total, effort) }];
  });
}

/** One effect for each change of a cell's fingerprint from one run to the next. */
function observedEffects({ evaluation, family, cells }: MeasuredEval, timeline: Timeline): FactorEffect[] {
  return cells.flatMap((measured) => {
    const { cell } = measured;
    const runs = [...cellByRun(timeline, measured).filter(isPresent), cell];
    return runs.flatMap((after, index): FactorEffect[] => {
      const before = runs[index - 1];
      const changed = before ? changedBetween(after, before).filter((part) => part !== 'gate') : [];
      const figures = before && changed.length > 0 ? compareCells(after, before, family)?.figures : undefined;
      if (!figures) return [];
      const factor = changed.length > 1 ? 'confounded' : changed.join();
      const passVerdict = changed.includes('sources') ? 'not_comparable' : figures.passVerdict;
      return [{ eval: evaluation.id, factor, cell: cell.key, tier: 'observed', ...figures, passVerdict }];
    });
  });
}

export function factorEffects(evals: MeasuredEval[], timeline: Timeline): FactorEffect[] {
  const ofPairs = evals.flatMap((measured) =>
    factorPairs(measured).map((pair) => effectsOfPair(measured, pair, timeline)),
  );
  const effects = [
    ...ofPairs.flatMap((found) => found.effects),
    ...effectsAcrossEvals(ofPairs.flatMap(({ contributions }) => contributions)),
    ...evals.flatMap((measured) => observedEffects(measured, timeline)),
  ];
  const unmeasured = FACTORS.filter((factor) => effects.every((effect) => effect.factor !== factor));
  return [
    ...effects,
    ...unmeasured.map((factor): FactorEffect => ({ eval: null, factor, tier: 'not_measured', ...NOT_MEASURED })),
  ];
}

/** Effects that show only once this run is pooled with earlier ones. */
export function pooledEffectFindings(effects: FactorEffect[]): Finding[] {
  return effects.flatMap(({ beyondThisRun, lo, hi, points: lift, cell = '', vs = '', eval: id, strata = 0 }) => {
    if (!beyondThisRun || lo === null || hi === null || lift === null) return [];
    const size = trusted(`${points(lift)} points (${interval({ lo, hi })})`);
    const message = say`Pooled over ${strata} runs, ${cell} in ${id ?? ''} is at ${size} against ${vs}: an effect that this run alone could not show. History never gates.`;
    return [
      finding('advice', 'pooled-effect', message, {
        figures: { points: round3(lift), ...rounded({ lo, hi }), runs: strata },
        section: 'history',
      }),
    ];
  });
}
