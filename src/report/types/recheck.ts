import type { PursuedCase, RecheckStatus, RetestedGroup } from '../../model/recheck.js';
import type { Passes } from './report.js';

export interface CaseRecheck extends Pick<PursuedCase, 'kind' | 'measure' | 'state' | 'rose' | 'evidence'> {
  caseId: string;
  eval: string;
  case: string;
  cell: string;
  base: Passes;
  head: Passes;
}

export interface GroupRecheck extends Pick<RetestedGroup, 'scope' | 'name' | 'kind' | 'measure' | 'state' | 'isLead'> {
  /** How many cases came back on both sides. */
  cases: number;
  /** The fresh pass rates, or a score's fresh means. */
  before?: number;
  after?: number;
  base?: Passes;
  head?: Passes;
}

export interface RecheckReport {
  status: RecheckStatus;
  attempts: number;
  cost?: number;
  baseCommit?: string;
  cases: CaseRecheck[];
  groups: GroupRecheck[];
  reproduce?: string;
}
