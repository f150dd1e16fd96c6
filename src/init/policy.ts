import { cellsOf, talliesOf } from '../model/cells.js';
import type { Message } from '../model/message.js';
import type { Run } from '../model/run.js';
import { unreadColumns } from '../results/load/unread-columns.js';
import { yamlText } from './quote.js';

const SAFETY = /pii|safe|secur|leak|inject|jailbr|toxic|harmful|harmless|secret|privacy|redact|guardrail|moderation/i;
const MOST_CHECKS = 20;
export const COST_BUDGET = '25%';

/** What a team's own results suggest for its policy. */
export interface PolicyHints {
  columns?: string;
  /** Checks that look like safety checks, and never failed. */
  safetyChecks: string[];
  hasCost: boolean;
  /** What every comment would warn of, such as columns that nothing reads. */
  cautions: Message[];
}

export function hintsFrom(runs: Run[], columns?: string): PolicyHints {
  const tallies = talliesOf(runs.flatMap(cellsOf));
  const checks = tallies.flatMap((tally) => [...(tally.checks ?? [])]);
  const failed = new Set(checks.flatMap(([name, { fail }]) => (fail > 0 ? [name] : [])));
  return {
    columns,
    safetyChecks: [...new Set(checks.map(([name]) => name))]
      .filter((name) => SAFETY.test(name) && !failed.has(name))
      .slice(0, MOST_CHECKS),
    hasCost: tallies.some(({ cost }) => cost.some((amount) => amount > 0)),
    cautions: runs.flatMap((run) => [...run.cautions, ...unreadColumns(run)]),
  };
}

export function policyText({ columns, safetyChecks = [], hasCost }: Partial<PolicyHints> = {}): string {
  const rules = [
    ...safetyChecks.flatMap((name) => [
      `  - check: ${yamlText(name)} # it always passed, so any failure blocks`,
      '    gate: all',
    ]),
    ...(hasCost ? ['  - effort: cost', `    maxIncrease: ${COST_BUDGET}`] : []),
  ];
  const lines = [
    'failOnRegression: true # block a drop that chance does not explain',
    'intervals: strict # so that a few cases that agree do not pass for certainty',
    ...(columns ? [`columns: ${yamlText(columns)}`] : []),
    ...(rules.length > 0 ? ['rules:', ...rules] : []),
    '',
    '# Block a pull request that removes or alters what is measured, until it is accepted:',
    '# failOnEvalChange: true',
    '',
    '# Cases whose break always blocks, and is never traded for others that a change fixes:',
    '# protect:',
    '#   - case: "refund*"',
  ];
  return `${lines.join('\n')}\n`;
}
