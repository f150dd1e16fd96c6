import { ABOVE_ZERO, MOST_ADVISED } from '../compare/methods/rate-estimate.js';
import type { Settings } from '../config/settings.js';
import { type Gate, SLACK } from '../model/gate.js';
import { FEWEST_ATTEMPTS, type Plan, type Rule } from '../model/report.js';
import { newcombe } from '../stats/intervals.js';
import { attemptsToClear, chanceThat, chanceToClear, POWER } from '../stats/power.js';
import { round3 } from '../stats/summary.js';

const USUAL_SIZES = [4, 5, 8, 10, 15, 20, 30, 50, 100, 200];

function fewestPasses(gate: Gate, runs: number): number {
  if (typeof gate === 'object') return (gate.passRate - SLACK) * runs;
  return { 'lift-only': 0, any: 1, all: runs }[gate];
}

function chanceToPass(
  { gate, minLift = -1, failOnWorse }: Rule,
  runs: number,
  variantRate: number,
  controlRate: number,
): number {
  return chanceThat(runs, variantRate, controlRate, (variant, control) => {
    const { lo, hi } = newcombe(variant, runs, control, runs);
    return variant >= fewestPasses(gate, runs) && round3(lo) >= minLift && !(failOnWorse && round3(hi) < 0);
  });
}

/** Sizes one comparison from the pass rates that its arms are expected to have. */
export function plan(controlRate: number, variantRate: number, { gate, minLift, failOnWorse = false }: Settings): Plan {
  const rule: Rule = {
    gate: gate ?? (minLift !== undefined || failOnWorse ? 'lift-only' : 'all'),
    minLift,
    failOnWorse,
  };
  let runsNeeded: number | null = null;
  for (let runs = FEWEST_ATTEMPTS; runs <= MOST_ADVISED && runsNeeded === null; runs++) {
    if (chanceToPass(rule, runs, variantRate, controlRate) >= POWER) runsNeeded = runs;
  }
  const runsForHelped = attemptsToClear(variantRate, controlRate, ABOVE_ZERO, FEWEST_ATTEMPTS, MOST_ADVISED);
  const sizes = new Set([...USUAL_SIZES, runsNeeded ?? FEWEST_ATTEMPTS, runsForHelped ?? FEWEST_ATTEMPTS]);
  const rows = [...sizes]
    .sort((a, b) => a - b)
    .map((runs) => ({
      runs,
      chance: chanceToPass(rule, runs, variantRate, controlRate),
      chanceIfUnchanged: chanceToPass(rule, runs, controlRate, controlRate),
      chanceOfHelped: chanceToClear(runs, variantRate, controlRate, ABOVE_ZERO),
    }));
  return { kind: 'liftgate-plan', version: 1, controlRate, variantRate, rule, rows, runsNeeded, runsForHelped };
}
