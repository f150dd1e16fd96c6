// The next step for all of a run's lifts, said once.

import { attemptsToProve } from '../../compare/attempts-needed.js';
import { type Pair, passRate, valuesOf } from '../../compare/estimate.js';
import type { MeasuredCell } from '../../compare/measured-cell.js';
import { LATER_ALPHA } from '../../compare/methods/cautious.js';
import type { RateEstimate } from '../../compare/methods/rate-estimate.js';
import { cellsOf, talliesOf } from '../../model/cells.js';
import { groupBy, groupsOf, type NonEmpty } from '../../model/collections.js';
import { finding, type Particulars } from '../../model/finding.js';
import type { FindingCode } from '../../model/finding-codes.js';
import { countOf, joined, type Message, say, trusted } from '../../model/message.js';
import type { LiftAttempts, LiftStop } from '../../model/recheck.js';
import type { Run, Sample } from '../../model/run.js';
import { counted } from '../../model/tally.js';
import { points, roughly } from '../../report/text/figures.js';
import { providerStep } from '../../report/text/next-step.js';
import { type CellFigures, FEWEST_CASES, hasLiftRule, type Lift, mainAgainst } from '../../report/types/report.js';
import { ALPHA } from '../../stats/distributions.js';
import { POWER } from '../../stats/power.js';
import { mean, sum, total } from '../../stats/summary.js';
import { fallenCases } from '../culprits.js';
import type { Finder, Judgement } from '../judge.js';

/** A lift that a reader is shown. */
interface Shown {
  cell: MeasuredCell & { report: CellFigures };
  lift: Lift;
  pairs: Pair<Sample>[];
  pool?: RateEstimate;
}

const isAgainstBase = ({ cell }: Shown) => mainAgainst(cell.cell) === 'base';

function shownLifts({ judgedCells, judgedPools }: Judgement): Shown[] {
  const poolOf = new Map(
    judgedPools.flatMap(({ members, beside }) => members.map(({ cell }) => [cell, beside?.estimate])),
  );
  return [...judgedPools, ...judgedCells].flatMap((cell) => {
    const against = mainAgainst(cell.cell);
    const lift = cell.report.versus[against];
    if (!lift || lift.answer.score || (against === 'base' && !hasLiftRule(cell.report))) return [];
    return [{ cell, lift, pairs: valuesOf(cell.versus[against]?.cases ?? [], passRate), pool: poolOf.get(cell.cell) }];
  });
}

/** What this many attempts would cost, at the run's mean. Time and tokens stand in where it records no cost. */
function priceOf(attempts: number, run: Run): Message {
  const tallies = talliesOf(cellsOf(run));
  const [price] = (['cost', 'tokens', 'time'] as const).flatMap((metric) => {
    const values = tallies.flatMap((tally) => tally[metric]);
    const unit = { cost: '', tokens: ' tokens', time: ' of agent time' }[metric];
    return total(values) > 0 ? [`${roughly(metric, attempts * mean(values))}${unit}`] : [];
  });
  return say`${countOf(attempts, 'attempt')}${price ? trusted(`, about ${price}`) : say``}`;
}

/** Sizes each lift so that all are settled together 4 times in 5. Undefined if more attempts would not do for one of them. */
function sizesFor(lifts: Shown[], alpha: number, fewestForT: number) {
  const power = POWER ** (1 / lifts.length);
  const sizes = lifts.flatMap((shown) => {
    const { lift, pairs, pool } = shown;
    // With no `minLift` the aim is an effect word, in the direction that the lift points.
    const sign = lift.minLift === undefined && lift.answer.change < 0 ? -1 : 1;
    const facing = sign < 0 ? pairs.map(({ head, base }) => ({ head: base, base: head })) : pairs;
    const byCases = pairs.length >= fewestForT;
    const size = attemptsToProve(facing, { bar: lift.minLift ?? 0, alpha, power, pool, byCases });
    return size ? [{ ...shown, repeats: size.repeats, assumed: sign * size.lift }] : [];
  });
  return sizes.length === lifts.length ? sizes : undefined;
}

