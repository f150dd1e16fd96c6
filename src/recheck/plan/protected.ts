// A protected case must not get worse, so it is run again whether or not it fell.

import { countOf } from '../../model/message.js';
import type { RetestedCase } from '../../model/recheck.js';
import type { CaseTally } from '../../model/run.js';
import { pooledTally } from '../../model/tally.js';
import { type TestedMeasure, testedAmong } from '../../scan/measures.js';
import type { Scan } from '../../scan/scan.js';
import { cellCaseIdOf, type SuiteCase, withAttempts } from '../../scan/suites.js';
import { isProtected, type MovedCase } from '../../scan/trades.js';
import { retestCases } from './retest-cases.js';
import { buyWithRetries } from './retries.js';
import { type Ledger, type Planning, THIS_COMMIT_ONLY } from './rounds.js';
import { largeFallIn, mayRunAgain, steadyCases } from './suspects.js';

/** Attempts on this commit, in search of a failure. */
const PROBES = 6;

/** Those of `cases` that failed at all, or whose score is far down. One that got no new attempt is a suspect too. */
function suspectsIn(measure: TestedMeasure, cases: Set<SuiteCase>, probesAt: (member: SuiteCase) => CaseTally[]) {
  const { test } = measure;
  const isLargeFall = largeFallIn(measure);
  return measure.cases
    .filter((member) => cases.has(member))
    .flatMap((first): MovedCase[] => {
      const probes = probesAt(first);
      const head = pooledTally(first.head.case, [first.head, ...probes]);
      const member = withAttempts(first, { head, base: first.base });
      const fell = test.kind === 'score' ? isLargeFall(member) : test.levelOf(head) !== 1;
      return fell || probes.every((probe) => test.levelOf(probe) === undefined) ? [{ test, member }] : [];
    });
}

/** `earlier` are the results of the cases that fell. */
export function* retestProtected(scan: Scan, earlier: RetestedCase[], ledger: Ledger): Planning<RetestedCase[]> {
  const broken = new Set(earlier.filter(({ state }) => state === 'broke').map(({ cellCase }) => cellCase));
  const cases = [...scan.suite.cases, ...scan.suite.partlyScored].filter(
    (member) => isProtected(member) && mayRunAgain(member) && !broken.has(cellCaseIdOf(member)),
  );
  if (cases.length === 0) return [];
  const batch = { sides: THIS_COMMIT_ONLY, cases, repeat: PROBES };
  ledger.extendFor(batch);
  const probed = cases.slice(0, ledger.affordableCount(batch));
  const purpose = countOf(probed.length, 'protected case');
  const attemptsAt =
    probed.length > 0 ? yield* buyWithRetries(ledger, purpose, { ...batch, cases: probed }) : undefined;
  const suspects = testedAmong(scan.measures).flatMap((measure) =>
    suspectsIn(measure, new Set(cases), (member) => attemptsAt?.(member).head ?? []),
  );
  // The base's copy has already been tried if any other case ran.
  const steady = earlier.length > 0 ? [] : steadyCases(scan, suspects);
  return yield* retestCases(scan.suite, suspects, ledger, { steady, areProtected: true });
}
