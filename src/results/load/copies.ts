// Tools that leave one run in several files, or several runs in one folder.

import { cellsOf, countsOfRun, talliesOf } from '../../model/cells.js';
import { groupBy } from '../../model/collections.js';
import { lastStep } from '../../model/names.js';
import type { Run } from '../../model/run.js';
import { counted } from '../../model/tally.js';
import { isTableName } from '../syntax/source.js';
import { FILE_LAYOUTS } from '../tools/index.js';
import type { FoundFile } from './find/found-file.js';

const folderOf = ({ name, label }: FoundFile) => `${label}\0${name.slice(0, -lastStep(name).length)}`;

/** The part of a file's name that is the same in each run, if its tool keeps earlier runs. */
function undatedName({ name }: FoundFile): string | undefined {
  return FILE_LAYOUTS.map(({ datedName }) => datedName?.exec(lastStep(name))?.[1]).find(Boolean);
}

/** The files whose folder holds a later run. */
function outdated(files: FoundFile[]): Set<FoundFile> {
  const dated = files.filter((file) => !file.named && undatedName(file));
  const series = groupBy(dated, (file) => `${folderOf(file)}${undatedName(file)}`);
  return new Set([...series.values()].flatMap((same) => same.toSorted((a, b) => (a.name < b.name ? 1 : -1)).slice(1)));
}

/** The name of the file that this one duplicates, if its tool writes both. */
function originalName({ name }: FoundFile): string | undefined {
  return FILE_LAYOUTS.find(({ duplicate }) => duplicate?.copy === lastStep(name))?.duplicate?.original;
}

function mayBeCopy(file: FoundFile): boolean {
  return isTableName(file.name) || originalName(file) !== undefined;
}

/** What a run holds, whatever its format calls its evals and cells. */
function contentOf(runs: Run[]): string {
  const tallies = talliesOf(runs.flatMap(cellsOf));
  return tallies
    .map(({ case: { label }, pass, fail, error }) => `${label} ${pass} ${fail} ${error}`)
    .sort()
    .join();
}

const sizeOf = (runs: Run[]) =>
  runs.map(countsOfRun).reduce((size, counts) => size + counted(counts) + counts.error, 0);
const stemOf = (file: FoundFile) => `${file.label}\0${file.name.replace(/\.\w+$/, '')}`;

/** Keeps a run from counting twice. Files that may be copies are read last, and compared with the others. */
export class DuplicateFilter {
  /** In the order in which to read them. */
  readonly files: FoundFile[];
  readonly outdated: Set<FoundFile>;
  private readonly originals: { file: FoundFile; size: number; content: string }[] = [];
  private readonly isNeeded: boolean;

  constructor(found: FoundFile[]) {
    this.outdated = outdated(found);
    this.files = found
      .filter((file) => !this.outdated.has(file))
      .sort((a, b) => Number(mayBeCopy(a)) - Number(mayBeCopy(b)));
    this.isNeeded = this.files.some(mayBeCopy);
  }

  /** The file that already gave this run, if one did. */
  originalOf(file: FoundFile, runs: Run[]): FoundFile | undefined {
    if (!this.isNeeded) return undefined;
    const own = { file, size: sizeOf(runs), content: contentOf(runs) };
    if (!mayBeCopy(file)) return void this.originals.push(own);
    const beside = this.originals.filter((other) => folderOf(other.file) === folderOf(file));
    if (!isTableName(file.name)) return beside.find((other) => lastStep(other.file.name) === originalName(file))?.file;
    return beside.find(
      (other) => other.size === own.size && (stemOf(other.file) === stemOf(file) || other.content === own.content),
    )?.file;
  }
}
