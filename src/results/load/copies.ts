// Tools that leave one run in several files, or several runs in one folder.

import { cellsOf, countsOfRun, talliesOf } from '../../model/cells.js';
import { groupBy } from '../../model/collections.js';
import { lastStep } from '../../model/names.js';
import type { Run } from '../../model/run.js';
import { counted } from '../../model/tally.js';
import { isTableName } from '../syntax/source.js';
import type { FoundFile } from './find/found-file.js';

const LM_EVAL_FILE = /^(samples_.+|results)_(\d{4}-\d\d-\d\dT[\d.-]+)\.jsonl?$/;

const folderOf = ({ name, label }: FoundFile) => `${label}\0${name.slice(0, -lastStep(name).length)}`;

/** lm-evaluation-harness keeps its earlier runs, so of the files that a folder has for a task, only the newest counts. */
function outdated(files: FoundFile[]): Set<FoundFile> {
  const dated = files.filter(({ named, name }) => !named && LM_EVAL_FILE.test(lastStep(name)));
  const series = groupBy(dated, (file) => `${folderOf(file)}${LM_EVAL_FILE.exec(lastStep(file.name))?.[1]}`);
  return new Set([...series.values()].flatMap((same) => same.toSorted((a, b) => (a.name < b.name ? 1 : -1)).slice(1)));
}

function mayBeCopy({ name }: FoundFile): boolean {
  return isTableName(name) || lastStep(name) === '.latest_run_full.json';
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

/** Keeps a run from counting twice. Files that may be copies are read last, and held against the others. */
export class CopyWatch {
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
    // DeepEval's two hidden files can even hold different runs.
    if (!isTableName(file.name))
      return beside.find((other) => lastStep(other.file.name) === '.latest_test_run.json')?.file;
    return beside.find(
      (other) => other.size === own.size && (stemOf(other.file) === stemOf(file) || other.content === own.content),
    )?.file;
  }
}
