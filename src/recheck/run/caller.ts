// One call of the user's command, from its flags and variables to the run that it wrote.

import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import type { Driver } from '../../model/driver.js';
import { countOf, InputError, type Message, say } from '../../model/message.js';
import type { Checkout } from '../../model/recheck.js';
import type { Case, Run } from '../../model/run.js';
import { splitLabel } from '../../results/load/find/found-file.js';
import { findOnDisk } from '../../results/load/find/on-disk.js';
import type { Loader } from '../../results/load/loader.js';
import type { Command, Layout } from './command.js';
import { SeenResults } from './freshness.js';
import { listOfCases, patternOf } from './selection.js';
import { failure, type Invocation, pathList, type Site } from './shell.js';
import type { Workspace } from './workspace.js';

export interface Call {
  checkout: Checkout;
  /** As that checkout's own results name them. Undefined for all of them. */
  cases?: Case[];
  /** The name of each case's arm. */
  arms?: Map<Case, string>;
  repeat: number;
}

export function layoutOf([line = '']: string[], { origins }: Loader, command: string, driver?: Driver): Layout {
  const isFolder = [line, splitLabel(line)?.rest ?? ''].some(
    (path) => existsSync(path) && statSync(path).isDirectory(),
  );
  const [{ file = '', label = undefined } = {}] = origins;
  return {
    fileName: isFolder ? undefined : basename(file),
    label: origins.some((other) => other.label !== undefined && other.label !== label) ? undefined : label,
    records: driver?.records && { ...driver.records, folders: recordFolders(driver.records.folder, command, origins) },
  };
}

const WHERE: Record<Checkout, Message> = { head: say`on this commit`, base: say`on the base` };

interface CallerOptions {
  command: Command;
  head: Site;
  /** Absent where there is no base commit. */
  copyBase?(): Promise<Site>;
  layout: Layout;
  /** The one that read the first runs. */
  loader: Loader;
}

export class Caller {
  private base?: Promise<Site>;
  private readonly seen: SeenResults;

  constructor(
    private readonly workspace: Workspace,
    private readonly options: CallerOptions,
  ) {
    this.seen = new SeenResults(options.loader);
  }

  /** Resolves to the fresh run, or to why there is none. */
  async call(call: Call): Promise<Run | { unread: Message }> {
    const site = await this.siteOf(call.checkout);
    const folder = this.workspace.newFolder();
    const output = this.outputIn(folder);
    const cases = call.cases ? countOf(listOfCases(call.cases).length, 'case') : say`all cases`;
    const markNewRecords = watchRecords(this.options.layout.records, site.cwd);
    const unwatch = this.workspace.onCleanUp(markNewRecords);
    const invocation = this.invocation(call, site, folder, output);
    // Eval tools exit with an error when a test fails, so only the results count.
    await this.workspace.shell.run(say`Running ${cases} ${WHERE[call.checkout]}`, invocation);
    unwatch();
    const records = markNewRecords();
    return this.read(call.checkout, site, this.options.command.driver?.records ? records : [output]);
  }

  /** The base is copied on its first call and no sooner, since its set-up could change what this commit runs. */
  private async siteOf(checkout: Checkout): Promise<Site> {
    const { head, copyBase } = this.options;
    if (checkout === 'head') return head;
    if (!copyBase) throw failure(say`It needs the base commit. Name that in \`recheck-base\`.`);
    this.base ??= copyBase();
    return this.base;
  }

  private outputIn(folder: string): string {
    const { command, layout } = this.options;
    const results = join(folder, 'results');
    mkdirSync(results);
    const { driver } = command;
    const fileName = driver ? driver.fileName?.(layout.fileName) : layout.fileName;
    return join(results, fileName ?? '');
  }