/** What a sizing promises, and on what assumption. */
function promiseOf(sizes: { assumed: number }[]): Message {
  const smallest = sizes.map(({ assumed }) => assumed).reduce((a, b) => (Math.abs(b) < Math.abs(a) ? b : a), Infinity);
  const least = trusted(points(smallest));
  return sizes.length === 1
    ? say`If the lift is really ${least}, that settles it about 4 times in 5.`
    : say`If each lift is really ${least} or more, that settles them all about 4 times in 5.`;
}

/** A new run must prove every lift afresh, so `lifts` are all that it would be held to. */
function moreRuns(lifts: Shown[], run: Run): { how: Message; promise: Message } | undefined {
  const sizes = sizesFor(lifts, ALPHA, 2);
  // A small family earns no word, however many attempts it has.
  const needsCases = ({ lift, pairs }: Shown) =>
    lift.minLift === undefined && pairs.length > 1 && pairs.length < FEWEST_CASES;
  if (!sizes || lifts.some(needsCases)) return undefined;
  const repeats = sizes.reduce((most, size) => Math.max(most, size.repeats), 0);
  const command = run.repeatCommand?.(repeats);
  const how = command ? trusted(`run \`${command}\``) : say`set your eval tool to ${repeats} runs of each case`;
  // More runs of this commit alone would leave the base's rate as unsure as it is.
  const hasBase = lifts.some(isAgainstBase);
  const attempts = (hasBase ? 2 : 1) * repeats * sum(cellsOf(run), ({ cases }) => cases.size);
  return {
    how: say`${how}${hasBase ? say`, here and on the base` : say``} (${priceOf(attempts, run)})`,
    promise: promiseOf(sizes),
  };
}

function moreCases([{ lift, pairs }, another]: NonEmpty<Shown>): Message | undefined {
  if (!lift.casesNeeded || another) return undefined;
  return say`add cases: it takes about ${lift.casesNeeded} like ${pairs.length === 1 ? say`this one` : say`these ${pairs.length}`}, and more attempts at each would not do.`;
}

/**
 * An `undecided` lift's budget is what it takes at the recheck's level, less the first run's attempts where those count.
 * Most commands run a case in all its cells, so all are paid for, and an arm's lifts on several harnesses are bought together.
 */
function budgetFor(undecided: Shown[], run: Run): { attempts: number; promise: Message } | undefined {
  const sizes = sizesFor(undecided, LATER_ALPHA, FEWEST_CASES);
  if (!sizes) return undefined;
  const cellsAt = groupBy(talliesOf(cellsOf(run)), (tally) => tally.case.id);
  const attemptsFor = (size: (typeof sizes)[number]) => {
    const { cell, pairs, repeats } = size;
    const perRepeat = sum([...cell.cell.cases.values()], (tally) => cellsAt.get(tally.case.id)?.length ?? 0);
    const first = counted((cell.firstRun ?? cell).counts) / pairs.length;
    return perRepeat * (isAgainstBase(size) ? 2 * repeats : Math.max(0, repeats - first));
  };
  const arms = groupsOf(sizes, ({ cell }) => `${cell.subject.eval}\0${cell.cell.arm}`);
  const needed = sum(arms, (lifts) => Math.max(...lifts.map(attemptsFor)));
  const step = 10 ** Math.max(1, Math.floor(Math.log10(needed)) - 1);
  return { attempts: Math.ceil(needed / step) * step, promise: promiseOf(sizes) };
}

interface Step {
  message: Message;
  inputs?: string[];
}

const IMPROVE = say`Improve the change, or lower \`minLift\`.`;
const NO_USE = say`More runs are unlikely to help. ${IMPROVE}`;

const TOO_EASY = say`Both sides passed every time, so it takes a harder case to tell them apart.`;
const NEEDS_BASE = say`A lift against the base run needs attempts on the base commit, so remove \`recheck-base: none\`.`;

const isPerfect = ({ after, before }: Lift) => after.pass + before.pass === after.counted + before.counted;

