// Where no base run is stored, the command makes one.

import { aligned } from '../../baseline/match/align.js';
import {
  cellsOf,
  countsOfRun,
  scoreWithoutThreshold,
  talliesByCellCase,
  talliesOf,
  withTallies,
} from '../../model/cells.js';
import { type Finding, finding } from '../../model/finding.js';
import { countOf, say } from '../../model/message.js';
import type { BaseRun, MissingBase, Run } from '../../model/run.js';
import { counted, ran, totalOf } from '../../model/tally.js';
import type { Caller } from './caller.js';
import type { GitRepository } from './git.js';
import { failure, Stop } from './shell.js';

const UNTRACKED = say`The copy of the base has no untracked files, such as \`.env\` or a built index: bring them in \`recheck-setup\`.`;

/** A base that passes less than this share of what the head does may be only half built. */
const WEAK = 1 / 3;

/** Nothing vouches for a base that was just made, so its results must look like those of a working copy. */
function checksOn(made: Run, head: Run): Finding[] {
  const base = aligned(head, made).run;
  // A graded score with no chosen threshold hardly ever passes, so its passes mean nothing.
  const rated = new Set(talliesOf(cellsOf(base).filter((cell) => !scoreWithoutThreshold(cell))));
  if (counted(totalOf(rated)) > 0 && totalOf(rated).pass === 0) {
    const dead = say`The base run that the recheck made passed nothing, so no drop could show. ${UNTRACKED} If the base really fails every case, a maintainer can accept this.`;
    return [finding('problem', 'base-made-broken', dead, { brief: say`the base passed nothing`, acceptable: true })];
  }
  const before = talliesByCellCase(base);
  const pairs = [...talliesByCellCase(head)].map(([place, now]) => ({ now, before: before.get(place) }));
  const shared = pairs.flatMap(({ now, before }) => (before && rated.has(before) ? [{ now, before }] : []));
  const [was, is] = [totalOf(shared.map(({ before }) => before)), totalOf(shared.map(({ now }) => now))];
  if (was.pass * counted(is) < WEAK * is.pass * counted(was)) {
    const weak = say`The base run that the recheck made passed only ${was.pass} of ${countOf(counted(was), 'attempt')}, against ${is.pass} of ${counted(is)} here. A half-built copy would do that, and could hide a drop. ${UNTRACKED}`;
    return [finding('doubt', 'base-made-weak', weak, { brief: say`the copy of the base may be half built` })];
  }
  // Identical outcomes are suspicious only if they include failures: two healthy runs often both pass everything.
  const isAlike = pairs.every(({ now, before }) => before?.pass === now.pass && before.fail === now.fail);
  const alike = say`The base run that the recheck made has exactly this commit's outcomes, failures included. If that surprises you, check that the copy of the base runs its own code, and not a shared server or install.`;
  return isAlike && countsOfRun(head).fail > 0 ? [finding('note', 'base-made-alike', alike)] : [];
}

function remarksOn(base: Run, head: Run, { baseCommit, isUnchanged }: GitRepository): Finding[] {
  const attempts = countOf(ran(countsOfRun(base)), 'attempt');
  const made = say`No base run was stored, so the recheck made one, of commit ${baseCommit.slice(0, 7)} (${attempts}). If both commits call one server, no drop can show, so a stored base is safer.`;
  const itself = say`The base commit is this very commit, so no drop can show. Name an earlier one in \`recheck-base\`.`;
  const doubt = finding('doubt', 'base-is-this-run', itself, { brief: say`the base is this very commit` });
  return [finding('advice', 'base-made', made), ...(isUnchanged ? [doubt] : []), ...checksOn(base, head)];
}

export async function makeBase(
  caller: Caller,
  repository: GitRepository,
  head: Run,
  repeat: number,
  stored: MissingBase | undefined,
): Promise<BaseRun | MissingBase> {
  try {
    const made = await caller.call({ checkout: 'base', repeat });
    if ('unread' in made) throw failure(made.unread);
    if (made.incomplete[0]) throw failure(made.incomplete[0]);
    if (counted(countsOfRun(made)) === 0) throw failure(say`No attempt on the base passed or failed. ${UNTRACKED}`);
    const run = withTallies(made, (tally) => ({ ...tally, attempts: undefined }));
    return { run, commit: repository.baseCommit, remarks: remarksOn(run, head, repository) };
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    const lack = stored?.missing ?? say`No base run was given.`;
    const missing = say`${lack} The recheck could not make one. ${error.ending.why}`;
    return { excusable: true, ...stored, unmade: true, missing };
  }
}
