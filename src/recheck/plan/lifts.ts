// The strategy for `minLift`: double an undecided lift's attempts until it is proven, short or out of reach.

import { prepare } from '../../baseline/prepare.js';
import { HOPE_ALPHA } from '../../compare/attempts-needed.js';
import { compare, type Pair, passRate } from '../../compare/estimate.js';
import { stateOf } from '../../compare/lift.js';
import { type MeasuredCell, minLiftOf } from '../../compare/measured-cell.js';
import { afterSeveralLooks } from '../../compare/methods/cautious.js';
import type { RateEstimate } from '../../compare/methods/rate-estimate.js';
import { judge } from '../../judge/judge.js';
import { heldPoolsOf, poolsOf } from '../../judge/lifts/pools.js';
import { cellCaseId } from '../../model/cells.js';
import { entryOf } from '../../model/collections.js';
import type { BlockedCell } from '../../model/finding.js';
import { type Message, say } from '../../model/message.js';
import type { Checkout, FreshPairs, LiftAttempts, LiftRounds, LiftStop, Recheck } from '../../model/recheck.js';
import type { Against, CaseTally } from '../../model/run.js';
import { counted, passesOf, pooledTally, ran } from '../../model/tally.js';
import { FEWEST_CASES, mainAgainst } from '../../report/types/report.js';
import { cellCaseIdOf } from '../../scan/suites.js';
import { lowestOf, median } from '../../stats/summary.js';
import { canSettle, withFresh } from '../results/lifts.js';
import {
  type FirstRun,
  type Ledger,
  type Planning,
  type RoundAttempts,
  THIS_COMMIT_ONLY,
  whereSidesRun,
} from './rounds.js';

/** The first round goes to at least this many attempts a side. */
const FEWEST_AFTER_A_ROUND = 10;
/** Where the budget is under this many times the doubled count, the round goes straight to the budget. */
const LAST_ROUND = 1.4;
/** In a family, a round must shrink the interval to this share of its width, or the cases differ too much. */
const NARROWING = 0.9;
/** Against the base, this share of the cases must come back from both commits. */
const FEWEST_BACK = 0.8;

/** A cell or a pool that is held to a `minLift`. */
interface HeldLift {
  name: Message;
  against: Against;
  bar: number;
  first: RateEstimate;
  cases: (Pair<CaseTally> & { cell: MeasuredCell })[];
}

function heldLifts({ cells, policy }: FirstRun, ledger: Ledger): HeldLift[] {
  const pools = heldPoolsOf(poolsOf(cells), policy);
  const pooled = new Set(pools.flatMap(({ members }) => members));
  const alone = cells.filter((cell) => !pooled.has(cell)).map((cell) => ({ ...cell, members: [cell] }));
  return [...pools, ...alone].flatMap((held) => {
    const against = mainAgainst(held.cell);
    const [bar, first] = [minLiftOf(held)?.value, held.versus[against]?.decisive];
    if (bar === undefined || !first || !canSettle(against, ledger)) return [];
    const cases = held.members
      .flatMap((cell) => (cell.versus[against]?.cases ?? []).map((pair) => ({ ...pair, cell })))
      .filter(({ head, base }) => ran(head) > 0 && ran(base) > 0);
    return [{ name: held.name, against, bar, first, cases }];
  });
}

type Member = HeldLift['cases'][number];
type Side = keyof Pair<unknown>;

/** The checkout that one side of a case runs in, and the `cellCaseId` that its attempts go by. */
function placeOf(lift: HeldLift, { cell, head }: Member, side: Side): { checkout: Checkout; key: string } {
  const { checkout = 'head', arm = cell.identity } = whereSidesRun(lift)(cell)[side] ?? {};
  return { checkout, key: cellCaseId(arm, head.case) };
}

/** The attempts bought so far at each case of each arm. Variants that share a control draw on the same ones. */
class Stock {
  readonly attempts: RoundAttempts = { head: new Map(), base: new Map() };
  private readonly asked = new Map<string, number>();

  constructor(
    private readonly ledger: Ledger,
    private readonly undecided: HeldLift[],
  ) {}

