import type { MeasuredCell, MeasuredEval } from '../compare/measured-cell.js';
import { groupBy } from '../model/collections.js';

export const FACTORS = ['environment', 'harness', 'model'] as const;

/** Two cells of one eval that differ in one factor only. */
export interface FactorPair {
  factor: (typeof FACTORS)[number];
  level: MeasuredCell;
  reference: MeasuredCell;
}

/** Each variant against its control, and each harness against the first one that ran the same arm. */
export function factorPairs({ evaluation, cells }: MeasuredEval): FactorPair[] {
  const byCell = new Map(cells.map((measured) => [measured.cell, measured]));
  const arms = cells.flatMap((level): FactorPair[] => {
    const reference = level.lift && byCell.get(level.lift.other);
    return reference ? [{ factor: evaluation.swapped ? 'harness' : 'environment', level, reference }] : [];
  });
  const byArm = groupBy(cells, ({ cell }) => `${cell.arm}\0${cell.sandbox}`);
  const harnesses = [...byArm.values()].flatMap(([reference, ...others]) =>
    others.flatMap((level): FactorPair[] => {
      if (!reference) return [];
      const sameAgent = level.cell.agent !== undefined && level.cell.agent === reference.cell.agent;
      return [{ factor: evaluation.swapped ? 'environment' : sameAgent ? 'model' : 'harness', level, reference }];
    }),
  );
  return [...arms, ...harnesses];
}
