import { unclearedDrops } from '../../recheck/results/uncleared.js';
import type { Rule } from '../rule.js';
import { failOnRegression } from './fail-on-regression.js';
import { failOnWorse } from './fail-on-worse.js';
import { gateRule } from './gate.js';
import { checkOrSliceGate } from './listed/check-or-slice-gate.js';
import { effortBudget } from './listed/effort-budget.js';
import { scoreBounds } from './listed/score-bounds.js';
import { minCoverage } from './min-coverage.js';
import { minLift } from './min-lift.js';
import { erroredSliceRule, maxErrorRate, outages } from './outages.js';
import { protectedCases } from './protect.js';
import { passScoreRule, sameDirection } from './scores.js';
import { somethingToCompare } from './something-to-compare.js';
import { somethingToJudge } from './something-to-judge.js';

/** Every rule applies to every run. A cell's reasons come in this order. */
export const RULES: Rule[] = [
  somethingToJudge,
  somethingToCompare,
  sameDirection,
  outages,
  protectedCases,
  minCoverage,
  erroredSliceRule,
  passScoreRule,
  failOnRegression,
  unclearedDrops,
  gateRule,
  minLift,
  failOnWorse,
  checkOrSliceGate,
  scoreBounds,
  effortBudget,
  maxErrorRate,
];
