import { compareEffort } from '../compare/effort.js';
import type { Pair } from '../compare/estimate.js';
import { changedBetween } from '../compare/fingerprints.js';
import type { MeasuredCell, MeasuredEval } from '../compare/measured-cell.js';
import { newcombeWilson } from '../compare/methods/newcombe-wilson.js';
import { type RateEstimate, rounded } from '../compare/methods/rate-estimate.js';
import { type StratifiedEstimate, stratifiedOver } from '../compare/methods/stratified.js';
import { versus } from '../compare/versus.js';
import { groupBy } from '../model/collections.js';
import { type Finding, finding } from '../model/finding.js';
import { say, trusted } from '../model/message.js';
import { fold } from '../model/names.js';
import type { Cell, Run, Sample } from '../model/run.js';
import { counted } from '../model/tally.js';
import { interval, points } from '../report/text/figures.js';
import type { Effort, EffortVerdict, FactorEffect } from '../report/types/report.js';
import { round3 } from '../stats/summary.js';
import { comparableIn, earlierCell, pooled } from './earlier-runs.js';
import { FACTORS, type FactorPair, factorPairs } from './factor-pairs.js';

type Figures = Pick<FactorEffect, 'points' | 'lo' | 'hi' | 'passVerdict' | 'effortVerdict'>;

const NOT_MEASURED: Figures = { points: null, lo: null, hi: null, passVerdict: null, effortVerdict: null };

function figuresOf(estimate: RateEstimate | StratifiedEstimate, effortVerdict: EffortVerdict): Figures {
  const { lo, hi } = rounded(estimate.interval);
  const passVerdict = estimate.underFloor ? 'insufficient' : lo > 0 || hi < 0 ? 'effect' : 'noise';
  const exact = 'exactInterval' in estimate ? estimate.exactInterval : estimate.interval;
  return { points: estimate.change, ...exact, passVerdict, effortVerdict };
}

/** Effort is judged by tool calls, the steadiest of its figures. */
function outcomeOf(estimate: RateEstimate, tools: Effort | undefined) {
  return { estimate, figures: figuresOf(estimate, tools?.verdict ?? 'insufficient') };
}

function compareCells(cell: Cell, other: Cell, family: boolean) {
  const compared = versus(cell, other, family);
  return compared.estimate && outcomeOf(compared.estimate, compareEffort(compared, 'tools'));
}

/** The earlier runs that tested the same two things, and whether any had these cells under another fingerprint. */
function earlierRunsOf(evalId: string, pair: FactorPair, history: Run[]) {
  const sides = [pair.level, pair.reference];
  // A cell is paired across a swap of model too, and another model's attempts are no repeats of these.
  const ranIn = (run: Run, { identity, cell }: MeasuredCell) =>
    fold(earlierCell(run, evalId, identity)?.harness ?? '') === fold(cell.harness);
  const seen = history.filter((run) => sides.every((side) => ranIn(run, side)));
  const comparable = seen.flatMap((run) => {
    const [level, reference] = sides.map((measured) => comparableIn(run, evalId, measured));
    return level && reference ? [{ level, reference }] : [];
  });
  return { comparable, someDiffer: comparable.length < seen.length };
}

/** One pair's effects in this run and over comparable runs, and what it adds to an effect across evals. */
function effectsOfPair({ evaluation, family }: MeasuredEval, pair: FactorPair, history: Run[]) {
  const { factor, level, reference } = pair;
  const names = { eval: evaluation.id, factor, cell: level.cell.key, vs: reference.cell.key };
  const effects: FactorEffect[] = [];

  const ownLift = level.lift?.other === reference.cell ? level.lift.estimate : undefined;
  const now = ownLift ? outcomeOf(ownLift, level.effort().tools) : compareCells(level.cell, reference.cell, family);
  if (now && ownLift?.paired) {
    const { passVerdict, points } = now.figures;
    const directed = passVerdict === 'effect' ? ((points ?? 0) > 0 ? 'lift' : 'drop') : passVerdict;
    effects.push({ ...names, tier: 'paired', strata: ownLift.paired.pairs, ...now.figures, passVerdict: directed });
  } else if (now) effects.push({ ...names, tier: 'controlled', ...now.figures });

  const { comparable, someDiffer } = earlierRunsOf(evaluation.id, pair, history);
  const pooledSide = (side: 'level' | 'reference') =>
    pooled(
      pair[side].cell,
      comparable.map((run) => run[side]),
    );
  const overRuns =
    comparable.length > 0 ? compareCells(pooledSide('level'), pooledSide('reference'), family) : undefined;
  if (overRuns) {
    const beyondThisRun = overRuns.figures.passVerdict === 'effect' && now?.figures.passVerdict !== 'effect';
    effects.push({ ...names, tier: 'pooled', strata: comparable.length + 1, ...overRuns.figures, beyondThisRun });
  }

  // A family's attempts are not independent, so they cannot be added to other evals'.
  const total = family || someDiffer ? undefined : (overRuns ?? now);
  return { effects, contributions: total ? [{ ...names, ...total }] : [] };
}

function commonVerdict(verdicts: (EffortVerdict | null)[]): EffortVerdict {
  const votes = (verdict: EffortVerdict) => verdicts.filter((other) => other === verdict).length;
  const needed = Math.ceil((2 * verdicts.length) / 3);
  if (votes('fewer') >= needed && votes('more') === 0) return 'fewer';
  if (votes('more') >= needed && votes('fewer') === 0) return 'more';
  return votes('insufficient') === verdicts.length ? 'insufficient' : 'noise';
}

/** Sums can reverse the sign of every eval's effect, unless each has its arms in the same proportion. */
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

/** Each change of a cell's fingerprint from one run to the next. `history` is oldest first. */
function observedEffects({ evaluation, family, cells }: MeasuredEval, history: Run[]): FactorEffect[] {
  if (history.length === 0) return [];
  return cells.flatMap(({ identity, cell }) => {
    const runs = [...history.flatMap((run) => earlierCell(run, evaluation.id, identity) ?? []), cell];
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

export function factorEffects(evals: MeasuredEval[], history: Run[]): FactorEffect[] {
  const ofPairs = evals.flatMap((measured) =>
    factorPairs(measured).map((pair) => effectsOfPair(measured, pair, history)),
  );
  const effects = [
    ...ofPairs.flatMap((found) => found.effects),
    ...effectsAcrossEvals(ofPairs.flatMap(({ contributions }) => contributions)),
    ...evals.flatMap((measured) => observedEffects(measured, history)),
  ];
  const unmeasured = FACTORS.filter((factor) => effects.every((effect) => effect.factor !== factor));
  return [
    ...effects,
    ...unmeasured.map((factor): FactorEffect => ({ eval: null, factor, tier: 'not_measured', ...NOT_MEASURED })),
  ];
}

/** Verdicts that only this run and earlier ones together can reach. */
export function pooledVerdicts(effects: FactorEffect[]): Finding[] {
  return effects.flatMap(({ beyondThisRun, lo, hi, points: lift, cell = '', vs = '', eval: id, strata = 0 }) => {
    if (!beyondThisRun || lo === null || hi === null || lift === null) return [];
    const size = trusted(`${points(lift)} points (${interval({ lo, hi })})`);
    const message = say`Pooled over ${strata} runs, ${cell} in ${id ?? ''} is at ${size} against ${vs}: an effect that this run alone could not show. History never gates.`;
    return [
      finding('advice', 'pooled-effect', message, {
        figures: { points: round3(lift), ...rounded({ lo, hi }), runs: strata },
        place: 'history',
      }),
    ];
  });
}
