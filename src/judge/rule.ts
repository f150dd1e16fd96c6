import type { CellRules } from '../compare/cell-rules.js';
import type { MeasuredCell, MeasuredEval } from '../compare/measured-cell.js';
import { type Policy, type Sourced, settingIn } from '../config/policy.js';
import type { SettingName, Settings } from '../config/settings.js';
import { type BlockedCell, type Finding, finding, type Particulars } from '../model/finding.js';
import type { FindingCode } from '../model/finding-codes.js';
import { type Message, say } from '../model/message.js';
import type { PreparedEvidence } from '../model/prepared.js';
import type { Against } from '../model/run.js';
import type { RecheckedScan } from '../recheck/results/rechecked-scan.js';
import type { Lift } from '../report/types/report.js';
import type { Scan } from '../scan/scan.js';
import type { Coverage } from './coverage.js';
import type { Pool } from './lifts/pools.js';

/** A cell that is held to rules. */
export interface GatingCell extends MeasuredCell {
  heldTo: CellRules;
}

/** What every rule is shown. */
export interface RuleContext {
  evidence: PreparedEvidence;
  policy: Policy;
  evals: MeasuredEval[];
  pools: Pool[];
  /** Those that `pool-lift` holds to a `minLift`. */
  heldPools: Pool[];
  /** The gating cells that counted something. */
  cells: GatingCell[];
  /** Those of them whose pass rate means something. */
  rated: GatingCell[];
  /** With what a recheck settled, and what was traded. */
  scans: Scan[];
  rechecked?: RecheckedScan;
  coverages: Coverage[];
}

export type Breach = Particulars & Omit<BlockedCell, 'cell'>;

/** A rule that one cell broke. `message` says why. */
export function breach(cell: MeasuredCell, code: FindingCode, message: Message, given: Breach): Finding {
  const { origin, against, ...particulars } = given;
  return finding('breach', code, message, {
    brief: particulars.rule && say`fails ${particulars.rule}`,
    ...particulars,
    subject: cell.subject,
    cells: [{ cell, origin, against }],
  });
}

/** What a rule adds to the report of a lift that it judged. */
interface LiftMark {
  cell: MeasuredCell;
  against: Against;
  mark: Partial<Lift>;
}

export interface Ruling {
  marks?: LiftMark[];
  /** The cells in which it had something to judge. */
  tested?: MeasuredCell[];
  findings?: Finding[];
}

export type Rule = (context: RuleContext) => Ruling;

export function combined(rulings: Ruling[]): Required<Ruling> {
  return {
    marks: rulings.flatMap(({ marks = [] }) => marks),
    tested: rulings.flatMap(({ tested = [] }) => tested),
    findings: rulings.flatMap(({ findings = [] }) => findings),
  };
}

/** A rule that judges each cell alone, wherever its setting is given. */
export function cellRule<Name extends SettingName>(
  name: Name,
  judgeCell: (cell: GatingCell, setting: Sourced<NonNullable<Settings[Name]>>) => Ruling,
): Rule {
  return ({ rated }) =>
    combined(
      rated.flatMap((cell) => {
        const setting = settingIn(cell.heldTo.layers, name);
        return setting ? [judgeCell(cell, setting)] : [];
      }),
    );
}
