import { crc32 } from 'node:zlib';
import { entryOf, groupBy } from '../../../model/collections.js';
import { firstLine, grouped } from '../../../model/message.js';
import type { Attempt, CheckResult, Score } from '../../../model/reading.js';
import type { AttemptTexts, CaseTally, Cause, Cell, Failure, Outcome } from '../../../model/run.js';
import { METRICS } from '../../../model/run.js';
import { masked } from '../../../model/secrets.js';
import { addRare, appended, checkIn, isCounted, noteQuestion, scoreIn, signOf } from '../../../model/tally.js';
import { asText } from '../../values.js';
import { isNumber, overallName, reaches, type Threshold } from './threshold.js';

function failureOf(reason: string | null | undefined, at?: string | null): Failure | undefined {
  const message = reason && firstLine(reason);
  return message ? { message, at: at ?? undefined } : undefined;
}

export function isWhole(score: number): boolean {
  return score === 0 || score === 1;
}

function addCheck(cell: Cell, tally: CaseTally, { label, passed, reason }: CheckResult): void {
  const check = checkIn(tally, label);
  if (!cell.checks.has(label)) cell.checks.set(label, undefined);
  if (passed) {
    check.pass++;
    check.score++;
    return;
  }
  check.fail++;
  if (!reason || check.reason) return;
  check.reason = firstLine(reason);
  cell.checks.set(label, cell.checks.get(label) ?? failureOf(reason));
}

function addScore(cell: Cell, tally: CaseTally, { name, value, reason }: Score, { kindOf }: Threshold): void {
  const score = scoreIn(tally, name);
  const kind = entryOf(cell.scores, name, () => ({ ...kindOf(name) }));
  score.values = appended(score.values, value);
  kind.graded ||= !isWhole(value);
  if (!reason) return;
  const badness = kind.better === 'lower' ? value : -value;
  if (badness > (score.worst?.badness ?? -Infinity)) score.worst = { badness, reason: firstLine(reason) };
}

/** A negative amount is a fault of the clock or the tool, and is left out. */
function isAmount(value: number | null | undefined): value is number {
  return isNumber(value) && value >= 0;
}

function addEffort(tally: CaseTally, attempt: Attempt): void {
  for (const metric of METRICS) {
    const amount = attempt[metric];
    if (isAmount(amount)) tally[metric] = appended(tally[metric], amount);
  }
}

function checksOf({ checks, scores }: Attempt, threshold: Threshold): CheckResult[] | undefined {
  if (!threshold.scoring.rivals || (threshold.scoring.choices?.length ?? 0) < 2) return checks;
  return scores?.map((score) => ({ label: score.name, passed: reaches(score, threshold) }));
}

function causeOf(attempt: Attempt, decider: Score | undefined): Cause {
  if (decider)
    return {
      check: decider.name,
      reason: firstLine(decider.reason ?? `scored ${Number(decider.value.toPrecision(3))}`),
    };
  const failed = attempt.checks?.find(({ passed }) => !passed);
  const reason = failed?.reason ?? attempt.reason;
  return { check: failed?.label, reason: (reason && firstLine(reason)) || undefined, at: attempt.at ?? undefined };
}

/** A check for forbidden words passes an error's text, and an empty answer. An absent `output` was not recorded. */
function addHollowPass(tally: CaseTally, { error, output }: Attempt): void {
  if (error) tally.hollowError ??= firstLine(error);
  if (error || output === null || (typeof output === 'string' && !output.trim())) addRare(tally, 'hollow', 1);
}

/** Tallies an attempt under its outcome. `decider` is the score that settled that, if one did. */
export function addAttempt(
  cell: Cell,
  tally: CaseTally,
  attempt: Attempt,
  outcome: Outcome,
  threshold: Threshold,
  decider?: Score,
): void {
  const { score, scores, reason = decider?.reason } = attempt;
  tally[outcome]++;
  addRare(tally, 'missing', attempt.missing);
  if (outcome === 'skipped' && attempt.isSpared) addRare(tally, 'spared', 1);
  if (outcome === 'pass') addHollowPass(tally, attempt);
  if (isNumber(score)) addScore(cell, tally, { name: overallName(threshold.scoring), value: score }, threshold);
  for (const named of scores ?? []) if (isNumber(named.value)) addScore(cell, tally, named, threshold);
  if (outcome === 'error') {
    cell.error ??= failureOf(reason);
    tally.errorReason ??= failureOf(reason)?.message;
  }
  if (!isCounted(outcome)) return;
  if (outcome === 'fail') {
    // The tool's own reason is for its own verdict, which a named score may have overruled.
    const atFault =
      decider?.name === overallName(threshold.scoring) && (attempt.reason || attempt.checks?.length)
        ? undefined
        : decider;
    tally.cause ??= causeOf(attempt, atFault);
    cell.failure ??= failureOf(atFault && threshold.scorer ? tally.cause.reason : reason, attempt.at);
  }
  tally.score += threshold.scoring.partialCredit && isNumber(score) ? score : Number(outcome === 'pass');
  addEffort(tally, attempt);
  for (const check of checksOf(attempt, threshold) ?? []) addCheck(cell, tally, check);
}

/** Shorter answers repeat by nature, so they say nothing of a cache or a seed. */
const LONG_ANSWER = 40;

export function addQuestion(tally: CaseTally, { input }: Attempt): void {
  if (input !== undefined && input !== null) noteQuestion(tally, crc32(asText(input)));
}

export function addAnswer(tally: CaseTally, { output }: Attempt): void {
  const answer = asText(output ?? '');
  if (answer.length >= LONG_ANSWER) tally.answers = appended(tally.answers ?? [], crc32(answer));
}

const LONGEST_TEXT = 4000;
const MOST_GRADES = 30;

/** A long text keeps its start and its end, where an answer tends to be. */
function textOf(value: unknown): string | undefined {
  if (value === null || value === undefined || value === '') return undefined;
  const text = masked(typeof value === 'string' ? value : JSON.stringify(value, null, 2));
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
  const grades = [...groupBy(results, ({ name }) => name)].map(([name, same]) => {
    const { passed, reason } = same.find((each) => each.passed === false) ?? same[0];
    const value = same.findLast((each) => Number.isFinite(each.value))?.value;
    const merit = 4 * Number(passed ?? true) + Math.atan(signOf(threshold.kindOf(name)) * (value ?? 0));
    const explanation = attempt.explanations?.get(name) ?? (reason || same.find((each) => each.reason)?.reason);
    return { name, merit, passed, value, explanation: textOf(explanation) };
  });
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
