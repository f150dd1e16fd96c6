import type { Estimate } from '../compare/estimate.js';
import type { MeasuredCell } from '../compare/measured-cell.js';
import { settingIn } from '../config/policy.js';
import { groupsOf } from '../model/collections.js';
import { type Message, say, trusted } from '../model/message.js';
import { SLACK } from '../model/run.js';
import { percentPair, scorePair } from '../report/text/figures.js';
import type { Effect } from '../report/types/report.js';
import type { Regression } from '../report/types/suite.js';
import { NEGLIGIBLE, sum } from '../stats/summary.js';
import type { Group } from './groups.js';
import { type MeasureTest, showsDrop } from './measures.js';
import { distinctCases, type Suite, type SuiteCase } from './suites.js';

/** One measure in one group of cases. */
export interface ScanTest {
  test: MeasureTest;
  group: Group;
}

export interface TestedGroup extends ScanTest, Flagged {
  /** Its p is within its limit, and the drop exceeds the tolerance. */
  flagged: boolean;
}

/** A regression, with the cases that it is about. */
export interface Drop extends ScanTest, Flagged {
  suite: Suite;
  estimate: Estimate & { effect: Effect | null };
  /** The attempts that show it. After a recheck they are fresh ones, and not those of its group. */
  shownBy: SuiteCase[];
  rechecked?: true;
  /** Fixed cases excuse it, so it does not block. */
  traded?: true;
}

/** Empty where no case has the measure on both sides. */
export function asDrop(suite: Suite, test: MeasureTest, { group, p, limit }: Flagged, shownBy = group.cases): Drop[] {
  const estimate = test.estimateOf(shownBy);
  return estimate ? [{ suite, test, group, p, limit, estimate, shownBy }] : [];
}

/** The drops in one measure, each named by its narrowest flagged group. */
export function dropsOf(suite: Suite, test: MeasureTest, flagged: Flagged[]): Drop[] {
  return narrowest(flagged, test).flatMap((found) => asDrop(suite, test, found));
}

export function isOfOneCase({ group }: ScanTest): boolean {
  return group.cases.length === 1;
}

/** The cells that fell within a drop's group. */
export function cellsThatFell({ shownBy, test }: Drop): MeasuredCell[] {
  const byCell = groupsOf(shownBy, ({ cell }) => cell);
  return byCell.filter((own) => sum(own, test.dropOf) > NEGLIGIBLE).map(([{ cell }]) => cell);
}

export function isHeldToRegressions({ heldTo }: MeasuredCell): boolean {
  return heldTo !== undefined && settingIn(heldTo.layers, 'failOnRegression')?.value === true;
}

export function isBlockingDrop(drop: Drop): boolean {
  return !drop.traded && cellsThatFell(drop).some(isHeldToRegressions);
}

export function regressionOf(drop: Drop): Omit<Regression, 'answer'> {
  const { suite, group, test, estimate, p, limit, rechecked, traded } = drop;
  const { lo, hi } = estimate.interval ?? { lo: estimate.change, hi: estimate.change };
  return {
    against: suite.against,
    arm: suite.arm,
    scope: group.scope,
    name: group.name,
    kind: test.kind,
    measure: test.name,
    cases: distinctCases(group.cases),
    before: estimate.base,
    after: estimate.head,
    change: estimate.change,
    lo,
    hi,
    p,
    limit,
    blocking: isBlockingDrop(drop),
    rechecked,
    traded,
  };
}

function howRare(p: number): Message {
  if (p < 0.001) return say`less than 1 time in 1,000`;
  return say`about 1 time in ${Math.round(Number((1 / p).toPrecision(2)))}`;
}

/** What a drop is in, as a sentence names it. */
export function subjectOf({ kind, name }: MeasureTest, group: Group): Message {
  const where = group.said();
  if (kind === 'rate' || kind === 'errors') return where.text ? where : say`the pass rate`;
  const measure = kind === 'check' ? say`check ${name}` : say`${name}`;
  return where.text ? say`${measure} in ${where}` : measure;
}

