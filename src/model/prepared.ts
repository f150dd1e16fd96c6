import type { Finding } from './finding.js';
import type { QuarantinedCase } from './report/suite.js';
import type { Evidence } from './run.js';

/** Evidence whose base and history go by the head's names, and whose runs all lack the quarantined cases. */
export interface PreparedEvidence extends Evidence {
  quarantine: { cases: QuarantinedCase[]; findings: Finding[] };
}
