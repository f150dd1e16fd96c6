// The planner's one dealing with the world: it yields a round, and is given what came of it.

import { talliesByPlace } from '../../model/cells.js';
import { groupBy } from '../../model/collections.js';
import { type Message, say } from '../../model/message.js';
import type { RecheckStatus, Side } from '../../model/recheck.js';
import type { CaseTally, Run } from '../../model/run.js';
import { placeOfMember, type SuiteCase } from '../../scan/suites.js';
import { total } from '../../stats/summary.js';

export interface Round {
  /** What it is for, for the log. */
  purpose: Message;
  /** The ids of the cases to run, by the place in which each is wanted. */
  wanted: Map<string, string>;
  repeat: number;
  sides: Side[];
}

export interface Ending {
  status: Exclude<RecheckStatus, 'done'>;
  why: Message;
}

/** Single attempts, in order, by place. */
export type Fresh = Record<Side, Map<string, CaseTally[]>>;

export interface RoundResult {
  fresh: Fresh;
  /** All that came back, wanted or not. */
  attempts: number;
  /** Set if the round could not be finished. */
  ending?: Ending;
}

export type Planning<Result> = Generator<Round, Result, RoundResult>;

type Member = Pick<SuiteCase, 'cell' | 'head'>;

export function outOfBudget(budget: number): Ending {
  return { status: 'budget', why: say`Its budget of ${budget} attempts gave out. Raise \`recheck-budget\`.` };
}

/** Buys rounds within the budget, and remembers why the recheck fell short, if it did. */
export class Budget {
  spent = 0;
  ending?: Ending;
  /** No more rounds can be had. */
  isOver = false;
  /** A tool that is asked for a case runs it in each of its cells. */
  private readonly cellsByCase: Map<string, CaseTally[]>;

  constructor(
    readonly total: number,
    head: Run,
  ) {
    this.cellsByCase = groupBy(talliesByPlace(head).values(), (tally) => tally.case.id);
  }

  get left(): number {
    return Math.max(0, this.total - this.spent);
  }

  /** What each member adds to the cost of one attempt on one side. */
  private costs(members: Member[]): number[] {
    const seen = new Set<string>();
    return members.map(
      ({
        head: {
          case: { id },
        },
      }) => {
        const cost = seen.has(id) ? 0 : (this.cellsByCase.get(id)?.length ?? 1);
        seen.add(id);
        return cost;
      },
    );
  }

  /** Of `times` attempts at each, both sides together. */
  costOf(members: Member[], times: number): number {
    return times * total(this.costs(members));
  }

  /** How many of these, from the first, can have `times` attempts for no more than `most`. */
  affords(members: Member[], times: number, most = this.left): number {
    let cost = 0;
    const tooMany = this.costs(members).findIndex((each) => {
      cost += times * each;
      return cost > most;
    });
    return tooMany < 0 ? members.length : tooMany;
  }

  /** Something had to be left out. What is cheaper may still be bought. */
  fellShort(): void {
    this.ending ??= outOfBudget(this.total);
  }

  end(ending: Ending): void {
    this.ending = ending;
    this.isOver = true;
  }

  /** Undefined if the round was not finished. */
  *buy(
    purpose: Message,
    members: Member[],
    repeat: number,
    sides: Side[] = ['head', 'base'],
  ): Planning<Fresh | undefined> {
    if (this.isOver) return undefined;
    const wanted = new Map(members.map((member) => [placeOfMember(member), member.head.case.id]));
    const { fresh, attempts, ending } = yield { purpose, wanted, repeat, sides };
    this.spent += attempts;
    if (ending) this.end(ending);
    return ending ? undefined : fresh;
  }
}