  /** Most commands run an arm on every harness at once. Its lifts there then get those attempts too, at no more cost. */
  private withOtherHarnesses(lift: HeldLift): HeldLift {
    const armAt = ({ cell, head }: Member) => `${cell.cell.arm}\0${head.case.id}`;
    const own = new Set(lift.cases.map(armAt));
    const cases = this.undecided
      .flatMap((other) => (other.against === lift.against ? other.cases : []))
      .filter((member) => own.has(armAt(member)));
    const priceOf = (some: Member[]) => this.ledger.priceOf({ sides: whereSidesRun(lift), cases: some, repeat: 1 });
    return priceOf(cases) > priceOf(lift.cases) ? lift : { ...lift, cases };
  }

  private askedOf(lift: HeldLift, side: Side): number {
    const places = lift.cases.map((member) => placeOf(lift, member, side));
    return lowestOf(places.map(({ checkout, key }) => this.asked.get(checkout + key) ?? 0));
  }

  /** How many attempts at each case, on both sides, are already paid for. */
  paidFor(lift: HeldLift): number {
    return Math.min(this.askedOf(lift, 'head'), this.askedOf(lift, 'base'));
  }

  private *buy(wanted: HeldLift, sides: Side[], repeat: number): Planning<void> {
    if (repeat <= 0) return;
    const lift = this.withOtherHarnesses(wanted);
    const batch = { sides: sides.length > 1 ? whereSidesRun(lift) : THIS_COMMIT_ONLY, cases: lift.cases, repeat };
    const attemptsAt = yield* this.ledger.buy(say`the lift of ${lift.name}`, batch);
    if (!attemptsAt) return;
    for (const side of sides) {
      for (const member of lift.cases) {
        const { checkout, key } = placeOf(lift, member, side);
        entryOf(this.attempts[checkout], key, (): CaseTally[] => []).push(...attemptsAt(member)[side].slice(0, repeat));
        this.asked.set(checkout + key, (this.asked.get(checkout + key) ?? 0) + repeat);
      }
    }
  }

  /** Brings both sides of every case to `repeats` fresh attempts, and gives those. */
  *topUp(lift: HeldLift, repeats: number): Planning<FreshPairs> {
    const both = Math.max(0, repeats - this.askedOf(lift, 'base'));
    yield* this.buy(lift, ['head'], repeats - this.askedOf(lift, 'head') - both);
    yield* this.buy(lift, ['head', 'base'], both);
    const tallyOf = (member: Member, side: Side) => {
      const { checkout, key } = placeOf(lift, member, side);
      return pooledTally(member[side].case, this.attempts[checkout].get(key)?.slice(0, repeats) ?? []);
    };
    const pairOf = (member: Member) => ({ head: tallyOf(member, 'head'), base: tallyOf(member, 'base') });
    return new Map(lift.cases.map((member) => [cellCaseIdOf(member), pairOf(member)]));
  }
}

const widthOf = ({ interval }: RateEstimate) => interval.hi - interval.lo;

function bothGained(before: RateEstimate, now: RateEstimate): boolean {
  return counted(now.variant) > counted(before.variant) && counted(now.control) > counted(before.control);
}

/** Could the most attempts that the budget allows prove it, if the lift were at the top of its 80% interval? */
function hasHope(estimate: RateEstimate, bar: number, shareBought: number): boolean {
  const reachAtMost = (estimate.change - estimate.interval.lo) * Math.sqrt(shareBought);
  return estimate.intervalAt(HOPE_ALPHA).hi - reachAtMost >= bar;
}

