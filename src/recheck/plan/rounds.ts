// The planner asks for attempts by yielding a round. The ledger counts what they cost.

import type { Pair } from '../../compare/estimate.js';
import type { MeasuredCell } from '../../compare/measured-cell.js';
import type { Policy } from '../../config/policy.js';
import { cellCaseId, cellsOf, controlFinder, identityOf, talliesOf } from '../../model/cells.js';
import { entryOf, groupBy, groupsOf } from '../../model/collections.js';
import type { Driver } from '../../model/driver.js';
import { type Message, say, trusted } from '../../model/message.js';
import type { Checkout, Recheck, RecheckStatus } from '../../model/recheck.js';
import { type Case, type CaseTally, type Evidence, type NamedRun, type Run, SLACK } from '../../model/run.js';
import { pooledTally, ran } from '../../model/tally.js';
import type { Suite, SuiteCase } from '../../scan/suites.js';
import { median, sum, total } from '../../stats/summary.js';

export const CHECKOUTS: Checkout[] = ['head', 'base'];

export interface CaseRequest {
  checkout: Checkout;
  /** As this commit's first run names it. */
  case: Case;
  /** The identities of the cells whose attempts are wanted. Each is one arm on one harness. */
  arms: string[];
  repeat: number;
}

export interface Round {
  /** For the log. */
  purpose: Message;
  requests: CaseRequest[];
  /** The command is to run all its cases, with no filter. */
  isWhole?: boolean;
}

/** What came back from a round: single attempts in order, by checkout and by `cellCaseId`. */
export type RoundAttempts = Record<Checkout, Map<string, CaseTally[]>>;

export function addRound(into: RoundAttempts, round: RoundAttempts): void {
  for (const checkout of CHECKOUTS)
    for (const [key, more] of round[checkout]) entryOf(into[checkout], key, (): CaseTally[] => []).push(...more);
}

export type Planning<Result> = Generator<Round, Result, RoundAttempts>;

/** What a strategy works from: the first run, with its errors retried. */
export interface FirstRun {
  /** With what earlier strategies have settled. */
  evidence: Evidence;
  cells: MeasuredCell[];
  history: NamedRun[];
  policy: Policy;
}

/** Picks the comparisons that the first run left undecided, buys attempts at them, and gives their new estimates. */
export type Strategy = (first: FirstRun, ledger: Ledger) => Planning<Partial<Recheck>>;

/** Where each side of a cell's comparison runs. `base` is absent where only the cell itself is run. */
export type Sides = (cell: MeasuredCell) => Partial<Pair<{ checkout: Checkout; arm: string }>>;

export const THIS_COMMIT_ONLY: Sides = ({ identity }) => ({ head: { checkout: 'head', arm: identity } });

/** The other side is the same arm in the copy of the base, or the control arm in this checkout. */
export function whereSidesRun({ against }: Pick<Suite, 'against'>): Sides {
  return (cell) => {
    const own = THIS_COMMIT_ONLY(cell);
    if (against === 'base') return { ...own, base: { checkout: 'base', arm: cell.identity } };
    const control = cell.versus[against]?.other;
    return control ? { ...own, base: { checkout: 'head', arm: identityOf(control) } } : own;
  };
}

export type CellCase = Pick<SuiteCase, 'cell' | 'head'>;

/** `repeat` attempts at each of these cases, on each side. */
export interface Batch {
  sides: Sides;
  cases: CellCase[];
  repeat: number;
  isWhole?: boolean;
}

/** A case's single attempts on each side of its comparison. */
export type BatchAttempts = (member: CellCase) => Pair<CaseTally[]>;

function requestsFor({ sides, cases, repeat }: Batch): CaseRequest[] {
  const wanted = cases.flatMap(({ cell, head }) =>
    Object.values(sides(cell)).map((side) => ({ ...side, own: head.case })),
  );
  return groupsOf(wanted, ({ checkout, own }) => `${checkout} ${own.id}`).map((same) => {
    const [{ checkout, own }] = same;
    return { checkout, case: own, arms: [...new Set(same.map(({ arm }) => arm))], repeat };
  });
}

