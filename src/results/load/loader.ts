import { dirname, join } from 'node:path';
import type { Options } from '../../config/options.js';
import { settingIn } from '../../config/policy.js';
import { hasAttempts } from '../../model/cells.js';
import type { Artifact } from '../../model/hosting.js';
import { ReadQuota } from '../../model/limits.js';
import { InputError, listOf, type Message, say, trusted } from '../../model/message.js';
import type { Run } from '../../model/run.js';
import type { ReadOptions } from '../reader.js';
import { DuplicateFilter } from './copies.js';
import { DecidingScore } from './deciding-score.js';
import { type Find, type FoundFile, filesOfLine } from './find/found-file.js';
import { findOnDisk } from './find/on-disk.js';
import { grade } from './grade/grade.js';
import { type Origin, RunPool } from './pool.js';
import { isWorthReading, readFile } from './read-file.js';
import { withRoles } from './roles.js';
import { withUnstartedControlsErrored } from './unstarted-controls.js';

/** No line matched a results file. `allow-empty` excuses this, and nothing less complete. */
export class NoResults extends InputError {}

export const HIDDEN_FOLDERS = say`\`actions/upload-artifact\` leaves out hidden folders such as \`.reeval\` unless \`include-hidden-files\` is true.`;

/** One commit's results, and what they were read from. */
export interface Loaded {
  run: Run;
  /** How many result files, or artifacts, added a run. */
  shards: number;
  emptyFiles: string[];
  /** The ids and paths of its runs, so that history does not count them again. */
  identities: Set<string>;
}

/** Files that must hold results between them: those of one line, or of one artifact. */
interface FileGroup {
  name: string;
  files: FoundFile[];
}

async function fileGroupsOf(lines: string[], find: Find): Promise<FileGroup[]> {
  const groups: FileGroup[] = [];
  for (const line of lines) groups.push({ name: line, files: await filesOfLine(line, find) });
  return groups;
}

/** What counts of a file's run, if anything does. */
type Narrow = (run: Run, file: FoundFile) => Run | undefined;

/** Reads files into runs, one at a time and within the limits that one gate shares. */
export class Loader {
  /** The paths of the files that held results, or that failed to parse as results. */
  readonly filesRead = new Set<string>();
  /** The files that were pooled, in order. */
  readonly origins: Origin[] = [];
  /** The ids and start times of the runs read, by which a recheck detects stale results. */
  readonly runStamps = new Set<string>();
  decidingScore = new DecidingScore();
  /** Whether anything needs the attempts' inputs and outputs. Some formats are slower to read with them. */
  readsTexts: boolean;
  /** Whether to keep a sample of the columns that nothing reads. Only this run and its base need one. */
  keepsUnread = false;
  /** Whether a router chose the models of the first run that was read, which is the head. */
  private isRouted?: boolean;
  private quota = new ReadQuota();

  constructor(
    private readonly options: Options,
    readonly log: (message: Message) => void,
    private readonly rerun?: Pick<ReadOptions, 'root' | 'isRouted'>,
  ) {
    const allowsTrades = options.policy.layers.some(({ settings }) => settings.allowTrades);
    this.readsTexts = options.htmlOutputs || options.recheck !== undefined || allowsTrades;
  }

  /** A loader for a recheck's results, written in `root`. It uses the same deciding score, and keeps single attempts. */
  forRerun(root: string): Loader {
    const loader = new Loader(this.options, () => {}, { root, isRouted: this.isRouted });
    loader.decidingScore = this.decidingScore;
    return loader;
  }

  /** Call this before reading the same files again, so that they count against the limits once. */
  startAgain(): void {
    this.quota = new ReadQuota();
  }

  async fromDisk(input: string, lines: string[]): Promise<Loaded> {
    const missing = (unmatched: string[]) =>
      say`\`${trusted(input)}\` matches no results file at ${listOf(unmatched)}. Check the path, and that the step or job which writes it ran.`;
    return this.pool([await fileGroupsOf(lines, findOnDisk)], missing);
  }

  fromFiles(files: FoundFile[], narrow?: Narrow): Promise<Loaded> {
    const groups = files.map((file) => ({ name: file.name, files: [file] }));
    return this.pool([groups], (unmatched) => say`${listOf(unmatched)} holds no results.`, narrow);
  }

  /** At least one of the files must hold results. */
  fromFolder(files: FoundFile[]): Promise<Loaded> {
    return this.pool([[{ name: '', files }]], () => say`No file of them is in a format that liftgate reads.`);
  }

