// Fresh answers that are word for word the first run's come from a cache or a fixed seed. The base tells which.

import { aligned } from '../../baseline/match/align.js';
import { talliesByCellCase } from '../../model/cells.js';
import { finding } from '../../model/finding.js';
import { say } from '../../model/message.js';
import type { Checkout } from '../../model/recheck.js';
import type { Run } from '../../model/run.js';
import type { Ending, RoundAttempts } from '../plan/rounds.js';

/** Fewer cases may repeat by chance. Their answers must differ, since one canned refusal can be given to many. */
const FEWEST_CASES = 3;

export const CACHED: Ending = {
  status: 'failed',
  why: say`This commit's fresh answers are word for word those of its first run, while the base's vary. So a cache in the checkout seems to have answered, and they are no new evidence. Turn it off, or clear it, in \`recheck\`.`,
};

const SEED = say`On both commits the repeats were word for word copies of the first run, as with a fixed seed, a temperature of 0 or a shared cache. So a harmless rewording can move cases too. To tell that from a real break, let the answers vary.`;
export const SEEDED = finding('advice', 'repeats-are-copies', SEED, { section: 'recheck' });

/** Compares one checkout's long answers with those of its first run. */
function repetitionIn(first: Run, fresh: RoundAttempts[Checkout]) {
  const before = talliesByCellCase(first);
  const cases = [...fresh].flatMap(([place, attempts]) => {
    const earlier = new Set(before.get(place)?.answers);
    const answers = attempts.flatMap(({ answers = [] }) => answers);
    if (earlier.size === 0 || answers.length === 0) return [];
    return [{ last: answers.at(-1), isVaried: answers.some((answer) => !earlier.has(answer)) }];
  });
  const varied = cases.filter(({ isVaried }) => isVaried).length;
  const areAllCopies = varied === 0 && new Set(cases.map(({ last }) => last)).size >= FEWEST_CASES;
  return { areAllCopies, compared: cases.length, varied };
}

/** What it is that repeats itself, if this commit's fresh answers are all copies and the base has some to compare. */
export function sourceOfCopies(firstRuns: Record<Checkout, Run>, fresh: RoundAttempts): 'cache' | 'seed' | undefined {
  if (!repetitionIn(firstRuns.head, fresh.head).areAllCopies) return undefined;
  const { compared, varied } = repetitionIn(aligned(firstRuns.head, firstRuns.base).run, fresh.base);
  if (compared === 0) return undefined;
  // Even at a temperature of 0 a few answers vary, so most of the base's must.
  return varied > compared / 2 ? 'cache' : 'seed';
}