/** Without a recheck. It comes first, since it stops buying as soon as it can tell. */
function withRecheck(open: NonEmpty<Shown>, held: Shown[], run: Run): Step {
  const what = held.length > 1 ? say`each one` : say`it`;
  const [budget, byHand] = [budgetFor(open, run), moreRuns(held, run)];
  if (!budget) {
    const more = byHand ? say`${byHand.how}. ${byHand.promise}` : moreCases(open);
    return { message: more ? say`To prove ${what}, ${more}` : NO_USE };
  }
  const otherwise = byHand ? say` Without a recheck, ${byHand.how}.` : say``;
  return {
    message: say`To prove ${what}, add the inputs below, and liftgate runs more attempts until it can tell (at most ${priceOf(budget.attempts, run)}). ${budget.promise}${otherwise}`,
    inputs: [
      `recheck: ${run.command ?? 'YOUR EVAL COMMAND'}`,
      ...(open.some(isAgainstBase) ? [] : ['recheck-base: none']),
      `recheck-budget: ${budget.attempts}`,
    ],
  };
}

const TO_MEND: Partial<Record<LiftStop, Message>> = {
  blocked: say`No attempts were bought for the lift, since the run fails for another reason too. Mend that first.`,
  ended: say`Mend what stopped the recheck, and run the job again.`,
  missing: say`The fresh attempts did not come back from both sides, or only errored. Mend the recheck's command, whose output is in the log, and run the job again.`,
};

const CASES_DIFFER = say`The cases differ, so add cases: more attempts at these no longer help.`;

/** With a recheck, which stopped for this reason. */
function afterRecheck(open: NonEmpty<Shown>, held: Shown[], { stop, attempts }: LiftAttempts, run: Run): Step {
  if (stop && TO_MEND[stop]) return { message: TO_MEND[stop] };
  if (stop === 'hope' && open.some(({ lift }) => isPerfect(lift) && (lift.minLift ?? 0) >= 0))
    return { message: TOO_EASY };
  // A new job starts afresh, so it must also pay for the lifts that this one proved.
  const toBuy = held.filter(({ lift }) => lift.answer.level || lift.missedMinLift);
  const budget = stop === 'cases' ? undefined : budgetFor(toBuy, run);
  if (!budget) {
    const cases = moreCases(open);
    if (cases) return { message: say`To prove it, ${cases}` };
    return { message: stop === 'cases' ? CASES_DIFFER : NO_USE };
  }
  const larger = Math.max(budget.attempts, 2 * attempts);
  const why =
    stop === 'hope'
      ? say`The lift looks too small to prove within the budget. ${IMPROVE} Or`
      : say`The budget is spent. To go on,`;
  return {
    message: say`${why} raise the budget (at most ${priceOf(larger, run)}). ${budget.promise}`,
    inputs: [`recheck-budget: ${larger}`],
  };
}

const FIX_THE_DROP = say`The drop is real: find what the change broke, and fix it or revert it.`;

/** One lift that cannot clear its bar decides, since no attempts at the others could make the run pass. */
function hopeless(open: Shown[]): Message | undefined {
  const fallen = open.find(
    ({ lift }) => lift.answer.effect === 'made it worse' && lift.answer.change <= (lift.minLift ?? 0),
  );
  if (fallen) return providerStep(fallenCases(fallen.cell, mainAgainst(fallen.cell.cell))) ?? FIX_THE_DROP;
  const failing = open.find(({ lift }) => lift.after.pass === 0);
  if (failing) return say`No attempt of ${failing.cell.name} passed: find out why, and fix the change or the eval.`;
  const short = open.find(({ lift }) => (lift.answer.hi ?? 1) < (lift.minLift ?? 0));
  return (
    short && say`The lift of ${short.cell.name} is at most ${trusted(points(short.lift.answer.hi ?? 0))}. ${IMPROVE}`
  );
}

/** A difference within this of 0 does not matter. */
const NARROW = 0.1;

