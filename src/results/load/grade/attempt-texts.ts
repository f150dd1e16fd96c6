import { groupBy } from '../../../model/collections.js';
import { grouped } from '../../../model/message.js';
import type { Attempt } from '../../../model/reading.js';
import type { AttemptTexts, Outcome } from '../../../model/run.js';
import { signOf } from '../../../model/tally.js';
import type { Threshold } from './threshold.js';

const LONGEST_TEXT = 4000;
const MOST_GRADES = 30;

/** A long text keeps its start and its end, where an answer tends to be. */
function textOf(value: unknown): string | undefined {
  if (value === null || value === undefined || value === '') return undefined;
  const text = typeof value === 'string' ? value : JSON.stringify(value, null, 2);
  if (text.length <= LONGEST_TEXT) return text;
  return `${text.slice(0, LONGEST_TEXT / 2)}\n[… ${grouped(text.length - LONGEST_TEXT)} characters cut …]\n${text.slice(-LONGEST_TEXT / 2)}`;
}

/** A sort key: fails, then errors, then passes. Within an outcome, `atan` keeps the mean grade inside the gap of 4. */
function meritOf({ checks = [], scores = [], score }: Attempt, outcome: Outcome, { kindOf }: Threshold): number {
  const grades = [
    ...checks.map(({ passed }) => Number(passed)),
    ...scores.map(({ name, value }) => signOf(kindOf(name)) * value),
    score ?? 0,
  ];
  const mean = grades.reduce((sum, grade) => sum + (grade || 0), 0) / grades.length;
  return 4 * ['fail', 'error', 'skipped', 'pass'].indexOf(outcome) + Math.atan(mean);
}

export function textsOf(attempt: Attempt, outcome: Outcome, threshold: Threshold): AttemptTexts {
  const checks = (attempt.checks ?? []).map(({ label, passed, reason }) => ({ name: label, passed, reason }));
  const results: { name: string; passed?: boolean; value?: number; reason?: string | null }[] = [
    ...checks,
    ...(attempt.scores ?? []),
  ];
  const grades = [...groupBy(results, ({ name }) => name)].map(([name, same]) => ({
    name,
    passed: same[0].passed,
    value: same.findLast(({ value }) => Number.isFinite(value))?.value,
    explanation: textOf(attempt.explanations?.get(name) ?? same.find(({ reason }) => reason)?.reason),
  }));
  const reason = textOf(attempt.reason);
  return {
    outcome,
    merit: meritOf(attempt, outcome, threshold),
    input: textOf(attempt.input),
    output: textOf(attempt.output),
    reason: grades.some(({ explanation }) => explanation === reason) ? undefined : reason,
    grades: grades.toSorted((a, b) => Number(a.passed !== false) - Number(b.passed !== false)).slice(0, MOST_GRADES),
  };
}
