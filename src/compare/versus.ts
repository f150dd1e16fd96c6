import type { Cell } from '../model/run.js';
import { compare } from './estimate.js';
import { liftMethod } from './lift.js';
import { passRate } from './measures.js';
import type { RateEstimate } from './methods/rate-estimate.js';
import { type Pairing, pairUp } from './pairing.js';

/** A cell set against another: its control, or itself in another run. */
export interface Versus extends Pairing {
  other: Cell;
  /** Absent where the two have nothing counted to compare. */
  estimate?: RateEstimate;
}

export function versus(cell: Cell, other: Cell, family: boolean, strict = false): Versus {
  const { cases, size, byCase } = pairUp(cell.cases, other.cases, family);
  return { cases, size, byCase, other, estimate: compare(cases, passRate, liftMethod(byCase, strict)) };
}
