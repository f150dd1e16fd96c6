import { groupBy } from '../../../model/collections.js';
import { SLACK } from '../../../model/gate.js';
import { firstLine, listOf, say } from '../../../model/message.js';
import { normalized } from '../../../model/names.js';
import {
  type CheckResult,
  caseIn,
  oncePerLabel,
  oncePerName,
  type ReadCell,
  type Score,
} from '../../../model/reading.js';
import type { Question } from '../../../model/run.js';
import { isCounted } from '../../../model/tally.js';
import {
  FieldFault,
  type Fields,
  listOfFields,
  optionalFields,
  optionalNumber,
  optionalText,
  refuse,
  requiredFields,
  requiredText,
} from '../../validate/hot-fields.js';
import { OUTCOME_WORDS, type RecordedAnswer } from './schema.js';

function tokensOf(usage: Fields | undefined): number | undefined {
  if (!usage) return undefined;
  return (
    (optionalNumber(usage.input, 'usage.input') ?? 0) +
    (optionalNumber(usage.cacheRead, 'usage.cacheRead') ?? 0) +
    (optionalNumber(usage.cacheWrite, 'usage.cacheWrite') ?? 0) +
    (optionalNumber(usage.output, 'usage.output') ?? 0)
  );
}

/** Undefined for a check that errored or did not apply. */
function didPass(verdict: string | undefined): boolean | undefined {
  const word = verdict === 'pass' ? verdict : verdict?.toLowerCase();
  return word === 'pass' || word === 'fail' ? word === 'pass' : undefined;
}

/** A key is the call's index and a hash of its question, and the question reads better than the hash. */
function judgeLabel({ label, key, question }: Fields): string {
  const [index = '0', hash = ''] = optionalText(key, 'judgements[].key')?.split(':') ?? [];
  return (
    optionalText(label, 'judgements[].label') ??
    `judge ${index}: ${firstLine(optionalText(question, 'judgements[].question') ?? hash)}`
  );
}

interface Grades {
  checks: (CheckResult & { at?: string })[];
  scores: Score[];
}

function gradesOf({ assertions, judgements, grades }: Fields): Grades {
  const { checks, scores }: Grades = { checks: [], scores: [] };
  for (const { label, status, message, at } of listOfFields(assertions, 'assertions')) {
    const passed = didPass(requiredText(status, 'assertions[].status'));
    if (passed === undefined) continue;
    checks.push({
      label: normalized(requiredText(label, 'assertions[].label')),
      passed,
      reason: optionalText(message, 'assertions[].message'),
      at: optionalText(at, 'assertions[].at'),
    });
  }
  for (const judgement of listOfFields(judgements, 'judgements')) {
    const passed = didPass(optionalText(judgement.verdict, 'judgements[].verdict'));
    if (passed === undefined) continue;
    const label = judgeLabel(judgement);
    checks.push({ label, passed });
    if (typeof judgement.score === 'number') scores.push({ name: label, value: judgement.score });
  }
  for (const grade of listOfFields(grades, 'grades')) {
    const value = optionalNumber(grade.score, 'grades[].score');
    if (value === undefined) continue;
    const name = requiredText(grade.grader, 'grades[].grader');
    checks.push({ label: name, passed: value >= 1 - SLACK });
    scores.push({ name, value });
  }
  return { checks, scores };
}

function scoreOf(value: unknown): number | undefined {
  const score = optionalNumber(value, 'score');
  return score !== undefined && (score < 0 || score > 1) ? refuse('score', '0 to 1', score) : score;
}

/** Where one stored eval's attempts go. */
export interface AttemptSink {
  cells: Map<string, ReadCell>;
  /** The case of attempts that name none. */
  soleCase: string;
  scored: boolean;
}

export function addRecordedAttempt(value: unknown, { cells, soleCase, scored }: AttemptSink): void {
  const attempt = requiredFields(value, '');
  const key = requiredText(attempt.cell, 'cell');
  const cell = cells.get(key) ?? cells.get(key.normalize());
  if (!cell) throw new FieldFault('cell', say`${key} is none of this eval's cells (${listOf([...cells.keys()])}).`);
  const caseKey = optionalText(attempt.case, 'case')?.normalize() ?? soleCase;
  const word = requiredText(attempt.outcome, 'outcome');
  const outcome =
    OUTCOME_WORDS.get(word.toLowerCase()) ?? refuse('outcome', [...OUTCOME_WORDS.keys()].join(' | '), word);
  const { checks, scores } = gradesOf(attempt);
  const failed = outcome === 'fail' ? checks.find(({ passed }) => !passed) : undefined;
  const wasCounted = isCounted(outcome);
  cell.attempts.push({
    case: caseIn(cell, caseKey),
    outcome,
    // A counted attempt without a score has full marks for a pass, and none for a fail.
    score: scored && wasCounted ? (scoreOf(attempt.score) ?? Number(outcome === 'pass')) : undefined,
    scores: wasCounted ? oncePerName(scores) : undefined,
    checks: oncePerLabel(checks),
    tools: optionalNumber(optionalFields(attempt.activity, 'activity')?.tools, 'activity.tools'),
    time: optionalNumber(optionalFields(attempt.timings, 'timings')?.agentMs, 'timings.agentMs'),
    tokens: tokensOf(optionalFields(attempt.usage, 'usage')),
    reason:
      optionalText(optionalFields(attempt.error, 'error')?.message, 'error.message') ?? failed?.reason ?? failed?.label,
    at: failed?.at,
  });
}

export function questionOf({ question, error, votes }: RecordedAnswer): Question {
  const held = votes.map((vote) => ({ ...vote, on: vote.harness ?? vote.arm ?? vote.environment ?? '' }));
  const byPair = groupBy(held, ({ on, a, b, run }) => JSON.stringify([on, a, b, run]));
  return {
    question: firstLine(question),
    error: error ? firstLine(error) : undefined,
    pairs: [...byPair.values()].flatMap((both) =>
      both.slice(0, 1).map(({ a, b, on }) => ({ a, b, on, winners: both.map(({ winner }) => winner) })),
    ),
  };
}
