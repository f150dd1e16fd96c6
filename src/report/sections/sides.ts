import type { Line } from '../blocks.js';
import type { SuiteName } from '../types/suite.js';
import type { JobContext } from './footer.js';

/** What the two sides of a comparison are called. */
export interface Sides {
  before: Line;
  after: Line;
}

export function sidesOf({ against, arm }: Partial<SuiteName>, { baseBranch }: JobContext): Sides {
  const thisRun = [baseBranch === undefined ? 'this run' : 'this PR'];
  if (against === 'control') return { before: ['control'], after: arm === undefined ? ['variant'] : [{ code: arm }] };
  return { before: baseBranch === undefined ? ['base'] : [{ code: baseBranch }], after: thisRun };
}