  /** Every artifact must hold results, and every line must match in one of them. */
  async fromArtifacts(artifacts: (Artifact & { label?: string })[], lines: string[]): Promise<Loaded> {
    const { openArtifact } = await import('./find/in-artifact.js');
    const downloads = new ReadQuota();
    for (const { name, size } of artifacts) downloads.claim(name, size);
    async function* batches() {
      for (const artifact of artifacts) {
        const find = await openArtifact(artifact, artifact.label);
        const groups = await fileGroupsOf(lines, find);
        const files = lines.length > 0 ? groups.flatMap((group) => group.files) : await find('**');
        yield [...groups, { name: artifact.name, files }];
      }
    }
    const missing = (unmatched: string[]) =>
      say`No results file was found for ${listOf(unmatched)} among the artifacts. Check what was uploaded: ${HIDDEN_FOLDERS}`;
    return this.pool(batches(), missing);
  }

  private async runsIn(file: FoundFile): Promise<Run[] | undefined> {
    const beside = (name: string) => {
      this.filesRead.add(join(dirname(file.name), name));
      return file.beside(name);
    };
    this.filesRead.add(file.name);
    const { policy, arms, htmlOutputs, recheck } = this.options;
    const columns = settingIn(policy.layers, 'columns')?.value;
    const readOptions = { arms, columns, beside, withTexts: this.readsTexts, root: process.cwd(), ...this.rerun };
    const readings = await readFile(file, readOptions, this.quota);
    if (!readings) this.filesRead.delete(file.name);
    return readings?.map((reading) => {
      for (const mark of [reading.id, reading.startedAt, reading.stamp]) if (mark) this.runStamps.add(mark);
      const options = {
        keepsAttempts: this.rerun !== undefined,
        keepsTexts: this.readsTexts && htmlOutputs,
        keepsAnswers: this.readsTexts && recheck !== undefined,
        pickMain: this.decidingScore.picker,
      };
      const run = grade(reading, policy, file.name, options);
      this.decidingScore.record(reading.scoring);
      return this.keepsUnread ? run : { ...run, unreadRows: undefined };
    });
  }

  private async pool(
    batches: Iterable<FileGroup[]> | AsyncIterable<FileGroup[]>,
    missing: (names: string[]) => Message,
    narrow: Narrow = (run) => run,
  ): Promise<Loaded> {
    const pool = new RunPool();
    const emptyFiles: string[] = [];
    const shards = new Set<string>();
    const identities = new Set<string>();
    const matched = new Map<string, boolean>();
    const withResults = new Set<string>();
    const keyOf = ({ label, identity }: FoundFile) => `${label}\0${identity}`;

    for await (const groups of batches) {
      const files = new Map<string, FoundFile>();
      for (const file of groups.flatMap((group) => group.files).filter(isWorthReading)) {
        if (!files.get(keyOf(file))?.named) files.set(keyOf(file), file);
      }
      const duplicates = new DuplicateFilter([...files.values()]);
      for (const { name } of duplicates.outdated) this.log(say`Skipped ${name}: its folder holds a later run.`);
      for (const { name, size, isArchiveOnDisk } of duplicates.files)
        this.quota.claim(name, isArchiveOnDisk ? 0 : size);

      for (const file of duplicates.files) {
        const key = keyOf(file);
        const runs = (await this.runsIn(file))?.flatMap((run) => narrow(run, file) ?? []);
        if (!runs) {
          this.log(say`Skipped ${file.name}: it holds no eval results.`);
          continue;
        }
        withResults.add(key);
        if (runs.length === 0) {
          this.log(say`Skipped ${file.name}: all of it was run again later.`);
          continue;
        }
        const original = duplicates.originalOf(file, runs);
        if (original) {
          this.log(say`Skipped ${file.name}: ${original.name} stands for that run.`);
          continue;
        }
        if (!runs.some((run) => hasAttempts(run) || run.incomplete.length > 0)) emptyFiles.push(file.name);
        for (const identity of [file.identity, ...runs.flatMap(({ id }) => id ?? [])]) identities.add(identity);
        const origin = { file: file.name, label: file.label };
        this.origins.push(origin);
        const added = runs.filter((run) => pool.add(run, origin));
        if (added.length > 0) shards.add(file.shard ?? runs[0]?.shard ?? key);
        else this.log(say`Skipped ${file.name}: the same run was already read.`);
      }
      for (const { name, files: own } of groups)
        matched.set(name, matched.get(name) || own.some((file) => withResults.has(keyOf(file))));
    }

    const unmatched = [...matched].flatMap(([name, found]) => (found ? [] : [name]));
    if (unmatched.length > 0) throw new (withResults.size === 0 ? NoResults : InputError)(missing(unmatched));
    const run = withUnstartedControlsErrored(withRoles(pool.finish(), this.options.policy));
    this.isRouted ??= run.isRouted ?? false;
    return { run, shards: shards.size, emptyFiles, identities };
  }
}