/** For lifts that fail `minLift`. */
function howToProve(open: NonEmpty<Shown>, lifts: Shown[], judgement: Judgement): Step {
  const message = hopeless(open);
  if (message) return { message };
  const { evidence, pools, heldPools, passesWith } = judgement;
  if (evidence.recheck?.canRunBase === false && open.some(isAgainstBase)) return { message: NEEDS_BASE };
  const held = lifts.filter(({ lift }) => lift.minLift !== undefined);
  const bought = evidence.recheck?.lifts;
  const step = bought ? afterRecheck(open, held, bought, evidence.run) : withRecheck(open, held, evidence.run);
  const sentences = [
    pools.length > heldPools.length &&
      passesWith({ poolLift: true }) &&
      say`The evals together clear the bar, so \`pool-lift: true\` would pass.`,
    open.some(failsGateAll) && say`\`gate: all\` fails it whatever its lift, so set \`gate: lift-only\`.`,
    open.every(({ lift }) => (lift.minLift ?? 0) >= 0 && lift.answer.change <= 0 && lift.answer.change > -NARROW) &&
      say`To ask only for "no worse", use a margin such as \`minLift: -10%\`.`,
    step.message,
  ].filter((sentence) => sentence !== false);
  return { ...step, message: joined(sentences, ' ') };
}

function failsGateAll({ cell: { report } }: Shown): boolean {
  return report.rule?.gate === 'all' && report.reasons.some(({ kind }) => kind === 'gate');
}

/** For lifts that pass, and have no effect word. */
function howToTell(open: NonEmpty<Shown>, judgement: Judgement): Message | undefined {
  const all = (holds: (lift: Lift) => boolean) => open.every(({ lift }) => holds(lift));
  if (all(({ after, before }) => after.pass + before.pass === 0))
    return say`Nothing passed on either side, so check that the eval itself works.`;
  if (all(isPerfect)) return TOO_EASY;
  if (all(({ estimate }) => Math.max(-estimate.lo, estimate.hi) <= NARROW))
    return say`Treat the two as alike, or add a case that the change should fix.`;
  const forAWord = open.map((shown) => ({ ...shown, lift: { ...shown.lift, minLift: undefined } }));
  const runs = moreRuns(forAWord, judgement.evidence.run);
  const more = runs ? say`${runs.how}. ${runs.promise}` : moreCases(open);
  return more
    ? say`To tell this from noise, ${more}${judgement.evidence.recheck ? say`` : say` Under \`minLift: 0\`, \`recheck\` buys only the attempts that it takes.`}`
    : say`The interval is too wide to call the two alike. More cases would narrow it.`;
}

/** reeval's default, `gate: all`, fails most skills that help. */
function gateInTheWay(lifts: Shown[], { passesWith }: Judgement): Message | undefined {
  const blocked = lifts.filter(failsGateAll);
  if (blocked.length === 0) return undefined;
  const hasBar = blocked.every(({ cell }) => cell.report.rule?.minLift !== undefined);
  if (!passesWith(hasBar ? { gate: 'lift-only' } : { gate: 'lift-only', minLift: 0 })) return undefined;
  return say`Only \`gate: all\` is in the way. To judge by the lift alone, \`gate: lift-only\`${hasBar ? say`` : say` with \`minLift: 0\``} would pass.`;
}

export const liftAdvice: Finder = (judgement) => {
  const lifts = shownLifts(judgement);
  const step = (code: FindingCode, message: Message | undefined, particulars?: Particulars) =>
    message ? [finding('advice', code, message, { section: 'next-step', ...particulars })] : [];
  const [missed, ...alsoMissed] = lifts.filter(({ cell }) =>
    cell.report.reasons.some(({ kind }) => kind === 'min-lift'),
  );
  if (missed) {
    const { message, inputs } = howToProve([missed, ...alsoMissed], lifts, judgement);
    return step('next-step', message, { inputs });
  }
  if (judgement.outcome !== 'pass') return step('next-step', gateInTheWay(lifts, judgement));

  const unsure = lifts.filter(({ lift }) => lift.answer.effect === "can't tell yet");
  // The comment speaks of a pool and not of its cells, and a lift that clears its `minLift` needs no word.
  const news = unsure.filter(({ cell, pool }) => !pool && cell.report.rule?.minLift === undefined);
  const [first, ...others] = news.length > 0 ? news : unsure;
  if (!first) return [];
  const subject = others.length === 0 && !first.cell.report.pooled ? first.cell.subject : undefined;
  const section = news.length > 0 ? 'next-step' : 'table';
  return step('unsure', howToTell([first, ...others], judgement), { subject, section });
};
