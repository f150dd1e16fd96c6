import { cellsOf, talliesOf } from '../model/cells.js';
import type { Message } from '../model/message.js';
import type { Run } from '../model/run.js';
import { unreadColumns } from '../results/load/unread-columns.js';
import { type LiftPlan, needsBase } from './lift.js';
import { yamlText } from './quote.js';

const SAFETY = /pii|safe|secur|leak|inject|jailbr|toxic|harmful|harmless|secret|privacy|redact|guardrail|moderation/i;
const MOST_CHECKS = 20;
export const COST_BUDGET = '25%';

/** What a team's own results suggest for its policy. */
export interface PolicyHints {
  columns?: string;
  arms: string[];
  /** Checks that look like safety checks, and never failed. */
  safetyChecks: string[];
  /** There is a cost, and no control: a skill that loads costs more than its control, however good it is. */
  budgetsCost: boolean;
  /** What every comment would warn of, such as columns that nothing reads. */
  cautions: Message[];
}

export function hintsFrom(runs: Run[], columns?: string): PolicyHints {
  const cells = runs.flatMap(cellsOf);
  const tallies = talliesOf(cells.filter(({ role }) => role !== 'control'));
  const checks = tallies.flatMap((tally) => [...(tally.checks ?? [])]);
  const failed = new Set(checks.flatMap(([name, { fail }]) => (fail > 0 ? [name] : [])));
  return {
    columns,
    arms: [...new Set(cells.filter(({ recorded }) => !recorded).map(({ arm }) => arm))],
    safetyChecks: [...new Set(checks.map(([name]) => name))]
      .filter((name) => SAFETY.test(name) && !failed.has(name))
      .slice(0, MOST_CHECKS),
    budgetsCost:
      cells.every(({ role }) => role !== 'variant') && tallies.some(({ cost }) => cost.some((amount) => amount > 0)),
    cautions: runs.flatMap((run) => [...run.cautions, ...unreadColumns(run)]),
  };
}

const AGAINST_BASE = [
  'failOnRegression: true # block a drop that chance does not explain',
  'intervals: strict # so that a few cases that agree do not pass for certainty',
];

const OPTIONS_AGAINST_BASE = [
  '',
  '# Block a pull request that removes or alters what is measured, until it is accepted:',
  '# failOnEvalChange: true',
  '',
  '# Cases whose break always blocks, and is never traded for others that a change fixes:',
  '# protect:',
  '#   - case: "refund*"',
];

const LIFT_RULE = [
  'gate: lift-only # a variant need not pass every attempt',
  'compare:',
  '  gate: variants # the control only reports',
  '  minLift: 0 # the gain must be proven. -5% would ask for "no worse"',
];

function liftLines({ only, isPooled }: LiftPlan): string[] {
  const pool = `${isPooled ? '' : '# '}pool: true # prove it over all the evals together, for many small ones`;
  if (!only) return [...LIFT_RULE, `  ${pool}`];
  const entries = only.flatMap((id) => [`  - match: ${yamlText(id)}`, ...LIFT_RULE.map((line) => `    ${line}`)]);
  return [
    ...(isPooled ? ['compare:', `  ${pool}`] : []),
    'evals: # those that have a control. Add each new one',
    ...entries,
  ];
}

export function policyText(
  { columns, safetyChecks = [], budgetsCost }: Partial<PolicyHints>,
  lift?: LiftPlan,
  control?: string,
): string {
  const rules = [
    ...safetyChecks.flatMap((name) => [
      `  - check: ${yamlText(name)} # it always passed, so any failure blocks`,
      '    gate: all',
    ]),
    ...(budgetsCost ? ['  - effort: cost', `    maxIncrease: ${COST_BUDGET}`] : []),
  ];
  const lines = [
    ...(needsBase(lift) ? AGAINST_BASE : []),
    ...(control ? [`control: ${yamlText(control)}`] : []),
    ...(lift ? liftLines(lift) : []),
    ...(columns ? [`columns: ${yamlText(columns)}`] : []),
    ...(rules.length > 0 ? ['rules:', ...rules] : []),
    ...(needsBase(lift) ? OPTIONS_AGAINST_BASE : []),
  ];
  return `${lines.join('\n')}\n`;
}
