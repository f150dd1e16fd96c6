import { groupBy } from '../../../model/collections.js';
import { listOf, say } from '../../../model/message.js';
import type { Cell, Question } from '../../../model/run.js';
import { addAttempt, addChecks, type CheckResult, firstLine, isCounted } from '../../../model/tally.js';
import { reaches } from '../../reader.js';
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
  const word = verdict?.toLowerCase();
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

function checksOf({ assertions, judgements, grades }: Fields): (CheckResult & { at?: string })[] {
  const checks: (CheckResult & { at?: string })[] = [];
  for (const { label, status, message, at } of listOfFields(assertions, 'assertions')) {
    const passed = didPass(requiredText(status, 'assertions[].status'));
    if (passed === undefined) continue;
    checks.push({
      label: requiredText(label, 'assertions[].label').normalize(),
      passed,
      message: optionalText(message, 'assertions[].message'),
      at: optionalText(at, 'assertions[].at'),
    });
  }
  for (const judgement of listOfFields(judgements, 'judgements')) {
    const passed = didPass(optionalText(judgement.verdict, 'judgements[].verdict'));
    if (passed !== undefined) checks.push({ label: judgeLabel(judgement), passed });
  }
  for (const grade of listOfFields(grades, 'grades')) {
    const score = optionalNumber(grade.score, 'grades[].score');
    if (score !== undefined)
      checks.push({ label: requiredText(grade.grader, 'grades[].grader'), passed: reaches(score) });
  }
  return checks;
}

function scoreOf(value: unknown): number | undefined {
  const score = optionalNumber(value, 'score');
  return score !== undefined && (score < 0 || score > 1) ? refuse('score', '0 to 1', score) : score;
}

/** Where one stored eval's attempts go. */
export interface AttemptSink {
  cells: Map<string, Cell>;
  /** The case of attempts that name none. */
  soleCase: string;
  scored: boolean;
}

export function addRecordedAttempt(value: unknown, { cells, soleCase, scored }: AttemptSink): void {
  const attempt = requiredFields(value, '');
  const key = requiredText(attempt.cell, 'cell').normalize();
  const cell = cells.get(key);
  if (!cell) throw new FieldFault('cell', say`${key} is none of this eval's cells (${listOf([...cells.keys()])}).`);
  const caseKey = optionalText(attempt.case, 'case')?.normalize() ?? soleCase;
  const word = requiredText(attempt.outcome, 'outcome');
  const outcome =
    OUTCOME_WORDS.get(word.toLowerCase()) ?? refuse('outcome', [...OUTCOME_WORDS.keys()].join(' | '), word);
  const checks = checksOf(attempt);
  const failed = outcome === 'fail' ? checks.find(({ passed }) => !passed) : undefined;
  addAttempt(cell, caseKey, {
    outcome,
    score: scored ? scoreOf(attempt.score) : undefined,
    tools: optionalNumber(optionalFields(attempt.activity, 'activity')?.tools, 'activity.tools'),
    time: optionalNumber(optionalFields(attempt.timings, 'timings')?.agentMs, 'timings.agentMs'),
    tokens: tokensOf(optionalFields(attempt.usage, 'usage')),
    message:
      optionalText(optionalFields(attempt.error, 'error')?.message, 'error.message') ??
      failed?.message ??
      failed?.label,
    at: failed?.at,
  });
  if (isCounted(outcome)) addChecks(cell, caseKey, checks);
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
