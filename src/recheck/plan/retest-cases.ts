// Runs single cases again, a few attempts at a time, until each is shown to have moved or to be noise.

import type { Pair } from '../../compare/estimate.js';
import { countOf, say } from '../../model/message.js';
import type { RetestedCase } from '../../model/recheck.js';
import { type CaseTally, SLACK } from '../../model/run.js';
import type { Passes } from '../../model/tally.js';
import { singleCase } from '../../scan/groups.js';
import { fallOf } from '../../scan/measures.js';
import { testId } from '../../scan/scan.js';
import { cellCaseIdOf, type Suite, type SuiteCase } from '../../scan/suites.js';
import type { MovedCase } from '../../scan/trades.js';
import { total } from '../../stats/summary.js';
import { evidenceNeeded, evidenceOfBreak } from './break-evidence.js';
import { baseFailsNow } from './retest-group.js';
import { type Ending, type Ledger, type Planning, pooledPair, whereSidesRun } from './rounds.js';
import { didPass } from './suspects.js';

/** Attempts a side in each round. */
const ROUNDS = [2, 2, 4, 4] as const;
/** What one case may cost, both sides together. */
export const MOST_ATTEMPTS_A_CASE = 2 * total(ROUNDS);
/** Under this likelihood ratio, a case is dismissed as noise. */
const NOISE = 0.6;

export const BROKEN_BASE: Ending = {
  status: 'failed',
  why: say`The copy of the base commit passed nothing, not even cases that always pass. It has no untracked files, such as \`.env\` or a built index: bring them in \`recheck-setup\`.`,
};

/** The sequential test of one case. Both sides always have the same number of counted attempts. */
class CaseTest {
  private readonly rounds: Pair<CaseTally[]>[] = [];
  state: RetestedCase['state'] = 'open';
  /** False once a side has returned no attempt at it, since asking again would bring none either. */
  comesBack = true;

  constructor(
    readonly moved: MovedCase,
    private readonly rose: boolean,
  ) {}

  add({ head, base }: Pair<CaseTally[]>): void {
    const counts = (attempt: CaseTally) => didPass(this.moved, attempt) !== undefined;
    const [ofHead, ofBase] = [head.filter(counts), base.filter(counts)];
    this.rounds.push({ head: ofHead.slice(0, ofBase.length), base: ofBase.slice(0, ofHead.length) });
    this.comesBack = head.length > 0 && base.length > 0;
  }

  private get passes(): Pair<Passes> {
    const passesIn = (attempts: CaseTally[]) => ({
      pass: attempts.filter((attempt) => didPass(this.moved, attempt)).length,
      counted: attempts.length,
    });
    return {
      head: passesIn(this.rounds.flatMap(({ head }) => head)),
      base: passesIn(this.rounds.flatMap(({ base }) => base)),
    };
  }

  get evidence(): number {
    const { head, base } = this.passes;
    return this.rose
      ? evidenceOfBreak(head.pass, base.pass, head.counted)
      : evidenceOfBreak(base.pass, head.pass, head.counted);
  }

  decide(needed: number, isFirstRound: boolean): void {
    const { test, member } = this.moved;
    if (this.evidence >= needed) {
      const isLarge = Math.abs(fallOf(test, pooledPair(member, this.rounds))) >= test.toleranceOf([member]) - SLACK;
      this.state = !isLarge ? 'noise' : this.rose ? 'fixed' : 'broke';
      return;
    }
    // Two fails on both sides may be a hard case's bad luck, so that gets a second round.
    const passedNothing = this.passes.head.pass + this.passes.base.pass === 0;
    this.state = this.evidence < NOISE && !(passedNothing && isFirstRound) ? 'noise' : 'open';
  }

  result(suite: Suite, needed: number): RetestedCase {
    const { rose, state, evidence, passes } = this;
    const { test, member } = this.moved;
    const place = cellCaseIdOf(member);
    const fresh = new Map(passes.head.counted > 0 ? [[place, pooledPair(member, this.rounds)]] : []);
    return {
      testId: testId({ test, group: singleCase(member, suite) }),
      cellCase: place,
      rose,
      state,
      evidence,
      fresh,
      ...passes,
      p: Math.min(1, 1 / evidence),
      limit: 1 / needed,
      baseFails: state === 'noise' && baseFailsNow(test, [member], fresh),
    };
  }
}

interface RetestOptions {
  /** Cases to add to the first round, to show that the base's copy works. */
  steady?: SuiteCase[];
  /** Set where the cases rose. The retest stops once this many are shown to be fixed. */
  fixes?: number;
}

export function* retestCases(
  suite: Suite,
  moved: MovedCase[],
  ledger: Ledger,
  { steady = [], fixes }: RetestOptions,
): Planning<RetestedCase[]> {
  const [sides, rose] = [whereSidesRun(suite), fixes !== undefined];
  const casesOf = (some: CaseTest[]) => some.map((each) => each.moved.member);
  const all = moved.map((each) => new CaseTest(each, rose));
  // Half of the budget is kept for the later rounds.
  const started = all.slice(
    0,
    ledger.affordableCount({ sides, cases: casesOf(all), repeat: ROUNDS[0] }, ledger.left / 2),
  );
  const needed = () => evidenceNeeded(started.map(({ evidence }) => evidence));
  const hasEnoughFixes = () => started.filter(({ state }) => state === 'fixed').length >= (fixes ?? Infinity);
  let wasCutShort = started.length < all.length;

  for (const [round, repeat] of ROUNDS.entries()) {
    const open = started
      .filter(({ state, comesBack }) => state === 'open' && comesBack)
      .sort((a, b) => b.evidence - a.evidence);
    const wanted = [...casesOf(open), ...(round === 0 ? steady : [])];
    const cases = wanted.slice(0, ledger.affordableCount({ sides, cases: wanted, repeat }));
    const running = open.slice(0, cases.length);
    wasCutShort ||= running.length < open.length;
    if (running.length === 0 || hasEnoughFixes()) break;

    const purpose = say`${countOf(running.length, 'case')} that ${rose ? say`rose` : say`fell`}`;
    const attemptsAt = yield* ledger.buy(purpose, { sides, cases, repeat });
    if (!attemptsAt) break;
    const ranSteadyCases = cases.length > running.length;
    if (ranSteadyCases && !cases.some((member) => attemptsAt(member).base.some(({ pass }) => pass > 0))) {
      ledger.close(BROKEN_BASE);
      break;
    }
    for (const each of running) each.add(attemptsAt(each.moved.member));
    const bar = needed();
    for (const each of open) each.decide(bar, round === 0);
  }
  if (wasCutShort && !hasEnoughFixes()) ledger.noteShortfall();
  const bar = needed();
  return (rose ? started : all).map((each) => each.result(suite, bar));
}
