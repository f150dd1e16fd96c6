// Where no base run is stored, the command makes one.

import { aligned } from '../../baseline/match/align.js';
import { countsOfRun, talliesByCellCase, withTallies } from '../../model/cells.js';
import { type Finding, finding } from '../../model/finding.js';
import { countOf, type Message, say } from '../../model/message.js';
import type { BaseRun, MissingBase, Run } from '../../model/run.js';
import { counted, ran } from '../../model/tally.js';
import { median } from '../../stats/summary.js';
import { BROKEN_BASE } from '../plan/retest-cases.js';
import type { Caller } from './caller.js';
import type { GitRepository } from './git.js';
import { failure, Stop } from './shell.js';

/** Identical outcomes are suspicious only if they include failures: two healthy runs often both pass everything. */
function hasSameFailures(head: Run, base: Run): boolean {
  const before = talliesByCellCase(aligned(head, base).run);
  const isAlike = [...talliesByCellCase(head)].every(
    ([place, { pass, fail }]) => before.get(place)?.pass === pass && before.get(place)?.fail === fail,
  );
  return isAlike && countsOfRun(head).fail > 0;
}

function remarksOn(base: Run, head: Run, { baseCommit, isUnchanged }: GitRepository): Finding[] {
  const attempts = countOf(ran(countsOfRun(base)), 'attempt');
  const made = say`No base run was stored, so the recheck made one, of commit ${baseCommit.slice(0, 7)} (${attempts}).`;
  const alike = say`The base run that the recheck made has exactly this commit's outcomes, failures included. If that surprises you, check that the copy of the base runs its own code, and not a shared server or install.`;
  const itself = say`The base commit is this very commit, and no tracked file has changed, so no drop can show. Name an earlier one in \`recheck-base\`.`;
  const isBroken = countsOfRun(base).pass === 0 && countsOfRun(head).pass > 0;
  return [
    finding('note', 'base-made', made),
    ...(hasSameFailures(head, base) ? [finding('note', 'base-made-alike', alike)] : []),
    ...(isUnchanged
      ? [finding('doubt', 'base-is-this-run', itself, { brief: say`the base is this very commit` })]
      : []),
    ...(isBroken
      ? [finding('doubt', 'base-made-broken', BROKEN_BASE.why, { brief: say`the base passed nothing` })]
      : []),
  ];
}

function whyUnusable(run: Run): Message | undefined {
  if (run.incomplete[0]) return run.incomplete[0];
  return counted(countsOfRun(run)) === 0 ? BROKEN_BASE.why : undefined;
}

export async function makeBase(
  caller: Caller,
  repository: GitRepository,
  head: Run,
  stored: MissingBase | undefined,
): Promise<BaseRun | MissingBase> {
  const attempts = [...talliesByCellCase(head).values()].map(ran).filter((count) => count > 0);
  try {
    const made = await caller.call({ checkout: 'base', repeat: Math.round(median(attempts)) });
    if ('unread' in made) throw failure(made.unread);
    const why = whyUnusable(made);
    if (why) throw failure(why);
    const run = withTallies(made, (tally) => ({ ...tally, attempts: undefined }));
    return { run, commit: repository.baseCommit, remarks: remarksOn(run, head, repository) };
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    const lack = stored?.missing ?? say`No base run was given.`;
    const missing = say`${lack} The recheck could not make one. ${error.ending.why}`;
    return { excusable: true, ...stored, unmade: true, missing };
  }
}