/** Resolves to why the lift was not proven, if it was not. `looks` gets each estimate, and `fresh` the attempts of the last. */
function* settle(
  lift: HeldLift,
  stock: Stock,
  ledger: Ledger,
  fresh: FreshPairs,
  looks: RateEstimate[],
): Planning<LiftStop | undefined> {
  const { cases, against, bar } = lift;
  const estimateWith = (more: FreshPairs) => {
    const pairs = cases.map((member) => withFresh(member, more.get(cellCaseIdOf(member)), against));
    return compare(pairs, passRate, afterSeveralLooks);
  };
  const pricePerRepeat = ledger.priceOf({ sides: whereSidesRun(lift), cases, repeat: 1 });
  let repeats = Math.round(median(cases.map(({ head }) => ran(head))));
  // Against the base run only attempts made side by side count, so the first run's are not kept.
  const kept = against === 'control' ? repeats : 0;
  let estimate = estimateWith(new Map()) ?? lift.first;

  for (let round = 1; ; round++) {
    const most = kept + stock.paidFor(lift) + Math.floor(ledger.left / pricePerRepeat);
    if (most <= repeats) return 'budget';
    if (!hasHope(estimate, bar, repeats / most)) return 'hope';
    const doubled = Math.max(2 * repeats, Math.ceil(FEWEST_AFTER_A_ROUND / cases.length));
    repeats = LAST_ROUND * doubled > most ? most : doubled;

    const more = yield* stock.topUp(lift, repeats - kept);
    if (ledger.isClosed) return 'ended';
    const [before, now] = [estimate, estimateWith(more)];
    const gainedNothing = !now || ((kept > 0 || round > 1) && !bothGained(before, now));
    if (gainedNothing || (now.paired?.pairs ?? 1) < FEWEST_BACK * (lift.first.paired?.pairs ?? 1)) return 'missing';
    for (const [key, pair] of more) fresh.set(key, pair);
    estimate = now;
    looks.push(now);
    const state = stateOf(now, bar);
    if (state !== 'open') return state === 'short' ? 'short' : undefined;
    if (round > 1 && cases.length >= FEWEST_CASES && widthOf(now) >= NARROWING * widthOf(before)) return 'cases';
  }
}

/** Whether something blocks that more attempts at these lifts could not clear. */
function isSureToFail({ evidence, policy }: FirstRun, undecided: HeldLift[]): boolean {
  const keyOf = ({ subject, identity }: BlockedCell['cell'], arm = identity) => `${subject.eval}\0${arm}`;
  const gettingMore = new Set(
    undecided.flatMap((lift) =>
      lift.cases.flatMap(({ cell }) => Object.values(whereSidesRun(lift)(cell)).map(({ arm }) => keyOf(cell, arm))),
    ),
  );
  return judge(prepare(evidence, policy), policy).findings.some(
    ({ blocks, isTentative, cells = [] }) =>
      blocks && !(isTentative && cells.every(({ cell }) => gettingMore.has(keyOf(cell)))),
  );
}

/** How many of its own margins the lift lies above its bar. */
function promiseOf({ first, bar }: HeldLift): number {
  return (first.change - bar) / widthOf(first);
}

function roundsOf({ name, bar, first }: HeldLift, later: RateEstimate[]): LiftRounds {
  const looks = [first, ...later].map((estimate) => {
    const { control, variant, change, exactInterval, level } = estimate;
    const state = stateOf(estimate, bar);
    return { before: passesOf(control), after: passesOf(variant), change, ...exactInterval, level, state };
  });
  return { name, bar, looks };
}

/** Starts with the lift that is least likely to be proven, and stops at the first that is not. */
export const settleLifts = function* (first: FirstRun, ledger: Ledger): Planning<Partial<Recheck>> {
  const held = heldLifts(first, ledger);
  if (held.length === 0) return {};
  const undecided = held
    .filter((lift) => stateOf(lift.first, lift.bar) === 'open')
    .sort((a, b) => promiseOf(a) - promiseOf(b));
  const [stock, attemptsBefore, costBefore] = [new Stock(ledger, undecided), ledger.attempts, ledger.cost];
  const fresh: LiftAttempts['fresh'] = { control: new Map(), base: new Map() };

  let stop: LiftStop | undefined = undecided.length > 0 && isSureToFail(first, undecided) ? 'blocked' : undefined;
  const rounds: LiftRounds[] = [];
  for (const lift of undecided) {
    const looks: RateEstimate[] = [];
    stop ??= yield* settle(lift, stock, ledger, fresh[lift.against], looks);
    if (looks.length > 0) rounds.push(roundsOf(lift, looks));
  }
  if (stop === 'budget') ledger.noteShortfall();
  const spent = { attempts: ledger.attempts - attemptsBefore, cost: ledger.cost - costBefore };
  return { lifts: { fresh, added: stock.attempts.head, rounds, stop, ...spent } };
};
