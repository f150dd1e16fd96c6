// Turns gathered results into what the judge reads: every run under the head's names, without the quarantined cases.

import type { Policy } from '../config/policy.js';
import { cellCaseId, withTallies } from '../model/cells.js';
import { NO_CHANGES, type PreparedEvidence, type QuarantinedCase } from '../model/prepared.js';
import { type Evidence, type NamedRun, newRun, type Run } from '../model/run.js';
import { pooledTally } from '../model/tally.js';
import { aligned } from './match/align.js';
import { compareMeasures } from './measure-changes.js';
import { quarantined } from './quarantine.js';

function prepareEarlier(other: Run, head: Run, policy: Policy, today: string) {
  const { run, matches } = aligned(head, other);
  return { run: quarantined(run, policy, today, head).run, matches };
}

/** Adds the attempts that a recheck made at cases that had only errored. */
function withRetriedErrors({ run, recheck }: Evidence): Run {
  if (!recheck?.filled.size) return run;
  return withTallies(run, (tally, cell) => {
    const more = recheck.filled.get(cellCaseId(cell, tally.case));
    return more ? pooledTally(tally.case, [tally, ...more]) : tally;
  });
}

export function prepare(evidence: Evidence, policy: Policy): PreparedEvidence {
  const { base, history, today } = evidence;
  const head = withRetriedErrors(evidence);
  const { run, ...quarantine } = quarantined(head, policy, today);
  const earlierBase = base && 'run' in base ? { ...base, ...prepareEarlier(base.run, head, policy, today) } : undefined;
  const compared = earlierBase && compareMeasures(run, earlierBase.run);
  return {
    ...evidence,
    run: compared?.head ?? run,
    base: compared ? { ...earlierBase, run: compared.base } : base,
    measureChanges: compared?.changes ?? NO_CHANGES,
    history: history.map(({ name, run: earlier }) => ({ name, run: prepareEarlier(earlier, head, policy, today).run })),
    quarantine,
  };
}

/** A trend's runs, oldest first. The newest is the head, and the rest are its history. */
export function prepareSeries(
  runs: NamedRun[],
  policy: Policy,
  today: string,
): { runs: NamedRun[]; quarantined: QuarantinedCase[] } {
  const { name, run: newest } = runs.at(-1) ?? { name: '', run: newRun() };
  const { run, history, quarantine } = prepare(
    { run: newest, history: runs.slice(0, -1), today, emptyFiles: [], findings: [] },
    policy,
  );
  return { runs: [...history, { name, run }], quarantined: quarantine.cases };
}