/** Why a recheck did not finish. */
export interface Ending {
  status: Exclude<RecheckStatus, 'done'>;
  why: Message;
}

function controlsIn({ evals }: Run): Map<string, string> {
  const controls = new Map<string, string>();
  for (const evaluation of evals.values()) {
    const controlOf = controlFinder(evaluation);
    const identities = new Map([...evaluation.cells].map(([identity, cell]) => [cell, identity]));
    for (const [cell, identity] of identities) {
      const control = controlOf(cell);
      const other = control && identities.get(control);
      if (other) for (const tally of cell.cases.values()) controls.set(cellCaseId(identity, tally.case), other);
    }
  }
  return controls;
}

interface LedgerOptions {
  /** The most to spend, in US dollars. The first run must record a cost. */
  dollars?: number;
  /** The user set no budget. */
  isDefault?: boolean;
  canRunBase?: boolean;
  /** How finely the command can choose what to run. By default, by case and not by arm. */
  driver?: Pick<Driver, 'choosesArms' | 'groupOf'>;
}

/** The budget, what has been spent of it, and why the recheck did not finish, if it did not. */
export class Ledger {
  attempts = 0;
  /** In US dollars, as far as the results say. */
  cost = 0;
  ending?: Ending;
  /** No more rounds can be run. */
  isClosed = false;
  /** If false, no round may name the base's checkout. */
  readonly canRunBase: boolean;
  /** Attempts that no round may spend yet. */
  setAside = 0;
  /** The attempts a case and in all that it takes to repeat the first run. */
  readonly wholeRun: { repeat: number; price: number };
  /** All that the rounds have brought. */
  readonly bought: RoundAttempts = { head: new Map(), base: new Map() };
  /** How many of `attempts` recorded a cost. */
  private costed = 0;
  private readonly firstCosts: { total: number; count: number };
  private readonly talliesByGroup: Map<string, CaseTally[]>;
  /** The identity of each variant's control, by `cellCaseId`. */
  private readonly controls: Map<string, string>;

  constructor(
    /** Infinite where only dollars limit the recheck. */
    private mostAttempts: number,
    firstRun: Run,
    private readonly options: LedgerOptions = {},
  ) {
    const tallies = talliesOf(cellsOf(firstRun));
    const costs = tallies.flatMap(({ cost }) => cost);
    this.canRunBase = options.canRunBase ?? true;
    this.firstCosts = { total: total(costs), count: costs.length };
    this.talliesByGroup = groupBy(tallies, (tally) => this.groupOf(tally.case));
    this.controls = controlsIn(firstRun);
    const repeat = Math.round(median(tallies.map(ran).filter((attempts) => attempts > 0)));
    this.wholeRun = { repeat, price: repeat * tallies.length };
  }

  /** Of an attempt so far, the first run's included, in US dollars. Undefined where the results record no cost. */
  get meanCost(): number | undefined {
    return (this.firstCosts.total + this.cost) / (this.firstCosts.count + this.costed) || undefined;
  }

  /** How many attempts the dollars pay for in all. One that recorded no cost is charged the mean. */
  private get attemptsForDollars(): number {
    const { meanCost, options } = this;
    if (options.dollars === undefined || meanCost === undefined) return Number.POSITIVE_INFINITY;
    return this.costed + Math.floor((options.dollars - this.cost) / meanCost + SLACK);
  }

  /** In attempts, by whichever limit is the tighter. */
  get budget(): number {
    return Math.min(this.mostAttempts, this.attemptsForDollars);
  }

  get left(): number {
    return Math.max(0, this.budget - this.attempts - this.setAside);
  }

  get isLimitedByDollars(): boolean {
    return this.attemptsForDollars < this.mostAttempts;
  }

