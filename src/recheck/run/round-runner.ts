// Gets the attempts that a round of the plan asks for, in as many calls as that takes.

import { aligned } from '../../baseline/match/align.js';
import { placeOf } from '../../model/case-id.js';
import { talliesByPlace, withTallies } from '../../model/cells.js';
import { groupBy } from '../../model/collections.js';
import { type Message, say, verbatim } from '../../model/message.js';
import type { Side } from '../../model/recheck.js';
import type { Case, CaseTally, Run } from '../../model/run.js';
import { ran } from '../../model/tally.js';
import { sum, total } from '../../stats/summary.js';
import { MOST_ATTEMPTS_A_CASE } from '../plan/pursue.js';
import { type Fresh, outOfBudget, type Round, type RoundResult } from '../plan/rounds.js';
import type { Call, Caller } from './caller.js';
import { type Command, canSelect } from './command.js';
import { batchesOf } from './selection.js';
import { failure, Stop } from './stop.js';

function attemptsOf({ attempts = [] }: CaseTally): CaseTally[] {
  return attempts.filter((attempt) => ran(attempt) > 0);
}

/** What the last call showed of a command that does not do as it is asked. */
interface Habits {
  /** It ran this many cases, which was more than were asked for. */
  cases?: number;
  /** It made this many attempts at each, which was not the number asked for. */
  repeat?: number;
}

export class RoundRunner {
  /** In US dollars, as far as the results say. */
  cost = 0;
  private spent = 0;
  private habits: Habits = {};
  private firstSide: Side = 'head';
  /** Each side's cases, as it names them, under the id that the head gives them. */
  private readonly cases: Record<Side, Map<string, CaseTally[]>>;

  constructor(
    private readonly caller: Caller,
    private readonly command: Command,
    private readonly firstRuns: Record<Side, Run>,
    private readonly budget: number,
  ) {
    const byId = (run: Run) => groupBy(talliesByPlace(run).values(), (tally) => tally.case.id);
    this.cases = { head: byId(firstRuns.head), base: byId(aligned(firstRuns.head, firstRuns.base).run) };
  }

  async run(round: Round): Promise<RoundResult> {
    const fresh: Fresh = { head: new Map(), base: new Map() };
    const before = this.spent;
    try {
      for (let sides = round.sides; sides.length > 0; ) {
        const gaining: Side[] = [];
        for (const side of this.inTurn(sides)) if (await this.topUp(round, side, fresh[side])) gaining.push(side);
        sides = gaining;
      }
      return { fresh, attempts: this.spent - before };
    } catch (error) {
      if (!(error instanceof Stop)) throw error;
      return { fresh, attempts: this.spent - before, ending: error.ending };
    }
  }

  /** Why the budget was too small, if that is because the command runs more cases than it is asked for. */
  get overspending(): Message | undefined {
    const enough = MOST_ATTEMPTS_A_CASE * (this.habits.cases ?? 0);
    if (enough <= this.budget) return undefined;
    return say`Its budget of ${this.budget} attempts gave out, because the command runs more cases than it is asked for. Have it run only those in \`$LIFTGATE_PATTERN\`, or raise \`recheck-budget\` to ${verbatim(String(enough))}.`;
  }

  /** The sides take turns at going first, so that a provider's drift favours neither. */
  private inTurn(sides: Side[]): Side[] {
    if (sides.length < 2) return sides;
    const order: [Side, Side] = this.firstSide === 'head' ? ['head', 'base'] : ['base', 'head'];
    this.firstSide = order[1];
    return order;
  }

  /** Asks one side for what it still lacks. Resolves to whether asking again could bring more. */
  private async topUp({ wanted, repeat }: Round, side: Side, held: Fresh[Side]): Promise<boolean> {
    const lacking = (place: string) => Math.max(0, repeat - (held.get(place)?.length ?? 0));
    const short = [...wanted].filter(([place]) => lacking(place) > 0);
    const places = short.map(([place]) => place);
    const lackingBefore = sum(places, lacking);
    const ids = new Set(short.map(([, id]) => id));
    const cases = [...ids].flatMap((id) => this.cases[side].get(id) ?? []).map((tally) => tally.case);
    const wantedRepeat = places.reduce((most, place) => Math.max(most, lacking(place)), 0);
    // Where others came back and these never did, the command cannot find them. That is not a command that fails.
    const mayFindNothing = held.size > 0 && !places.some((place) => held.has(place));

    for (const batch of this.batches(cases)) {
      const run = await this.paidFor({ side, cases: batch, repeat: wantedRepeat });
      if ('unread' in run && !mayFindNothing) throw failure(run.unread);
      const arrived = 'unread' in run ? new Map<string, CaseTally>() : this.underHeadNames(side, run);
      for (const place of places.filter((each) => lacking(each) > 0)) {
        const tally = arrived.get(place);
        const attempts = tally ? attemptsOf(tally) : [];
        if (attempts.length > 0) held.set(place, [...(held.get(place) ?? []), ...attempts]);
      }
    }
    const lackingNow = sum(places, lacking);
    return lackingNow > 0 && lackingNow < lackingBefore;
  }

  private batches(cases: Case[]): Call['cases'][] {
    if (cases.length === 0) return [];
    return canSelect(this.command, cases) ? batchesOf(cases) : [undefined];
  }

  /** A call, unless what it is likely to bring would pass the budget. */
  private async paidFor(call: Call): ReturnType<Caller['call']> {
    const asked = call.cases?.length ?? sum([...this.cases[call.side].values()], ({ length }) => length);
    const likely = Math.max(asked, this.habits.cases ?? 0) * (this.habits.repeat ?? call.repeat);
    if (this.spent + likely > this.budget) throw new Stop(outOfBudget(this.budget));
    const run = await this.caller.call(call);
    if ('unread' in run) return run;

    const tallies = [...talliesByPlace(run).values()].filter((tally) => ran(tally) > 0);
    const attempts = sum(tallies, ran);
    this.spent += attempts;
    this.cost += sum(tallies, ({ cost }) => total(cost));
    const repeat = Math.ceil(attempts / tallies.length);
    if (attempts > 0)
      this.habits = {
        cases: call.cases && tallies.length > asked ? tallies.length : undefined,
        repeat: repeat === call.repeat ? undefined : repeat,
      };
    return run;
  }

  /** A fresh run is matched with its own side's first run, and that with the head's, exactly as the first runs were. */
  private underHeadNames(side: Side, run: Run): Map<string, CaseTally> {
    const own = this.firstRuns[side];
    const fresh = talliesByPlace(aligned(own, run).run);
    const carrying = withTallies(own, (tally, cell) => ({
      ...tally,
      attempts: fresh.get(placeOf(cell, tally.case))?.attempts,
    }));
    return talliesByPlace(aligned(this.firstRuns.head, carrying).run);
  }
}
