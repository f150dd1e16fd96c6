import { layersFor, type Policy, settingIn } from '../../config/policy.js';
import { SLACK } from '../../model/gate.js';
import { InputError } from '../../model/input-error.js';
import { listOf, say } from '../../model/message.js';
import { fold } from '../../model/names.js';
import type { Attempt, Score, Scoring } from '../../model/reading.js';
import { isCounted } from '../../model/tally.js';

/** How one eval's scores become passes and fails. */
export interface Cut {
  scoring: Scoring;
  /** The score that `scorer` named, as the file spells it. */
  scorer?: string;
  passScore?: number;
}

export function overallName({ overall = 'score' }: Scoring): string {
  return overall;
}

function scorerNamed(wanted: string, choices: string[], file: string): string {
  const found = choices.find((name) => fold(name) === fold(wanted));
  if (found !== undefined) return found;
  throw new InputError(say`${file} has no score named ${wanted}. Set \`scorer\` to one of ${listOf(choices, 10)}.`);
}

export function cutFor(evalId: string, scoring: Scoring, policy: Policy, file: string): Cut {
  const layers = layersFor(policy, evalId);
  const { choices = [], main, unreadable } = scoring;
  const wanted = settingIn(layers, 'scorer')?.value;
  const scorer = wanted === undefined || choices.length === 0 ? undefined : scorerNamed(wanted, choices, file);
  const complaint = unreadable?.get(scorer ?? main ?? '');
  if (complaint) throw new InputError(complaint);
  return { scoring, scorer, passScore: settingIn(layers, 'passScore')?.value };
}

/** Whether a score, and not the tool's own verdict, decides an attempt. */
export function isCut({ outcome, score }: Attempt, { scoring, scorer, passScore }: Cut): boolean {
  if (outcome === undefined) return true;
  if (!isCounted(outcome)) return false;
  return scorer !== undefined || (passScore !== undefined && scoring.verdictsAreCuts === true && isNumber(score));
}

export function decidingScore({ score, scores }: Attempt, { scoring, scorer }: Cut): Score | undefined {
  if (scorer === undefined && isNumber(score)) return { name: overallName(scoring), value: score };
  const wanted = scorer ?? scoring.main;
  return scores?.find(({ name }) => name === wanted);
}

export function reaches({ value }: Score, { passScore = 1 }: Cut): boolean {
  return value >= passScore - SLACK;
}

export function isNumber(value: number | null | undefined): value is number {
  return Number.isFinite(value);
}
