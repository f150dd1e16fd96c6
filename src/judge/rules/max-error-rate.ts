import { SLACK } from '../../model/gate.js';
import { say } from '../../model/message.js';
import { counted } from '../../model/tally.js';
import { apart } from '../../report/text/figures.js';
import { FIX_INFRASTRUCTURE } from '../../report/text/next-step.js';
import { quoting } from '../../report/text/subjects.js';
import { type Breach, cellRule } from '../rule.js';

export const maxErrorRate = cellRule('maxErrorRate', (cell, { value: limit, origin }) => {
  const errorRate = cell.counts.error / (cell.counts.error + counted(cell.counts));
  if (errorRate <= limit + SLACK) return {};
  const [share, allowed] = apart(errorRate, limit);
  const breach: Breach = {
    cell,
    outcome: 'error',
    reason: { kind: 'error-rate', origin },
    brief: say`too many errors`,
    figures: { errorRate, limit },
    explanation: say`${share}% of attempts hit an infrastructure error, and \`maxErrorRate\` (from ${origin}) allows ${allowed}%.${quoting(say`First error:`, cell.cell.error)} ${FIX_INFRASTRUCTURE}`,
  };
  return { breaches: [breach] };
});
