// A recheck's attempts count only if they are new, and are of the same model, arm and question as the first run's.

import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { aligned } from '../../baseline/match/align.js';
import { cellsOf, countsOfRun, talliesByCellCase, talliesOf } from '../../model/cells.js';
import { type Message, say } from '../../model/message.js';
import type { CaseTally, Run } from '../../model/run.js';
import { counted, ran } from '../../model/tally.js';
import type { Loader } from '../../results/load/loader.js';
import { failure } from './shell.js';

/** Inspect numbers the samples that have no id, after any shuffle. A named case's input may hold a date, and so vary. */
function isAnotherQuestion(first: CaseTally, fresh: CaseTally, asked: Set<number | undefined>): boolean {
  if (!/^\d+$/.test(first.case.key)) return false;
  if (first.case.inputs && fresh.case.inputs) return first.case.inputs !== fresh.case.inputs;
  // A transcript may vary too, so it counts only where it is another case's.
  if (first.question === undefined || fresh.question === undefined || first.hasOtherQuestions) return false;
  return fresh.question !== first.question && asked.has(fresh.question);
}

/** The fresh run under the first run's names. Ends the recheck if it tested something else. */
export function alignedWithFirst(first: Run, fresh: Run): Run {
  const { run, matches } = aligned(first, fresh);
  const swap = matches.find(({ kind }) => kind === 'harness' || kind === 'arm');
  // A run that crashed may not name its model.
  if (swap && counted(countsOfRun(fresh)) > 0)
    throw failure(
      say`Its results are of ${swap.before}, and the first run's are of ${swap.after}. Give \`recheck\` the flags and variables that the first run had.`,
    );
  const before = talliesByCellCase(first);
  const asked = new Set([...before.values()].map(({ question }) => question));
  for (const [key, again] of talliesByCellCase(run)) {
    const own = before.get(key);
    if (own && isAnotherQuestion(own, again, asked))
      throw failure(
        say`Case ${own.case.key} had another input than in the first run, so its number names no one case. Give each case a stable id, or shuffle with a fixed seed.`,
      );
  }
  return run;
}

/** Files are called a replay once the odds against their being alike by chance reach this. */
const ODDS = 1000;
/** So many different durations do not all recur by chance. */
const DISTINCT_TIMES = 5;

function digestOf({ origins }: Loader): string {
  const digest = createHash('sha256');
  for (const { file } of origins)
    if (statSync(file, { throwIfNoEntry: false })?.isFile()) digest.update(readFileSync(file));
  return digest.digest('hex');
}

/** The orders in which a case's passes and fails could have come. */
function ordersOf({ pass, fail }: CaseTally): number {
  let orders = 1;
  for (let taken = 1; taken <= fail; taken++) orders *= (pass + taken) / taken;
  return orders;
}

/** Cases that always pass or always fail give the same bytes honestly, so sameness alone proves nothing. */
function isTooAlike(run: Run, earlierCopies: number): boolean {
  const tallies = talliesOf(cellsOf(run));
  const orders = tallies.reduce((product, tally) => product * ordersOf(tally), 1);
  return orders ** earlierCopies >= ODDS || new Set(tallies.flatMap(({ time }) => time)).size >= DISTINCT_TIMES;
}

/** What the first run and each call since have written. */
export class SeenResults {
  /** The runs' ids, start times and paths. */
  readonly stamps: Set<string>;
  /** Results with no id and no start time can be told apart only by their bytes. */
  private readonly digests: string[];

  constructor(first: Loader) {
    this.stamps = new Set(first.runStamps);
    this.digests = [digestOf(first)];
  }

  /** Why the run that `loader` has read is not new, to follow "The results". */
  whyStale(run: Run, loader: Loader): Message | undefined {
    if ([...loader.runStamps].some((stamp) => this.stamps.has(stamp)))
      return say`have the id or the start time of an earlier run, so they are not fresh. The command must run the evals again.`;
    if (loader.runStamps.size === 0) {
      const digest = digestOf(loader);
      const copies = this.digests.filter((earlier) => earlier === digest).length;
      this.digests.push(digest);
      if (copies > 0 && isTooAlike(run, copies))
        return say`are byte for byte those of an earlier call, so they are not fresh. The command must run the evals again, with no cache and no fixed seed.`;
    }
    const isCached = run.replays > ran(countsOfRun(run)) / 2;
    return isCached ? say`were mostly replayed from a cache. Turn it off in \`recheck\`.` : undefined;
  }
}
