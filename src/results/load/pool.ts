import { cellsOf, countsOfRun, identityOf, renamed } from '../../model/cells.js';
import { entryOf } from '../../model/collections.js';
import type { UnreadRows } from '../../model/columns.js';
import { distinct, InputError, listOf, say } from '../../model/message.js';
import { changedParts, isSameCommit } from '../../model/provenance.js';
import { type Case, type Cell, type Eval, newRun, type Recorded, type Run, strictness } from '../../model/run.js';
import { poolInto } from '../../model/tally.js';
import { FileTags, tellLabelsApart } from './pooled-cases.js';
import { poolRoutedModels } from './routed-models.js';

const hasSeveralHarnesses = (cells: Iterable<Cell>) => new Set([...cells].map(({ harness }) => harness)).size > 1;

/** An eval whose harness is called `label`. Where it has several, the label goes before each, so that none are pooled. */
function labelled(evaluation: Eval, label: string, prefix: boolean): Eval {
  const several = prefix || hasSeveralHarnesses(evaluation.cells.values());
  const cells = [...evaluation.cells.values()].map((cell) =>
    renamed(cell, { harness: several ? `${label}:${cell.harness}` : label }),
  );
  return { ...evaluation, cells: new Map(cells.map((cell) => [identityOf(cell), cell])) };
}

const OTHER_RUNS = say`Everything in \`results\` must be evidence about one commit: pass the base branch's run as \`base\` (or use \`liftgate compare BASE HEAD\`), and earlier runs as \`history\`.`;

export interface Origin {
  file: string;
  label?: string;
}

/** Shards that disagree on a cell's policy get the stricter one. Their stored verdicts are dropped, since each covers only its own shard. */
function stricterPolicy(first?: Recorded, second?: Recorded): Recorded | undefined {
  if (!first) return second && { ...second, outcome: undefined };
  if (!second) return stricterPolicy(second, first);
  const minLifts = [first.minLift, second.minLift].filter((minLift) => minLift !== undefined);
  return {
    gate: strictness(second.gate) > strictness(first.gate) ? second.gate : first.gate,
    minLift: minLifts.length > 0 ? Math.max(...minLifts) : undefined,
    bestOf: first.bestOf,
  };
}

/** A case has the tags of every file that holds it, whatever their order. */
function withTags(ofCase: Case, tags: Case['tags'] = []): Case {
  const own = ofCase.tags ?? [];
  const more = tags.filter(([name, value]) => !own.some((tag) => tag[0] === name && tag[1] === value));
  return more.length > 0 ? { ...ofCase, tags: [...own, ...more] } : ofCase;
}

function poolCell(into: Cell, from: Cell, evalId: string, file: string): void {
  for (const [caseKey, tally] of from.cases) {
    const known = into.cases.get(caseKey);
    if (known) known.case = withTags(known.case, tally.case.tags);
    const changed = changedParts(known?.case.fingerprint, tally.case.fingerprint);
    if (changed.length === 0) continue;
    throw new InputError(
      say`${file} ran ${from.key} of ${evalId} under another fingerprint than an earlier file did (${listOf(changed)} changed), so they are not repeats. ${OTHER_RUNS}`,
    );
  }
  poolInto(into, from);
  into.recorded = stricterPolicy(into.recorded, from.recorded);
  if (changedParts(into.fingerprint, from.fingerprint).length > 0) into.fingerprint = undefined;
  if (from.role === 'variant') into.role = 'variant';
}

function sharesCases({ cells }: Eval, other: Eval | undefined): boolean {
  return [...cells].some(([identity, { cases }]) => {
    const known = other?.cells.get(identity)?.cases;
    return known && [...cases.keys()].some((key) => known.has(key));
  });
}

function poolAmong(evals: Map<string, Eval>, from: Eval, file: string): void {
  const into = entryOf(evals, from.id, () => from);
  if (into === from) return;
  into.declaredCases = Math.max(into.declaredCases, from.declaredCases);
  into.unchecked &&= from.unchecked;
  into.nonBlocking &&= from.nonBlocking;
  for (const question of from.questions) into.questions.push(question);
  for (const [identity, cell] of from.cells) {
    const known = into.cells.get(identity);
    if (known) poolCell(known, cell, into.id, file);
    else into.cells.set(identity, cell);
  }
}

/** Pools the cells that name no harness into the only one that does. */
function adoptUnknownHarness({ cells }: Eval): void {
  const [known, another] = [...cells.values()].filter(({ harnessUnknown }) => !harnessUnknown);
  if (!known || another) return;
  for (const [identity, cell] of cells) if (cell.harnessUnknown && cells.delete(identity)) poolInto(known, cell);
}

/** The files under one label, or under none. */
interface LabelGroup {
  evals: Map<string, Eval>;
  file: string;
  /** One of its files has several harnesses, so the label goes before each and does not replace them. */
  prefix: boolean;
  starts: { file: string; at: number }[];
}

const DAY_MS = 86_400_000;