  private invocation({ checkout, cases, arms, repeat }: Call, site: Site, folder: string, output: string): Invocation {
    const { text, driver, cacheVariable } = this.options.command;
    const env: NodeJS.ProcessEnv = {
      ...site.env,
      ...driver?.env,
      ...(cacheVariable && { [cacheVariable]: join(folder, 'cache') }),
      LIFTGATE_OUTPUT: output,
      LIFTGATE_REPEAT: String(repeat),
      LIFTGATE_SIDE: checkout,
    };
    if (cases) {
      env.LIFTGATE_PATTERN = patternOf(cases);
      env.LIFTGATE_CASES = join(folder, 'cases.json');
      writeFileSync(env.LIFTGATE_CASES, JSON.stringify(listOfCases(cases, arms)));
    }
    if (!driver) return { script: text, args: [], cwd: site.cwd, env };
    if (cases && driver.pythonModules) {
      for (const [name, source] of Object.entries(driver.pythonModules(cases)))
        writeFileSync(join(folder, name), source);
      env.PYTHONPATH = pathList(env.PYTHONPATH, folder);
    }
    const selection = cases ? driver.select({ cases, pattern: patternOf(cases) }) : [];
    const args = [...driver.output(output), ...(driver.repeat?.(repeat) ?? []), ...selection];
    return { script: `${text} "$@"`, args, cwd: site.cwd, env };
  }

  private async read(checkout: Checkout, { cwd }: Site, outputs: string[]): Promise<Run | { unread: Message }> {
    const { layout } = this.options;
    const loader = this.options.loader.forRerun(cwd);
    try {
      const files = (await Promise.all(outputs.filter(existsSync).map((path) => findOnDisk(path)))).flat();
      if (files.length === 0) return { unread: this.whyNothing(checkout, outputs) };
      const { run, identities } = await loader.fromFolder(files.map((file) => ({ ...file, label: layout.label })));
      const stale = this.seen.whyStale(run, loader);
      if (stale) throw failure(say`The results ${WHERE[checkout]} ${stale}`);
      for (const identity of identities) this.seen.stamps.add(identity);
      return run;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const unread = say`The results that the command wrote ${WHERE[checkout]} cannot be read. ${error.explanation}`;
      return { unread };
    }
  }

  private whyNothing(checkout: Checkout, [output = '']: string[]): Message {
    const { command, layout } = this.options;
    const { driver } = command;
    const folder = driver?.records && layout.records?.folders[0];
    const expected = !driver
      ? say`It must write them to \`$LIFTGATE_OUTPUT\`, which was ${output}.`
      : folder
        ? say`A new record was expected in ${folder}.`
        : say`They were expected at ${output}, so check that the tool's config names no output of its own.`;
    const untracked =
      checkout === 'base'
        ? say` The copy of the base has only tracked files, and \`recheck-setup\` must bring the rest.`
        : say``;
    return say`The command wrote no results ${WHERE[checkout]}. ${expected} Its output is in the log.${untracked}`;
  }
}

// The rest is for a tool that has no flag for its output, and adds each run's record to a folder of its own.

/** The usual folder, from where the command starts with a `cd` too, and those of the first run's records. */
function recordFolders(usual: string, command: string, firstRun: { file: string }[]): string[] {
  const own = firstRun.map(({ file }) => relative('.', dirname(file))).filter((folder) => folder.endsWith(usual));
  const [, , start = '.'] = /^cd\s+(['"]?)(.+?)\1\s*&&/.exec(command) ?? [];
  return [...new Set([join(start, usual), usual, ...own])];
}

/** Returns a function that marks as a recheck's the records that have appeared since, and gives their paths. */
function watchRecords(records: Layout['records'], cwd: string): () => string[] {
  if (!records) return () => [];
  const list = () =>
    records.folders
      .map((folder) => join(cwd, folder))
      .filter(existsSync)
      .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
      .filter((path) => path.endsWith('.json'));
  const before = new Set(list());
  return () => {
    const added = list().filter((path) => !before.has(path));
    for (const path of added) writeFileSync(records.markOf(path), '');
    return added;
  };
}
