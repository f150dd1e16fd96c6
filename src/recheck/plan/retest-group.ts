// Runs a group of cases again, to see whether its drop is there a second time.

import { valuesOf } from '../../compare/estimate.js';
import { say } from '../../model/message.js';
import type { Retest, RetestedGroup } from '../../model/recheck.js';
import { SLACK } from '../../model/run.js';
import { counted } from '../../model/tally.js';
import { type ScanTest, subjectOf } from '../../scan/drop.js';
import { fallOf, type MeasureTest, totalFall } from '../../scan/measures.js';
import { testId } from '../../scan/scan.js';
import { cellCaseIdOf, type Suite, type SuiteCase } from '../../scan/suites.js';
import { isAtMost } from '../../stats/exact-test.js';
import { NEGLIGIBLE, sum } from '../../stats/summary.js';
import { freshCases } from '../results/rechecked-scan.js';
import { buyWithRetries } from './retries.js';
import { type Batch, type BatchAttempts, type Ledger, type Planning, pooledPair, whereSidesRun } from './rounds.js';
import { mayRunAgain } from './suspects.js';

const MOST_ROUNDS = 3;
/** A round has at least this many attempts a side, but runs no case more than `MOST_REPEATS` times. */
const FEWEST_ATTEMPTS = 30;
const MOST_REPEATS = 8;
/** Attempts that are kept back for single cases. */
const RESERVE = 200;

/** The p at which a drop is confirmed. A borderline one, which the first run did not flag, needs more proof. */
const LIMITS = { early: 0.02, last: 0.15, borderline: 0.01 };
/** Above this p, a borderline drop is given up. */
const HOPELESS_P = 0.25;

export function casesThatFell(test: MeasureTest, cases: SuiteCase[]): SuiteCase[] {
  return cases.filter((member) => fallOf(test, member) > NEGLIGIBLE);
}

/** Whether the base, run again, has lost two thirds of what it had in the cases that fell. */
export function baseFailsNow(test: MeasureTest, cases: SuiteCase[], fresh: Retest['fresh']): boolean {
  const fallen = casesThatFell(test, cases).filter((member) => fresh.has(cellCaseIdOf(member)));
  const [first, again] = [valuesOf(fallen, test.levelOf), valuesOf(freshCases(fallen, fresh), test.levelOf)];
  const [stored, now] = [sum(first, ({ base }) => base), sum(again, ({ base }) => base)];
  // A rate is measured from 0. A score has no natural 0, so it is measured from where the head fell to.
  const floor = test.kind === 'score' ? sum(first, ({ head }) => head) : 0;
  return now - floor < (stored - floor) / 3;
}

/** A case that never passed on either side is unlikely to show a drop in a rate. */
function isWorthRunning({ sampleOf }: MeasureTest, member: SuiteCase): boolean {
  return mayRunAgain(member) && (!sampleOf || [member.head, member.base].some((side) => sampleOf(side)?.pass));
}

/** All the rounds' attempts, for each case that has the measure on both sides. */
function pooledRounds(test: MeasureTest, cases: SuiteCase[], rounds: BatchAttempts[]): Retest['fresh'] {
  return new Map(
    cases.flatMap((member) => {
      const attempts = rounds.map((attemptsAt) => attemptsAt(member));
      const pooled = pooledPair(member, attempts);
      return valuesOf([pooled], test.levelOf).length > 0 ? [[cellCaseIdOf(member), pooled]] : [];
    }),
  );
}

function covers(attemptsAt: BatchAttempts, { cases, repeat }: Batch): boolean {
  return cases.map(attemptsAt).every(({ head, base }) => Math.min(head.length, base.length) >= repeat);
}

interface RetestOptions {
  /** The rounds of earlier retests, to which this one's are added. A score and a rate often fall in the same cases. */
  bought?: BatchAttempts[];
  isBorderline?: boolean;
}

export function* retestGroup(
  suite: Suite,
  { test, group }: ScanTest,
  ledger: Ledger,
  { bought = [], isBorderline = false }: RetestOptions,
): Planning<RetestedGroup> {
  const cases = group.cases.filter((member) => isWorthRunning(test, member));
  const firstRepeat = Math.round(sum(cases, ({ head }) => counted(head)) / cases.length);
  const repeatFor = (enough: number) => Math.min(MOST_REPEATS, Math.max(enough, firstRepeat));
  const batch = { sides: whereSidesRun(suite), cases, repeat: repeatFor(Math.ceil(FEWEST_ATTEMPTS / cases.length)) };
  const available = ledger.left - (isBorderline ? 0 : Math.min(RESERVE, ledger.budget / 2));
  // An earlier round will do if it has nearly enough, since the budget seldom pays for both.
  const nearly = { ...batch, repeat: repeatFor(Math.round(FEWEST_ATTEMPTS / cases.length)) };
  const reusable = bought.filter((round) => covers(round, nearly));
  const affordable = Math.max(0, Math.floor(available / ledger.priceOf(batch)));
  const mostRounds = Math.min(MOST_ROUNDS, reusable.length + affordable);
  if (mostRounds < 1) ledger.noteShortfall();

  const result: RetestedGroup = {
    testId: testId({ test, group }),
    isBorderline,
    state: 'open',
    baseFails: false,
    fresh: new Map(),
    p: 1,
    limit: 0,
  };
  const rounds: BatchAttempts[] = [];
  while (rounds.length < mostRounds) {
    const round =
      reusable[rounds.length] ?? (yield* buyWithRetries(ledger, say`retesting ${subjectOf(test, group)}`, batch));
    if (!round) break;
    if (!bought.includes(round)) bought.push(round);
    rounds.push(round);
    const isLast = rounds.length === mostRounds;
    result.fresh = pooledRounds(test, cases, rounds);
    const again = freshCases(cases, result.fresh);
    result.p = test.pOf(again);
    result.limit = isBorderline ? LIMITS.borderline : isLast ? LIMITS.last : LIMITS.early;
    // The cases that were left out count as unchanged, as they did in the scan.
    const fall = totalFall(test, again) / (again.length + group.cases.length - cases.length);
    if (isAtMost(result.p, result.limit) && fall >= test.toleranceOf(cases) - SLACK)
      return { ...result, state: 'confirmed' };

    const hasFaded = isBorderline
      ? result.p > HOPELESS_P
      : totalFall(test, again) <= (rounds.length === 1 ? 0 : totalFall(test, cases) / 4) + SLACK;
    if (!hasFaded && !isLast) continue;
    // A case that never came back shows no drop, and so cannot clear one.
    if (casesThatFell(test, cases).some((member) => !result.fresh.has(cellCaseIdOf(member)))) break;
    const baseFails = !isBorderline && baseFailsNow(test, cases, result.fresh);
    return { ...result, baseFails, state: baseFails ? 'open' : 'cleared' };
  }
  return result;
}
