import { existsSync } from 'node:fs';
import type { Options } from '../../config/options.js';
import { InputError, say } from '../../model/message.js';
import { type NamedRun, newRun } from '../../model/run.js';
import { findOnDisk } from './find/on-disk.js';
import { type Loaded, type Loader, NoResults } from './loader.js';
import { isWorthReading } from './read-file.js';
import { refuseUnknownNames } from './refusals.js';

/** Puts `run-9` before `run-10`. */
const sortable = (name: string) => name.replace(/\d+/g, (digits) => digits.padStart(20, '0'));

/** Oldest first: by their start times if all have one, or else by name. `index` replaces a name that does not sort, such as a commit. */
export function inOrder(runs: (NamedRun & { index?: number })[]): NamedRun[] {
  const time = ({ run }: NamedRun) => Date.parse(run.startedAt ?? '');
  const areTimed = runs.every((named) => !Number.isNaN(time(named)));
  const keyOf = ({ name, index }: (typeof runs)[number]) => sortable(index === undefined ? name : `\0${index}`);
  const seen = new Map<string, number>();
  return runs
    .toSorted((a, b) => (areTimed && time(a) - time(b)) || (keyOf(a) < keyOf(b) ? -1 : 1))
    .map(({ name, run }) => {
      // One commit may have been run twice.
      const count = (seen.get(name) ?? 0) + 1;
      seen.set(name, count);
      return { name: count > 1 ? `${name} (${count})` : name, run };
    });
}

/** A file or a folder is one run, and so is each file of a glob. */
async function loadEach(loader: Loader, line: string): Promise<(NamedRun & Pick<Loaded, 'identities'>)[]> {
  if (existsSync(line)) return [{ name: line, ...(await loader.fromDisk('trend', [line])) }];
  const runs = [];
  for (const file of (await findOnDisk(line)).filter(isWorthReading)) {
    try {
      runs.push({ name: file.name, ...(await loader.fromFiles([file])) });
    } catch (error) {
      if (!(error instanceof NoResults)) throw error;
    }
  }
  if (runs.length === 0) throw new InputError(say`There is no results file at ${line}. Check the path.`);
  return runs;
}

/** The runs of a trend, oldest first. */
export async function gatherSeries(options: Options, loader: Loader): Promise<NamedRun[]> {
  const seen = new Set<string>();
  const runs: NamedRun[] = [];
  for (const line of options.results) {
    for (const { name, run, identities } of await loadEach(loader, line)) {
      if ([...identities].some((identity) => seen.has(identity)))
        loader.log(say`Skipped ${name}: the same run was already read.`);
      else runs.push({ name, run });
      for (const identity of identities) seen.add(identity);
    }
  }
  if (runs.length < 2)
    throw new InputError(
      say`\`liftgate trend\` takes two runs or more, each a file or a folder. For a folder of runs, write \`liftgate trend runs/*\`.`,
    );

  const ordered = inOrder(runs);
  refuseUnknownNames(ordered.at(-1)?.run ?? newRun(), options.policy, options.arms);
  return ordered;
}
