import { groupBy } from '../../../../model/collections.js';
import type { GradingFact } from '../../../../model/grading.js';
import { firstLine, listOf, say } from '../../../../model/message.js';
import { type CheckResult, caseIn, oncePerLabel, type ReadCell, scoresAmong } from '../../../../model/reading.js';
import { type Question, SLACK } from '../../../../model/run.js';
import { isCounted } from '../../../../model/tally.js';
import { check, type FilePosition, faultAt, has, within } from '../../../syntax/validate.js';
import { fact, sumOfKnown, textOfParts } from '../../../values.js';
import { FIX, type RecordedAnswer, type RecordedAttempt, type RecordedEval, Share, StoredAttempt } from './schema.js';

/** Undefined for a check that errored or did not apply. */
function didPass(verdict: string | null | undefined): boolean | undefined {
  const word = verdict?.toLowerCase();
  return word === 'pass' || word === 'fail' ? word === 'pass' : undefined;
}

/** A key is the call's index and a hash of its question, and the question reads better than the hash. */
function judgeLabel({ label, key, question }: RecordedAttempt['judgements'][number]): string {
  const [index = '0', hash = ''] = key?.split(':') ?? [];
  return label ?? `judge ${index}: ${firstLine(question ?? hash)}`;
}

function gradesOf({ assertions, judgements, grades }: RecordedAttempt) {
  const checks: (CheckResult & { at?: string | null })[] = [];
  const scores: { name: string; score: unknown }[] = [];
  for (const { label, status, message, at } of assertions) {
    const passed = didPass(status);
    if (passed !== undefined) checks.push({ label, passed, reason: message, at });
  }
  for (const judgement of judgements) {
    const passed = didPass(judgement.verdict);
    if (passed === undefined) continue;
    const label = judgeLabel(judgement);
    checks.push({ label, passed });
    scores.push({ name: label, score: judgement.score });
  }
  for (const { grader: name, score } of grades) {
    if (typeof score !== 'number') continue;
    checks.push({ label: name, passed: score >= 1 - SLACK });
    scores.push({ name, score });
  }
  return { checks, scores };
}

/** An attempt that fails early shows only some of this. */
function gradingOf({ judgements, grades }: RecordedAttempt): GradingFact[] {
  return [
    ...judgements.flatMap((judgement) => {
      const more = { measure: judgeLabel(judgement), incidental: true };
      const { model, threshold, question } = judgement;
      return [...fact('judge', model, more), ...fact('threshold', threshold, more), ...fact('rubric', question, more)];
    }),
    ...grades.flatMap(({ grader: measure, weight, required, fingerprint }) =>
      fact('settings', { weight, required, code: fingerprint?.digest?.slice(0, 7) }, { measure, incidental: true }),
    ),
  ];
}

/** The error of a first turn that failed before any tool was called. A timeout is the agent's own doing. */
function startErrorOf({ turns, activity, error }: RecordedAttempt): string | undefined {
  const first: unknown = Array.isArray(turns) ? turns[0] : undefined;
  if (!has(first, 'status') || first.status !== 'error' || activity?.tools || error?.kind === 'timeout')
    return undefined;
  return (has(first, 'error') && typeof first.error === 'string' && first.error) || 'its first turn ended in an error';
}

/** The eval that an attempt belongs to. */
interface Context {
  stored: RecordedEval;
  cells: Map<string, ReadCell>;
  /** The case of attempts that name none. */
  soleCase: string;
  withTexts?: boolean;
}

export function addRecordedAttempt(value: unknown, place: FilePosition, context: Context): RecordedAttempt {
  const { stored, cells, soleCase, withTexts } = context;
  const attempt = check(StoredAttempt, value, place, FIX);
  const { cell: key, usage } = attempt;
  const cell = cells.get(key.normalize());
  if (!cell) {
    const problem = say`${key} is none of this eval's cells (${listOf([...cells.keys()])}).`;
    throw faultAt(within(place, 'cell'), say`${problem} ${FIX}`);
  }
  const outcome = attempt.outcome === 'infra_error' ? 'error' : attempt.outcome;
  const { checks, scores } = gradesOf(attempt);
  const failed = outcome === 'fail' ? checks.find(({ passed }) => !passed) : undefined;
  const wasCounted = isCounted(outcome);
  // A counted attempt without a score has full marks for a pass, and none for a fail.
  const score = attempt.score ?? Number(outcome === 'pass');
  cell.attempts.push({
    case: caseIn(cell, attempt.case ?? soleCase),
    outcome,
    score: stored.target && wasCounted ? check(Share, score, within(place, 'score'), FIX) : undefined,
    scores: wasCounted ? scoresAmong(scores) : undefined,
    checks: oncePerLabel(checks),
    grading: [...fact('threshold', stored.target?.threshold), ...gradingOf(attempt)],
    input: withTexts ? textOfParts(attempt.turns, 'prompt') : undefined,
    output: Array.isArray(attempt.turns) ? textOfParts(attempt.turns) : undefined,
    tools: attempt.activity?.tools,
    time: attempt.timings?.agentMs,
    tokens: usage && (sumOfKnown(Object.values(usage)) ?? 0),
    cost: attempt.cost?.usd ?? attempt.reportedCostUsd,
    reason: attempt.error?.message ?? failed?.reason ?? failed?.label,
    error: attempt.error?.message,
    isSpared: stored.todo === true || attempt.bestOf === 'skipped',
    startError: startErrorOf(attempt),
    at: failed?.at,
  });
  return attempt;
}

export function questionOf({ question, error, votes }: RecordedAnswer): Question {
  const held = votes.map((vote) => ({ ...vote, on: vote.harness ?? vote.arm ?? vote.environment ?? '' }));
  const byPair = groupBy(held, ({ on, a, b, run }) => JSON.stringify([on, a, b, run]));
  const pairs = [...byPair.values()].map((both) => {
    const [{ a, b, on }] = both;
    return { a, b, on, winners: both.map(({ winner }) => winner) };
  });
  return { question: firstLine(question), error: error ? firstLine(error) : undefined, pairs };
}