export function movement({ kind }: MeasureTest, { base, head, change }: Estimate): Message {
  const [before, after] = kind === 'score' ? scorePair(base, head) : percentPair(base, head);
  return trusted(`${change > 0 ? 'rose' : 'fell'} from ${before} to ${after}`);
}

/** What fell, in a few words and in a sentence. */
export function describeDrop(drop: Drop): { brief: Message; sentence: Message } {
  const { suite, group, test, estimate, p, rechecked } = drop;
  const what = subjectOf(test, group);
  const arm = suite.arm === undefined ? say`` : say` with ${suite.arm}`;
  const moved = test.kind === 'errors' ? say`${what} now errors` : say`${what} ${movement(test, estimate)}${arm}`;
  if (rechecked) {
    const broke = isOfOneCase(drop) && test.kind !== 'score' && test.kind !== 'errors';
    return {
      brief: broke ? say`${what} broke` : moved,
      sentence: say`Run again side by side with the base, ${moved}.`,
    };
  }
  const other = suite.against === 'base' ? say`the base run` : say`the control`;
  return { brief: moved, sentence: say`Against ${other}, ${moved}. Chance alone does that ${howRare(p)}.` };
}

// One drop often flags a case, its slice and the suite. This picks which of them to report.

/** A group whose p is within its limit. */
export interface Flagged {
  group: Group;
  p: number;
  limit: number;
}

/** A drop in more narrow groups than this is reported as the group that holds them. */
const MOST_NAMED_APART = 3;
/** Narrow groups replace a wide one only if they hold this much of its drop. */
const SHARE_EXPLAINED = 2 / 3;

/** Higher for stronger evidence. A p near 0 is too imprecise to rank by, so there it is the drop over the root of the size. */
function strengthOf({ p, group: { cases } }: Flagged, { dropOf }: MeasureTest): number {
  const strength = p < NEGLIGIBLE ? sum(cases, dropOf) / Math.sqrt(cases.length) : -p;
  // Rounded, so that the order in which numbers were added up cannot decide a tie.
  return Number(strength.toPrecision(9));
}

function strongestFirst(flagged: Flagged[], test: MeasureTest): Flagged[] {
  return flagged
    .map((found) => ({ found, strength: strengthOf(found, test), ...found.group }))
    .sort(
      (a, b) =>
        b.strength - a.strength ||
        a.cases.length - b.cases.length ||
        (a.scope === b.scope ? Number(a.name > b.name) - Number(a.name < b.name) : 0),
    )
    .map(({ found }) => found);
}

/** A few narrower groups that between them explain a group's drop; else the group itself. */
function narrowed(wide: Flagged, sorted: Flagged[], test: MeasureTest): Flagged[] {
  const { cases } = wide.group;
  const rest = new Set(cases);
  const inside = sorted.filter(
    ({ group }) => group.cases.length < cases.length && group.cases.every((member) => rest.has(member)),
  );
  const picks: Flagged[] = [];
  for (const candidate of inside) {
    if (!candidate.group.cases.every((member) => rest.has(member))) continue;
    if (picks.push(candidate) > MOST_NAMED_APART) break;
    for (const member of candidate.group.cases) rest.delete(member);
    const isNarrow = picks.length === 1 || rest.size >= cases.length / 2;
    const explained = sum([...rest], test.dropOf) <= (1 - SHARE_EXPLAINED) * sum(cases, test.dropOf) + SLACK;
    if (isNarrow && explained && !showsDrop(test, [...rest]))
      return picks.flatMap((pick) => narrowed(pick, inside, test));
  }
  return [wide];
}

/** Names each drop once, by the narrowest group that explains it. */
function narrowest(flagged: Flagged[], test: MeasureTest): Flagged[] {
  const sorted = strongestFirst(flagged, test);
  const covered = new Set<SuiteCase>();
  const named: Flagged[] = [];
  for (const candidate of sorted) {
    const { cases } = candidate.group;
    const rest = cases.filter((member) => !covered.has(member));
    if (rest.length < cases.length && !showsDrop(test, rest)) continue;
    const found = cases.length > 1 ? narrowed(candidate, sorted, test) : [candidate];
    named.push(...found.filter(({ group }) => group.cases.some((member) => !covered.has(member))));
    for (const member of cases) covered.add(member);
  }
  return named;
}
