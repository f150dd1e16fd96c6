import type { MeasuredEval } from '../compare/measured-cell.js';
import type { Policy } from '../config/policy.js';
import { baseReportOf } from '../judge/base-report.js';
import type { BaseRun } from '../model/run.js';

export const changesSince = (base: BaseRun, evals: MeasuredEval[], _policy: Policy) => baseReportOf(base, evals);
