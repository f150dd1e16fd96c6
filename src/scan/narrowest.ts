// One drop often flags a case, its slice and the suite. This picks which of them to report.

import { SLACK } from '../model/gate.js';
import { NEGLIGIBLE, sum } from '../stats/summary.js';
import type { Group } from './groups.js';
import { type MeasureTest, showsDrop } from './measure-test.js';
import type { SuiteCase } from './suites.js';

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
export function narrowest(flagged: Flagged[], test: MeasureTest): Flagged[] {
  const sorted = strongestFirst(flagged, test);
  const covered = new Set<SuiteCase>();
  const named: Flagged[] = [];
  for (const candidate of sorted) {
    const { cases } = candidate.group;
    const rest = cases.filter((member) => !covered.has(member));
    if (rest.length < cases.length && !showsDrop(test, rest)) continue;
    const found = cases.length > 1 ? narrowed(candidate, sorted, test) : [candidate];
    for (const each of found.filter(({ group }) => group.cases.some((member) => !covered.has(member))))
      named.push(each);
    for (const member of cases) covered.add(member);
  }
  return named;
}
