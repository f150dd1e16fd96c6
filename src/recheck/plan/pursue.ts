// Runs single cases again, a few attempts at a time, until each is shown to have moved or to be noise.

import { SLACK } from '../../model/gate.js';
import { countOf, say } from '../../model/message.js';
import type { PursuedCase, Side } from '../../model/recheck.js';
import type { CaseTally } from '../../model/run.js';
import { pooledTally } from '../../model/tally.js';
import { fallOf } from '../../scan/measure-test.js';
import { placeOfMember, type SuiteCase } from '../../scan/suites.js';
import { evidenceNeeded, evidenceOfBreak } from '../../stats/break-evidence.js';
import { total } from '../../stats/summary.js';
import { baseFailsNow } from './base-guard.js';
import type { Budget, Ending, Fresh, Planning } from './rounds.js';
import { didPass, type Suspect } from './suspects.js';

/** Attempts a side in each round. */
const ROUNDS = [2, 2, 4, 4] as const;
/** What one suspect may cost, both sides together. */
export const MOST_ATTEMPTS_A_CASE = 2 * total(ROUNDS);
const NOISE = 0.6;

export const BROKEN_BASE: Ending = {
  status: 'failed',
  why: say`The copy of the base commit passed nothing, not even cases that always pass. It has no untracked files, such as \`.env\` or a built index: bring them in \`recheck-setup\`.`,
};

/** One suspect's fresh attempts, of which both sides always have as many. */
class Pursuit {
  private readonly attempts: Record<Side, CaseTally[]> = { head: [], base: [] };
  readonly place: string;
  state: PursuedCase['state'] = 'open';
  /** False once a round has brought nothing of it from one side, since asking again would bring no more. */
  comesBack = true;

  constructor(
    readonly suspect: Suspect,
    private readonly rose: boolean,
  ) {
    this.place = placeOfMember(suspect.member);
  }

  add(fresh: Fresh): void {
    const [head = [], base = []] = [fresh.head.get(this.place), fresh.base.get(this.place)];
    const counting = (attempts: CaseTally[]) =>
      attempts.filter((attempt) => didPass(this.suspect, attempt) !== undefined);
    const both = Math.min(counting(head).length, counting(base).length);
    this.attempts.head = this.attempts.head.concat(counting(head).slice(0, both));
    this.attempts.base = this.attempts.base.concat(counting(base).slice(0, both));
    this.comesBack = head.length > 0 && base.length > 0;
  }

  private passesOn(side: Side) {
    const attempts = this.attempts[side];
    return { pass: attempts.filter((attempt) => didPass(this.suspect, attempt)).length, counted: attempts.length };
  }

  private get pooled() {
    const on = (side: Side) => pooledTally(this.suspect.member[side].case, this.attempts[side]);
    return { head: on('head'), base: on('base') };
  }

  get evidence(): number {
    const [head, base] = [this.passesOn('head'), this.passesOn('base')];
    return this.rose
      ? evidenceOfBreak(head.pass, base.pass, head.counted)
      : evidenceOfBreak(base.pass, head.pass, head.counted);
  }

  decide(needed: number, isFirstRound: boolean): void {
    const { test, member } = this.suspect;
    if (this.evidence >= needed) {
      const isLarge = Math.abs(fallOf(test, this.pooled)) >= test.toleranceOf([member]) - SLACK;
      this.state = !isLarge ? 'noise' : this.rose ? 'fixed' : 'broke';
      return;
    }
    // Two fails on both sides may be a hard case's bad luck, so that gets a second round.
    const passedNothing = this.passesOn('head').pass + this.passesOn('base').pass === 0;
    this.state = this.evidence < NOISE && !(passedNothing && isFirstRound) ? 'noise' : 'open';
  }

  result(needed: number): PursuedCase {
    const { place, rose, state, evidence } = this;
    const { test, member } = this.suspect;
    const fresh = new Map(this.attempts.head.length > 0 ? [[place, this.pooled]] : []);
    return {
      place,
      kind: test.kind,
      measure: test.name,
      rose,
      state,
      evidence,
      fresh,
      head: this.passesOn('head'),
      base: this.passesOn('base'),
      p: Math.min(1, 1 / evidence),
      limit: 1 / needed,
      baseFails: state === 'noise' && baseFailsNow(test, [member], fresh),
    };
  }
}

function basePassed({ base }: Fresh, members: SuiteCase[]): boolean {
  return members.some((member) => base.get(placeOfMember(member))?.some(({ pass }) => pass > 0));
}

interface Goal {
  /** Cases to run beside the first round's, to show that the base's copy works. */
  steady?: SuiteCase[];
  /** Set where the suspects rose, and it is enough to show that this many were fixed. */
  fixes?: number;
}

export function* pursue(suspects: Suspect[], budget: Budget, { steady = [], fixes }: Goal): Planning<PursuedCase[]> {
  const membersOf = (some: Pursuit[]) => some.map(({ suspect }) => suspect.member);
  const all = suspects.map((suspect) => new Pursuit(suspect, fixes !== undefined));
  const started = all.slice(0, budget.affords(membersOf(all), 2 * ROUNDS[0], budget.left / 2));
  const needed = () => evidenceNeeded(started.map(({ evidence }) => evidence));
  const hasEnough = () => started.filter(({ state }) => state === 'fixed').length >= (fixes ?? Infinity);
  let wasCutShort = started.length < all.length;

  for (const [round, repeat] of ROUNDS.entries()) {
    const open = started
      .filter(({ state, comesBack }) => state === 'open' && comesBack)
      .sort((a, b) => b.evidence - a.evidence);
    const asked = [...membersOf(open), ...(round === 0 ? steady : [])];
    const members = asked.slice(0, budget.affords(asked, 2 * repeat));
    const running = open.slice(0, members.length);
    wasCutShort ||= running.length < open.length;
    if (running.length === 0 || hasEnough()) break;

    const purpose = say`${countOf(running.length, 'case')} that ${fixes === undefined ? say`fell` : say`rose`}`;
    const fresh = yield* budget.buy(purpose, members, repeat);
    if (!fresh) break;
    if (members.length > running.length && !basePassed(fresh, members)) {
      budget.end(BROKEN_BASE);
      break;
    }
    for (const pursuit of running) pursuit.add(fresh);
    const bar = needed();
    for (const pursuit of open) pursuit.decide(bar, round === 0);
  }
  if (wasCutShort && !hasEnough()) budget.fellShort();
  const bar = needed();
  return (fixes === undefined ? all : started).map((pursuit) => pursuit.result(bar));
}
