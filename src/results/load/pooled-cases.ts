import { talliesOf } from '../../model/cells.js';
import { entryOf, groupBy } from '../../model/collections.js';
import { FILE_TAG, lastStep, type Tag } from '../../model/names.js';
import type { Eval } from '../../model/run.js';

/** Remembers which file each case came from. Where files with different cases feed one eval, that is a tag. */
export class FileTags {
  private readonly byEval = new Map<string, { file: string; keys: string[] }[]>();

  note({ id, cells }: Eval, file: string): void {
    const keys = [...cells.values()].flatMap(({ cases }) => [...cases.keys()]);
    entryOf(this.byEval, id, () => []).push({ file, keys });
  }

  apply({ id, cells }: Eval): void {
    const sources = this.byEval.get(id) ?? [];
    if (sources.length < 2) return;
    const pairs = sources.flatMap(({ file, keys }) => keys.map((key) => [key, file] as const));
    const fileOf = new Map(pairs);
    // Files that share cases are repeats of each other, so their names are not slices.
    if (pairs.some(([key, file]) => fileOf.get(key) !== file)) return;
    const files = new Set(fileOf.values());
    if (files.size < 2) return;

    const namesDiffer = new Set([...files].map(lastStep)).size === files.size;
    for (const tally of talliesOf([...cells.values()])) {
      const file = fileOf.get(tally.case.key);
      if (!file) continue;
      const tag: Tag = [FILE_TAG, namesDiffer ? lastStep(file) : file];
      tally.case = { ...tally.case, tags: [...(tally.case.tags ?? []), tag] };
    }
  }
}

/** Numbers the cases whose labels are alike, as when long inputs start the same. */
export function tellLabelsApart({ cells }: Eval): void {
  const labelled = talliesOf([...cells.values()]).filter(({ case: { label, key } }) => label !== key);
  for (const [label, alike] of groupBy(labelled, (tally) => tally.case.label)) {
    const keys = [...new Set(alike.map((tally) => tally.case.key))].sort();
    if (keys.length < 2) continue;
    for (const [index, key] of keys.entries()) {
      for (const { cases } of cells.values()) {
        const tally = cases.get(key);
        if (tally) tally.case = { ...tally.case, label: `${label} (${index + 1})` };
      }
    }
  }
}
