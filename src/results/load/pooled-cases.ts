import { entryOf } from '../../model/collections.js';
import { FILE_TAG, lastStep } from '../../model/names.js';
import type { Eval } from '../../model/run.js';

interface FileCases {
  file: string;
  keysByCell: string[][];
}

/** Remembers which file each case came from. Where files with different cases feed one eval, that is a tag. */
export class FileTags {
  private readonly byEval = new Map<string, FileCases[]>();

  note({ id, cells }: Eval, file: string): void {
    const keysByCell = [...cells.values()].map(({ cases }) => [...cases.keys()]);
    entryOf(this.byEval, id, (): FileCases[] => []).push({ file, keysByCell });
  }

  apply({ id, cells }: Eval): void {
    const sources = this.byEval.get(id) ?? [];
    if (sources.length < 2) return;
    const pairs = sources.flatMap(({ file, keysByCell }) => keysByCell.flat().map((key) => [key, file] as const));
    const fileOf = new Map(pairs);
    // Files that share cases are repeats of each other, so their names are not slices.
    if (pairs.some(([key, file]) => fileOf.get(key) !== file)) return;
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

/** Numbers the cases whose labels are alike, as when long inputs start the same. */
export function tellLabelsApart({ cells }: Eval): void {
  const keysByLabel = new Map<string, Set<string>>();
  for (const { cases } of cells.values()) {
    for (const { case: ofCase } of cases.values()) {
      if (ofCase.label !== ofCase.key) entryOf(keysByLabel, ofCase.label, () => new Set<string>()).add(ofCase.key);
    }
  }
  for (const [label, keys] of keysByLabel) {
    if (keys.size < 2) continue;
    [...keys].sort().forEach((key, index) => {
      for (const { cases } of cells.values()) {
        const tally = cases.get(key);
        if (tally) tally.case = { ...tally.case, label: `${label} (${index + 1})` };
      }
    });
  }
}
