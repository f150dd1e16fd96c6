// The real judge, on rows that are held in memory.

import { prepare } from '../../build/baseline/prepare.js';
import { judge } from '../../build/judge/judge.js';
import { say } from '../../build/model/message.js';
import { grade } from '../../build/results/load/grade/grade.js';
import { withRoles } from '../../build/results/load/roles.js';
import { readRows } from '../../build/results/tables/rows.js';

export function runOf(rows, policy, options) {
  return withRoles(
    grade(readRows({ eachRecord: (visit) => rows.forEach(visit) }), policy, 'simulated', options),
    policy,
  );
}

export function judgeRows(baseRows, headRows, settings) {
  const policy = { layers: [{ settings, origin: say`here` }] };
  const [base, run] = [baseRows, headRows].map((rows) => runOf(rows, policy));
  const evidence = { run, base: { run: base }, emptyFiles: [], history: [], findings: [], today: '' };
  return judge(prepare(evidence, policy), policy);
}

export const between = (low, high, random) => low + (high - low) * random();

/** A standard normal number, by Box and Muller's method. */
export const noise = (random) => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
