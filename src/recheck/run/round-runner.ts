// Gets the attempts that a round asks for, in as many calls as that takes.

import { aligned } from '../../baseline/match/align.js';
import { cellCaseId, talliesByCellCase, withTallies } from '../../model/cells.js';
import { groupBy } from '../../model/collections.js';
import { type Message, say, verbatim } from '../../model/message.js';
import type { Checkout } from '../../model/recheck.js';
import type { Case, CaseTally, Run } from '../../model/run.js';
import { ran } from '../../model/tally.js';
import { sum, total } from '../../stats/summary.js';
import { MOST_ATTEMPTS_A_CASE } from '../plan/retest-cases.js';
import type { CaseRequest, Ledger, Round, RoundAttempts } from '../plan/rounds.js';
import type { Call, Caller } from './caller.js';
import { type Command, canSelect } from './command.js';
import { splitBetweenCalls } from './selection.js';
import { failure, Stop } from './shell.js';

const CHECKOUTS: Checkout[] = ['head', 'base'];

/** How the last call differed from what was asked of it. The next one is expected to do the same. */
interface Deviation {
  /** It ran this many cases, which was more than were asked for. */
  cases?: number;
  /** It made this many attempts at each, which was not the number asked for. */
  repeat?: number;
}

export class RoundRunner {
  private deviation: Deviation = {};
  private headGoesFirst = true;
  /** Each checkout's cases, as it names them, under the id that the head gives them. */
  private readonly cases: Record<Checkout, Map<string, CaseTally[]>>;

  constructor(
    private readonly caller: Caller,
    private readonly command: Command,
    private readonly firstRuns: Record<Checkout, Run>,
    private readonly ledger: Ledger,
  ) {
    const byId = (run: Run) => groupBy(talliesByCellCase(run).values(), (tally) => tally.case.id);
    this.cases = { head: byId(firstRuns.head), base: byId(aligned(firstRuns.head, firstRuns.base).run) };
  }

  /** Closes the ledger if the round cannot be finished. */
  async run({ requests }: Round): Promise<RoundAttempts> {
    const attempts: RoundAttempts = { head: new Map(), base: new Map() };
    const requestsIn = (checkout: Checkout) => requests.filter((request) => request.checkout === checkout);
    try {
      let pending = CHECKOUTS.filter((checkout) => requestsIn(checkout).length > 0);
      while (pending.length > 0) {
        const unfinished: Checkout[] = [];
        for (const checkout of this.inTurn(pending))
          if (await this.topUp(checkout, requestsIn(checkout), attempts[checkout])) unfinished.push(checkout);
        pending = unfinished;
      }
    } catch (error) {
      if (!(error instanceof Stop)) throw error;
      this.ledger.close(error.ending);
    }
    return attempts;
  }

  /** Why the budget was too small, if that is because the command runs more cases than it is asked for. */
  get overspending(): Message | undefined {
    const { budget, limit, isLimitedByDollars } = this.ledger;
    const enough = MOST_ATTEMPTS_A_CASE * (this.deviation.cases ?? 0);
    if (enough <= budget) return undefined;
    const target = isLimitedByDollars ? say`` : say` to ${verbatim(String(enough))}`;
    return say`Its budget of ${limit} gave out, because the command runs more cases than it is asked for. Have it run only those in \`$LIFTGATE_PATTERN\`, or raise \`recheck-budget\`${target}.`;
  }

  /** The checkouts take turns at going first, so that a provider's drift favours neither. */
  private inTurn(checkouts: Checkout[]): Checkout[] {
    if (checkouts.length < 2) return checkouts;
    const order = this.headGoesFirst ? CHECKOUTS : CHECKOUTS.toReversed();
    this.headGoesFirst = !this.headGoesFirst;
    return order;
  }

  /** Asks one checkout for the attempts that `held` still lacks. Resolves to whether asking again could bring more. */
  private async topUp(checkout: Checkout, requests: CaseRequest[], held: Map<string, CaseTally[]>): Promise<boolean> {
    const lacking = ({ key, repeat }: { key: string; repeat: number }) =>
      Math.max(0, repeat - (held.get(key)?.length ?? 0));
    const short = requests
      .flatMap(({ case: own, arms, repeat }) => arms.map((arm) => ({ key: cellCaseId(arm, own), id: own.id, repeat })))
      .filter((wanted) => lacking(wanted) > 0);
    const lackingBefore = sum(short, lacking);
    const ids = new Set(short.map(({ id }) => id));
    const cases = [...ids].flatMap((id) => this.cases[checkout].get(id) ?? []).map((tally) => tally.case);
    const repeat = short.reduce((most, wanted) => Math.max(most, lacking(wanted)), 0);
    // Where other cases came back and these never did, the command works but cannot find them.
    const mayFindNothing = held.size > 0 && !short.some(({ key }) => held.has(key));

    for (const selection of this.selections(cases)) {
      const run = await this.callWithinBudget({ checkout, cases: selection, repeat });
      if ('unread' in run) {
        if (mayFindNothing) continue;
        throw failure(run.unread);
      }
      const arrived = this.underHeadNames(checkout, run);
      for (const { key } of short.filter((wanted) => lacking(wanted) > 0)) {
        const attempts = arrived.get(key)?.attempts?.filter((attempt) => ran(attempt) > 0) ?? [];
        if (attempts.length > 0) held.set(key, [...(held.get(key) ?? []), ...attempts]);
      }
    }
    const lackingNow = sum(short, lacking);
    return lackingNow > 0 && lackingNow < lackingBefore;
  }

  /** The cases of each call that is needed. */
  private selections(cases: Case[]): Call['cases'][] {
    if (cases.length === 0) return [];
    return canSelect(this.command, cases) ? splitBetweenCalls(cases) : [undefined];
  }

  private async callWithinBudget(call: Call): ReturnType<Caller['call']> {
    const asked = call.cases?.length ?? sum([...this.cases[call.checkout].values()], ({ length }) => length);
    const expected = Math.max(asked, this.deviation.cases ?? 0) * (this.deviation.repeat ?? call.repeat);
    if (expected > this.ledger.left) throw new Stop(this.ledger.outOfBudget);
    const run = await this.caller.call(call);
    if ('unread' in run) return run;
    const tallies = [...talliesByCellCase(run).values()].filter((tally) => ran(tally) > 0);
    const [attempts, cost] = [sum(tallies, ran), sum(tallies, (tally) => total(tally.cost))];
    this.ledger.record(
      attempts,
      cost,
      sum(tallies, (tally) => tally.cost.length),
    );
    const repeat = Math.ceil(attempts / tallies.length);
    if (attempts > 0)
      this.deviation = {
        cases: call.cases && tallies.length > asked ? tallies.length : undefined,
        repeat: repeat === call.repeat ? undefined : repeat,
      };
    return run;
  }

  /** A fresh run is matched with its own checkout's first run, and that with the head's, exactly as the first runs were. */
  private underHeadNames(checkout: Checkout, run: Run): Map<string, CaseTally> {
    const first = this.firstRuns[checkout];
    const fresh = talliesByCellCase(aligned(first, run).run);
    const withFreshAttempts = withTallies(first, (tally, cell) => ({
      ...tally,
      attempts: fresh.get(cellCaseId(cell, tally.case))?.attempts,
    }));
    return talliesByCellCase(aligned(this.firstRuns.head, withFreshAttempts).run);
  }
}
