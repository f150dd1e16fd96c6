import type { RecheckStatus, RetestedCase, RetestedGroup } from '../../model/recheck.js';
import type { Passes } from './report.js';
import type { MeasureKind, Scope } from './suite.js';

export interface CaseRecheck extends Pick<RetestedCase, 'state' | 'base' | 'head'> {
  caseId: string;
  eval: string;
  case: string;
  cell: string;
  kind: MeasureKind;
  measure: string;
}

export interface GroupRecheck {
  scope: Scope;
  name: string;
  kind: MeasureKind;
  measure: string;
  state: RetestedGroup['state'];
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
