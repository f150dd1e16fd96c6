import { newcombeWilson } from '../compare/methods/newcombe-wilson.js';
import { ABOVE_ZERO, MOST_ADVISED } from '../compare/methods/rate-estimate.js';
import type { Settings } from '../config/settings.js';
import { FEWEST_ATTEMPTS, type HeldTo, type Plan } from '../report/types/report.js';
import { attemptsToClear, chanceThat, chanceToClear, POWER } from '../stats/power.js';
import { isConfidentlyWorse } from './rules/fail-on-worse.js';
import { meetsGate } from './rules/gate.js';
import { missesMinLift } from './rules/min-lift.js';

const USUAL_SIZES = [4, 5, 8, 10, 15, 20, 30, 50, 100, 200];

/** By the rules themselves, so that a plan cannot drift from the gate. */
function chanceToPass(rule: HeldTo, runs: number, variantRate: number, controlRate: number): number {
  const sample = (pass: number) => ({ pass, fail: runs - pass, score: pass });
  return chanceThat(runs, variantRate, controlRate, (variant, control) => {
    if (!meetsGate([sample(variant)], rule.gate)) return false;
    const estimate = newcombeWilson([{ head: sample(variant), base: sample(control) }]);
    return !missesMinLift(estimate, rule.minLift ?? -1) && !(rule.failOnWorse && isConfidentlyWorse(estimate));
  });
}

/** Sizes one comparison from the pass rates that its arms are expected to have. */
export function plan(controlRate: number, variantRate: number, { gate, minLift, failOnWorse = false }: Settings): Plan {
  const byDefault = minLift !== undefined || failOnWorse ? 'lift-only' : 'all';
  const rule: HeldTo = { gate: gate ?? byDefault, minLift, failOnWorse };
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
