import type { Rule } from '../rule.js';
import { failOnWorse } from './fail-on-worse.js';
import { gateRule } from './gate.js';
import { maxErrorRate } from './max-error-rate.js';
import { minLift } from './min-lift.js';
import { outages } from './outages.js';
import { somethingToCompare } from './something-to-compare.js';
import { somethingToJudge } from './something-to-judge.js';

/** Every rule applies to every run. A cell's reasons come in this order. */
export const RULES: Rule[] = [
  somethingToJudge,
  somethingToCompare,
  outages,
  gateRule,
  minLift,
  failOnWorse,
  maxErrorRate,
];
