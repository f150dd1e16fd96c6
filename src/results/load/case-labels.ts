import { entryOf } from '../../model/collections.js';
import type { Eval } from '../../model/run.js';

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
