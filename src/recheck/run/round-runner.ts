// Gets the attempts that a round asks for, in as many calls as that takes.

import { aligned } from '../../baseline/match/align.js';
import { cellCaseId, cellsOf, talliesByCellCase, talliesOf, withTallies } from '../../model/cells.js';
import { groupBy, groupsOf } from '../../model/collections.js';
import { type Message, say, verbatim } from '../../model/message.js';
import type { Checkout } from '../../model/recheck.js';
import type { Case, CaseTally, Match, Run } from '../../model/run.js';
import { ran } from '../../model/tally.js';
import { sum, total } from '../../stats/summary.js';
import { MOST_ATTEMPTS_A_CASE } from '../plan/retest-cases.js';
import { type CaseRequest, CHECKOUTS, type Ledger, type Round, type RoundAttempts } from '../plan/rounds.js';
import type { Call, Caller } from './caller.js';
import { type Command, canSelect } from './command.js';
import { alignedWithFirst } from './freshness.js';
import { splitBetweenCalls } from './selection.js';
import { failure, Stop } from './shell.js';

/** How the last call differed from what was asked of it. The next one is expected to do the same. */
interface Deviation {
  /** It ran this many cases, which was more than were asked for. */
  cases?: number;
  /** It made this many attempts at each, which was not the number asked for. */
  repeat?: number;
}

/** A case in one cell. `case` and `arm` are as the checkout's own results name them. */
interface CaseInCell {
  case: Case;
  arm: string;
  identity: string;
}

function casesById({ evals }: Run, matches: Match[] = []): Map<string, CaseInCell[]> {
  const ownName = (arm: string) => matches.find(({ kind, after }) => kind === 'arm' && after === arm)?.before ?? arm;
  const all = [...evals.values()].flatMap(({ cells, swapped }) =>
    [...cells].flatMap(([identity, { arm, harness, cases }]) =>
      // A copy, since cells may share one case and a call tells their arms apart by it.
      [...cases.values()].map((tally) => ({
        case: { ...tally.case },
        arm: swapped ? harness : ownName(arm),
        identity,
      })),
    ),
  );
  return groupBy(all, (each) => each.case.id);
}

export class RoundRunner {
  private deviation: Deviation = {};
  private headGoesFirst = true;
  /** Each checkout's cases, under the id that the head gives them. */
  private readonly cases: Record<Checkout, Map<string, CaseInCell[]>>;

  constructor(
    private readonly caller: Caller,
    private readonly command: Command,
    private readonly firstRuns: Record<Checkout, Run>,
    private readonly ledger: Ledger,
  ) {
    const { run: base, matches } = aligned(firstRuns.head, firstRuns.base);
    this.cases = { head: casesById(firstRuns.head), base: casesById(base, matches) };
  }

  /** Closes the ledger if the round cannot be finished. */
  async run({ requests, isWhole }: Round): Promise<RoundAttempts> {
    const attempts: RoundAttempts = { head: new Map(), base: new Map() };
    const requestsIn = (checkout: Checkout) => requests.filter((request) => request.checkout === checkout);
    try {
      let pending = CHECKOUTS.filter((checkout) => requestsIn(checkout).length > 0);
      while (pending.length > 0) {
        const unfinished: Checkout[] = [];
        for (const checkout of this.inTurn(pending))
          if (await this.topUp(checkout, requestsIn(checkout), attempts[checkout], isWhole)) unfinished.push(checkout);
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
    // A tool that liftgate drives does not read the pattern.
    if (enough <= budget || this.command.driver?.invokedBy) return undefined;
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
  private async topUp(
    checkout: Checkout,
    requests: CaseRequest[],
    held: Map<string, CaseTally[]>,
    isWhole = false,
  ): Promise<boolean> {
    const lacking = ({ key, repeat }: { key: string; repeat: number }) =>
      Math.max(0, repeat - (held.get(key)?.length ?? 0));
    const short = requests
      .flatMap(({ case: own, arms, repeat }) => arms.map((arm) => ({ key: cellCaseId(arm, own), id: own.id, repeat })))
      .filter((wanted) => lacking(wanted) > 0);
    const lackingBefore = sum(short, lacking);
    const inCells = requests.flatMap(({ case: own, arms, repeat }) => {
      const shortArms = arms.filter((arm) => lacking({ key: cellCaseId(arm, own), repeat }) > 0);
      const asked = this.ledger.armsToAsk({ case: own, arms: shortArms });
      return this.cases[checkout].get(own.id)?.filter(({ identity }) => asked.includes(identity)) ?? [];
    });
    const arms = new Map(inCells.map((each) => [each.case, each.arm]));
    const repeat = short.reduce((most, wanted) => Math.max(most, lacking(wanted)), 0);
    // Where other cases came back and these never did, the command works but cannot find them.
    const mayFindNothing = held.size > 0 && !short.some(({ key }) => held.has(key));

    for (const cases of isWhole ? [undefined] : this.selections([...arms.keys()])) {
      // An earlier call may have brought these too.
      const ids = new Set(short.filter((each) => lacking(each) > 0).map(({ id }) => id));
      if (cases && !cases.some(({ id }) => ids.has(id))) continue;
      const run = await this.callWithinBudget({ checkout, cases, arms, repeat });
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
    // A whole run is repeated for a command that makes too few attempts, but not for a few cases that lack some.
    if (isWhole && !short.every((wanted) => lacking(wanted) > 0)) return false;
    return lackingNow > 0 && lackingNow < lackingBefore;
  }

  /** The cases of each call that is needed. */
  private selections(cases: Case[]): Call['cases'][] {
    if (cases.length === 0) return [];
    if (!canSelect(this.command, cases)) return [undefined];
    const groupOf = this.command.driver?.groupOf;
    return groupOf ? groupsOf(cases, groupOf) : splitBetweenCalls(cases);
  }

  /** How many cells' cases a call should run. */
  private sizeOf({ checkout, cases }: Call): number {
    const { choosesArms, groupOf = ({ id }: Case) => id } = this.command.driver ?? {};
    if (cases && choosesArms) return cases.length;
    const groups = cases && new Set(cases.map(groupOf));
    return [...this.cases[checkout].values()].flat().filter((each) => groups?.has(groupOf(each.case)) ?? true).length;
  }

  private async callWithinBudget(call: Call): ReturnType<Caller['call']> {
    const asked = this.sizeOf(call);
    const expected = Math.max(asked, this.deviation.cases ?? 0) * (this.deviation.repeat ?? call.repeat);
    if (expected > this.ledger.left) throw new Stop(this.ledger.outOfBudget);
    const run = await this.caller.call(call);
    if ('unread' in run) return run;
    const tallies = talliesOf(cellsOf(run)).filter((tally) => ran(tally) > 0);
    const [attempts, costs] = [sum(tallies, ran), tallies.flatMap(({ cost }) => cost)];
    this.ledger.record(attempts, total(costs), costs.length);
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
    const fresh = talliesByCellCase(alignedWithFirst(first, run));
    const withFreshAttempts = withTallies(first, (tally, cell) => ({
      ...tally,
      attempts: fresh.get(cellCaseId(cell, tally.case))?.attempts,
    }));
    return talliesByCellCase(aligned(this.firstRuns.head, withFreshAttempts).run);
  }
}