function daysApartIn({ starts }: LabelGroup): Run['daysApart'] {
  const known = starts.filter(({ at }) => !Number.isNaN(at)).sort((a, b) => a.at - b.at);
  const [oldest, newest] = [known[0], known.at(-1)];
  return oldest && newest && newest.at - oldest.at > DAY_MS ? { oldest: oldest.file, newest: newest.file } : undefined;
}

/** Bounds the memory that a run of many files takes. */
const MOST_UNREAD_ROWS = 100_000;

/** Folds the files of one commit into one run, a file at a time. */
export class RunPool {
  private readonly pooled = newRun();
  /** A label is applied last, once all the harnesses under it are known. */
  private readonly byLabel = new Map<string | undefined, LabelGroup>();
  private readonly seen = new Map<string, { file: string; counts: string }>();
  private readonly commits = new Map<string | undefined, { file: string; commit: string }>();
  private readonly fileTags = new FileTags();
  private readonly standIns: [Run, Origin][] = [];
  private unreadRows = 0;

  /** False if the run is already in the pool. */
  add(run: Run, origin: Origin): boolean {
    if (run.standIn) {
      this.standIns.push([run, origin]);
      return true;
    }
    if (this.isRepeat(run, origin)) return false;
    this.refuseOtherCommit(run, origin);
    this.absorb(run, origin);
    return true;
  }

  finish(): Run {
    for (const [run, origin] of this.standIns.splice(0)) {
      if (!this.isRepeat(run, origin)) this.absorb(run, origin);
    }
    for (const [label, { evals, file, prefix }] of this.byLabel) {
      if (poolRoutedModels([...evals.values()])) this.pooled.isRouted = true;
      for (const each of evals.values()) adoptUnknownHarness(each);
      for (const each of evals.values())
        poolAmong(this.pooled.evals, label === undefined ? each : labelled(each, label, prefix), file);
    }
    for (const evaluation of this.pooled.evals.values()) {
      this.fileTags.apply(evaluation);
      tellLabelsApart(evaluation);
    }
    const daysApart = [...this.byLabel.values()].map(daysApartIn).find(Boolean);
    return { ...this.pooled, daysApart, notes: distinct(this.pooled.notes) };
  }

  private keepUnread(sample: UnreadRows): void {
    this.unreadRows += sample.rows.length;
    this.pooled.unreadRows ??= [];
    if (this.unreadRows <= MOST_UNREAD_ROWS) this.pooled.unreadRows.push(sample);
  }

  private isRepeat(run: Run, { file, label }: Origin): boolean {
    if (run.id === undefined) return false;
    const key = `${label}\0${run.id}`;
    const counts = JSON.stringify(countsOfRun(run));
    const earlier = this.seen.get(key);
    if (!earlier) this.seen.set(key, { file, counts });
    else if (earlier.counts !== counts && !run.standIn) {
      throw new InputError(
        say`${earlier.file} and ${file} both claim to be run ${run.id}, but hold different results. Name only one of them.`,
      );
    }
    return earlier !== undefined;
  }

  /** Files under different labels are compared and never pooled, so each label may have its own commit. */
  private refuseOtherCommit({ commit }: Run, { file, label }: Origin): void {
    if (!commit) return;
    const earlier = entryOf(this.commits, label, () => ({ file, commit }));
    if (isSameCommit(earlier.commit, commit)) return;
    throw new InputError(
      say`${earlier.file} is from commit ${earlier.commit.slice(0, 7)} and ${file} from ${commit.slice(0, 7)}. ${OTHER_RUNS}`,
    );
  }

  private absorb(run: Run, { file, label }: Origin): void {
    const { pooled } = this;
    const isFirst = this.byLabel.size === 0;
    pooled.driver = isFirst || pooled.driver === run.driver ? run.driver : undefined;
    pooled.command = isFirst || pooled.command === run.command ? run.command : undefined;
    pooled.repeatCommand = pooled.command === undefined ? undefined : run.repeatCommand;
    const group = entryOf(this.byLabel, label, () => ({ evals: new Map(), file, prefix: false, starts: [] }));
    group.starts.push({ file, at: Date.parse(run.startedAt ?? run.stamp ?? '') });
    group.prefix ||= label !== undefined && hasSeveralHarnesses(cellsOf(run));
    for (const evaluation of run.evals.values()) {
      // File names make no useful tag where a job writes a file for each attempt.
      if (run.shard === undefined && !run.standIn) this.fileTags.note(evaluation, file);
      pooled.pooledRepeats ||= sharesCases(evaluation, group.evals.get(evaluation.id));
      poolAmong(group.evals, evaluation, file);
    }
    for (const problem of run.incomplete) pooled.incomplete.push(problem);
    pooled.cautions.push(...run.cautions);
    pooled.notes.push(...distinct(run.notes));
    pooled.replays += run.replays;
    pooled.storesChecks ||= run.storesChecks;
    pooled.isTable ||= run.isTable;
    for (const sample of run.unreadRows ?? []) this.keepUnread(sample);
    pooled.restriction ??= run.restriction;
    pooled.commit ||= run.commit;
    pooled.startedAt ??= run.startedAt;
    pooled.stopsAtFailure ||= run.stopsAtFailure;
    pooled.namedScores ||= run.namedScores;
  }
}
