import { entryOf } from '../model/collections.js';
import { lastStep } from '../model/names.js';
import type { Eval } from '../model/run.js';
import { FILE_TAG } from '../model/tags.js';

interface Source {
  file: string;
  keysByCell: string[][];
}

/** Remembers which file each case came from. Where files with different cases feed one eval, that is a tag. */
export class FileTags {
  private readonly byEval = new Map<string, Source[]>();

  note({ id, cells }: Eval, file: string): void {
    const keysByCell = [...cells.values()].map(({ cases }) => [...cases.keys()]);
    entryOf(this.byEval, id, (): Source[] => []).push({ file, keysByCell });
  }

  apply({ id, cells }: Eval): void {
    const sources = this.byEval.get(id) ?? [];
    if (sources.length < 2) return;
    // Sorted, so that a case in two files goes by the same one whatever their order.
    const sorted = sources.toSorted((a, b) => (a.file < b.file ? 1 : -1));
    const fileOf = new Map(sorted.flatMap(({ file, keysByCell }) => keysByCell.flat().map((key) => [key, file])));
    const files = new Set(fileOf.values());
    if (files.size < 2) return;

    const namesDiffer = new Set([...files].map(lastStep)).size === files.size;
    for (const { cases } of cells.values()) {
      for (const [key, tally] of cases) {
        const file = fileOf.get(key);
        if (file)
          tally.case = {
            ...tally.case,
            tags: [...(tally.case.tags ?? []), [FILE_TAG, namesDiffer ? lastStep(file) : file]],
          };
      }
    }
  }
}