  /** The tighter limit, as a message names it. */
  get limit(): Message {
    const { dollars = 0 } = this.options;
    if (!this.isLimitedByDollars) return say`${this.mostAttempts} attempts`;
    return trusted(`$${String(dollars).replace(/\.\d$/, '$&0')}`);
  }

  get outOfBudget(): Ending {
    return { status: 'budget', why: say`Its budget of ${this.limit} gave out. Raise \`recheck-budget\`.` };
  }

  /** Whoever runs a round records all that came back, wanted or not. `cost` is the total of `costed` attempts. */
  record(attempts: number, cost = 0, costed = cost > 0 ? attempts : 0): void {
    this.attempts += attempts;
    this.cost += cost;
    this.costed += costed;
  }

  /** Lets a batch be bought outside the default budget. One that the user set holds for everything. */
  extendFor(batch: Batch): void {
    if (this.options.isDefault) this.mostAttempts += this.priceOf(batch);
  }

  /** In attempts. */
  priceOf(batch: Batch): number {
    return this.priceOfRequests(requestsFor(batch));
  }

  /** Most tools run a case in all its cells, and some with other cases too. */
  priceOfRequests(requests: CaseRequest[]): number {
    const calls = groupsOf(requests, (request) => `${request.checkout} ${this.groupOf(request.case)}`);
    return sum(calls, ([request]) => {
      const inGroup = this.talliesByGroup.get(this.groupOf(request.case))?.length ?? 1;
      return request.repeat * (this.options.driver?.choosesArms ? this.armsToAsk(request).length : inGroup);
    });
  }

  /** A variant is never asked for without its control, which reeval would add anyway. */
  armsToAsk({ case: own, arms }: Pick<CaseRequest, 'case' | 'arms'>): string[] {
    return [...new Set(arms.flatMap((arm) => [this.controls.get(cellCaseId(arm, own)) ?? arm, arm]))];
  }

  private groupOf(ofCase: Case): string {
    return (ofCase.selector && this.options.driver?.groupOf?.(ofCase)) ?? ofCase.id;
  }

  /** How many of a batch's cases, from the first, cost no more than `most` attempts. */
  affordableCount(batch: Batch, most = this.left): number {
    const priced = new Set<string>();
    let price = 0;
    for (const [index, member] of batch.cases.entries()) {
      if (!priced.has(this.groupOf(member.head.case))) price += this.priceOf({ ...batch, cases: [member] });
      if (price > most) return index;
      priced.add(this.groupOf(member.head.case));
    }
    return batch.cases.length;
  }

  /** Notes that the budget could not pay for something. Cheaper rounds may still be bought. */
  noteShortfall(): void {
    this.ending ??= this.outOfBudget;
  }

  close(ending: Ending): void {
    this.ending = ending;
    this.isClosed = true;
  }

  /** Undefined if the round was not finished. */
  *buy(purpose: Message, batch: Batch): Planning<BatchAttempts | undefined> {
    if (this.isClosed) return undefined;
    const attempts = yield { purpose, requests: requestsFor(batch), isWhole: batch.isWhole };
    addRound(this.bought, attempts);
    if (this.isClosed) return undefined;
    return ({ cell, head }) => {
      const on = (side: keyof Pair<unknown>) => {
        const source = batch.sides(cell)[side];
        return (source && attempts[source.checkout].get(cellCaseId(source.arm, head.case))) ?? [];
      };
      return { head: on('head'), base: on('base') };
    };
  }
}

/** A case's attempts from several rounds, as one tally a side. */
export function pooledPair(member: SuiteCase, rounds: Pair<CaseTally[]>[]): Pair<CaseTally> {
  const [head, base] = [rounds.flatMap((round) => round.head), rounds.flatMap((round) => round.base)];
  return { head: pooledTally(member.head.case, head), base: pooledTally(member.base.case, base) };
}
