import { readFileSync } from 'node:fs';
import { fixture } from './files.js';

export const supportAgent = (name) => readFileSync(fixture(`support-agent/${name}.json`));

export const NO_PII = 'rules: [{ check: no_pii, gate: all }]';
export const COST_BUDGET = 'rules: [{ effort: cost, maxIncrease: 25% }]';
