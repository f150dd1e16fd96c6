import { layersFor, type Policy, scoreSettings, settingIn } from '../../../config/policy.js';
import { entryOf } from '../../../model/collections.js';
import { InputError, listOf, type Message, say } from '../../../model/message.js';
import { spelledIn } from '../../../model/names.js';
import type { Attempt, CheckResult, Score, Scoring } from '../../../model/reading.js';
import { type ScoreKind, SLACK } from '../../../model/run.js';
import { isCounted } from '../../../model/tally.js';

/** How one eval's scores become passes and fails. */
export interface Threshold {
  scoring: Scoring;
  /** The score that `scorer` named, as the file spells it. */
  scorer?: string;
  passScore?: number;
  /** What the format and the policy say of a score. */
  kindOf(name: string): ScoreKind;
}

export const overallName = (scoring: Scoring) => scoring.overall ?? 'score';

/** A file lacks the deciding score. In the base run, that counts as a missing base. */
export class MissingScore extends InputError {
  constructor(
    readonly lack: Message,
    choices: string[],
  ) {
    super(say`${lack} Set \`scorer\` to one of ${listOf(choices, 10)}.`);
  }
}

function scorerNamed(wanted: string, choices: string[], file: string): string {
  // lm-evaluation-harness puts a filter after a metric's name, and `none` is the usual one.
  const found = spelledIn(choices, wanted) ?? spelledIn(choices, `${wanted},none`);
  if (found !== undefined) return found;
  throw new MissingScore(say`${file} has no score named ${wanted}.`, choices);
}

export function thresholdFor(evalId: string, scoring: Scoring, policy: Policy, file: string): Threshold {
  const layers = layersFor(policy, evalId);
  const { choices = [], unreadable } = scoring;
  const wanted = settingIn(layers, 'scorer')?.value;
  const scorer = wanted === undefined || choices.length === 0 ? undefined : scorerNamed(wanted, choices, file);
  if (scorer === undefined && scoring.needsScorer)
    throw new MissingScore(say`${file} has several scores, and none is the main one.`, choices);
  const complaint = unreadable?.get(scorer ?? scoring.main ?? '');
  if (complaint) throw new InputError(complaint);
  const kinds = new Map<string, ScoreKind>();
  const kindOf = (name: string) =>
    entryOf(kinds, name, () => {
      const kind = scoring.kinds?.get(name);
      const better = scoreSettings(layers, name).better ?? kind?.better;
      return { ...kind, better, aside: kind?.aside && name !== (scorer ?? scoring.main) };
    });
  return { scoring, scorer, passScore: settingIn(layers, 'passScore')?.value, kindOf };
}

/** Whether a score, and not the tool's own verdict, decides an attempt. */
export function isDecidedByScore({ outcome, score }: Attempt, { scoring, scorer, passScore }: Threshold): boolean {
  if (outcome === undefined) return true;
  if (!isCounted(outcome)) return false;
  return scorer !== undefined || (passScore !== undefined && scoring.verdictsFollowScore === true && isNumber(score));
}

export function decidingScore({ score, scores }: Attempt, { scoring, scorer }: Threshold): Score | undefined {
  if (scorer === undefined && isNumber(score)) return { name: overallName(scoring), value: score };
  const wanted = scorer ?? scoring.main;
  return scores?.find(({ name, value }) => name === wanted && isNumber(value));
}

export function reaches({ name, value }: Score, { passScore, kindOf }: Threshold): boolean {
  return kindOf(name).better === 'lower' ? value <= (passScore ?? 0) + SLACK : value >= (passScore ?? 1) - SLACK;
}

/** Larger values could overflow a variance, and are never real measurements. */
const LARGEST = 1e100;

export function isNumber(value: number | null | undefined): value is number {
  return typeof value === 'number' && Math.abs(value) < LARGEST;
}

/** Under `rivals` a score is a check too. Only a 0 fails at every threshold. */
function failedChecks({ checks = [], scores = [] }: Attempt, { scoring, kindOf }: Threshold): CheckResult[] {
  if (!scoring.rivals) return checks.filter(({ passed }) => !passed);
  return scores
    .filter(({ name, value }) => value === 0 && kindOf(name).better !== 'lower')
    .map(({ name, reason }) => ({ label: name, passed: false, reason }));
}

/**
 * An errored attempt is a fail all the same if one of its checks failed. Readers must therefore leave out what was
 * never graded: a check that itself errored, and a `success: false` that only reflects the error.
 */
export function failDespiteError(attempt: Attempt, threshold: Threshold): Attempt | undefined {
  if (attempt.outcome === 'fail') return attempt;
  const { scorer, kindOf } = threshold;
  const failed = failedChecks(attempt, threshold).find(({ label }) =>
    scorer === undefined ? !kindOf(label).aside : label === scorer,
  );
  return failed && { ...attempt, outcome: 'fail', reason: failed.reason ?? failed.label };
}
