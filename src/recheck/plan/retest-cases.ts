// Runs single cases again, a few attempts at a time, until each is shown to have moved or to be noise.

import type { Pair } from '../../compare/estimate.js';
import { countOf, say } from '../../model/message.js';
import type { RetestedCase } from '../../model/recheck.js';
import { type CaseTally, SLACK } from '../../model/run.js';
import type { Passes } from '../../model/tally.js';
import { fallOf } from '../../scan/measures.js';
import { caseTestId } from '../../scan/scan.js';
import { cellCaseIdOf, type Suite, type SuiteCase } from '../../scan/suites.js';
import type { MovedCase } from '../../scan/trades.js';
import { total } from '../../stats/summary.js';
import { evidenceNeeded, evidenceOfBreak, ODDS } from './break-evidence.js';
import { baseFailsNow } from './retest-group.js';
import { buyWithRetries } from './retries.js';
import { type Ending, type Ledger, type Planning, pooledPair, whereSidesRun } from './rounds.js';
import { didPass } from './suspects.js';

interface Method {
  /** Attempts a side in each round. */
  rounds: [number, ...number[]];
  /** Under this likelihood ratio, a case is dismissed as noise. */
  noise: number;
  /** The likelihood ratio from which a case has moved, given those of all suspects. */
  needed(evidence: number[]): number;
}

const USUAL: Method = { rounds: [2, 2, 4, 4], noise: 0.6, needed: evidenceNeeded };
/** Long enough to tell a case that passes 3 times in 5 from one that always does. */
const PROTECTED: Method = { rounds: [8, 8, 16], noise: 0.05, needed: ({ length }) => ODDS * length };

/** What one case may cost, both sides together. */
export const MOST_ATTEMPTS_A_CASE = 2 * total(USUAL.rounds);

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
    private readonly method: Method,
  ) {}

  add({ head, base }: Pair<CaseTally[]>): void {
    const counts = (attempt: CaseTally) => didPass(this.moved, attempt) !== undefined;
    const [ofHead, ofBase] = [head.filter(counts), base.filter(counts)];
    this.rounds.push({ head: ofHead.slice(0, ofBase.length), base: ofBase.slice(0, ofHead.length) });
    this.comesBack = head.length > 0 && base.length > 0;
  }

  private get passes(): Pair<Passes> {
    const passesOn = (side: 'head' | 'base') => {
      const attempts = this.rounds.flatMap((round) => round[side]);
      return { pass: attempts.filter((attempt) => didPass(this.moved, attempt)).length, counted: attempts.length };
    };
    return { head: passesOn('head'), base: passesOn('base') };
  }

  private get passedNothing(): boolean {
    const { head, base } = this.passes;
    return head.pass + base.pass === 0;
  }

  /** It passed in the stored base and now passes on neither side, as when both run the same code. A score may have been lucky. */
  private get failsOnBoth(): boolean {
    const { test, member } = this.moved;
    const passedBefore = !this.rose && (test.sampleOf?.(member.base)?.pass ?? 0) > 0;
    return passedBefore && this.passedNothing && this.passes.head.counted > 0;
  }

  get evidence(): number {
    const { head, base } = this.passes;
    const [higher, lower] = this.rose ? [head, base] : [base, head];
    return evidenceOfBreak(higher.pass, lower.pass, head.counted);
  }

  decide(needed: number, isFirstRound: boolean): void {
    const { test, member } = this.moved;
    if (this.evidence >= needed) {
      const isLarge = Math.abs(fallOf(test, pooledPair(member, this.rounds))) >= test.toleranceOf([member]) - SLACK;
      this.state = !isLarge ? 'noise' : this.rose ? 'fixed' : 'broke';
      return;
    }
    // Two fails on both sides may be a hard case's bad luck, so that gets a second round.
    const goesOn = this.failsOnBoth || (this.passedNothing && isFirstRound && this.method === USUAL);
    this.state = this.evidence < this.method.noise && !goesOn ? 'noise' : 'open';
  }

  result(needed: number): RetestedCase {
    const { rose, state, evidence, passes, failsOnBoth } = this;
    const { test, member } = this.moved;
    const place = cellCaseIdOf(member);
    const fresh = new Map(passes.head.counted > 0 ? [[place, pooledPair(member, this.rounds)]] : []);
    return {
      testId: caseTestId(test, member),
      cellCase: place,
      rose,
      state,
      evidence,
      fresh,
      ...passes,
      p: Math.min(1, 1 / evidence),
      limit: 1 / needed,
      failsOnBoth,
      baseFails: (state === 'noise' || failsOnBoth) && baseFailsNow(test, [member], fresh),
    };
  }
}

interface RetestOptions {
  /** Cases to add to the first round, to show that the base's copy works. */
  steady?: SuiteCase[];
  /** Set where the cases rose. The retest stops once this many are shown to be fixed. */
  fixes?: number;
  areProtected?: boolean;
}

/** A case whose pass rate broke needs no test of the checks that failed with it. */
function withoutExplained(tests: CaseTest[]): CaseTest[] {
  const caseOf = ({ moved }: CaseTest) => cellCaseIdOf(moved.member);
  const broken = new Set(
    tests.filter(({ moved, state }) => moved.test.kind === 'rate' && state === 'broke').map(caseOf),
  );
  return tests.filter((each) => each.moved.test.kind === 'rate' || !broken.has(caseOf(each)));
}

export function* retestCases(
  suite: Suite,
  moved: MovedCase[],
  ledger: Ledger,
  { steady = [], fixes, areProtected }: RetestOptions,
): Planning<RetestedCase[]> {
  const [sides, rose] = [whereSidesRun(suite), fixes !== undefined];
  const casesOf = (some: CaseTest[]) => some.map((each) => each.moved.member);
  const method = areProtected ? PROTECTED : USUAL;
  const all = moved.map((each) => new CaseTest(each, rose, method));
  // Half of the budget is kept for the later rounds.
  const firstRound = { sides, cases: casesOf(all), repeat: method.rounds[0] };
  const started = areProtected ? all : all.slice(0, ledger.affordableCount(firstRound, ledger.left / 2));
  const needed = () => method.needed(started.map(({ evidence }) => evidence));
  const hasEnoughFixes = () => started.filter(({ state }) => state === 'fixed').length >= (fixes ?? Infinity);
  let wasCutShort = started.length < all.length;

  for (const [round, repeat] of method.rounds.entries()) {
    const open = withoutExplained(started)
      .filter(({ state, comesBack }) => state === 'open' && comesBack)
      .sort((a, b) => b.evidence - a.evidence);
    if (open.length === 0) break;
    const wanted = [...casesOf(open), ...(round === 0 ? steady : [])];
    if (areProtected) ledger.extendFor({ sides, cases: wanted, repeat });
    const cases = wanted.slice(0, ledger.affordableCount({ sides, cases: wanted, repeat }));
    const running = open.slice(0, cases.length);
    wasCutShort ||= running.length < open.length;
    if (running.length === 0 || hasEnoughFixes()) break;

    const count = new Set(casesOf(running).map(cellCaseIdOf)).size;
    const purpose = say`${countOf(count, areProtected ? 'protected case' : 'case')} that ${rose ? say`rose` : say`fell`}`;
    const attemptsAt = yield* buyWithRetries(ledger, purpose, { sides, cases, repeat });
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
  return withoutExplained(rose ? started : all).map((each) => each.result(bar));
}
