import { type Account, accountOf, editedCases } from '../baseline/account.js';
import { layersFor, type Policy, type PolicyLayer, type Sourced, settingIn } from '../config/policy.js';
import { controlFinder, withoutCases } from '../model/cells.js';
import { groupBy } from '../model/collections.js';
import type { Subject } from '../model/finding.js';
import type { Message } from '../model/message.js';
import { changedBetween } from '../model/provenance.js';
import type { Against, Cell, Counts, Eval, Evidence } from '../model/run.js';
import { counted, totalOf } from '../model/tally.js';
import { cellNamer } from '../report/text/subjects.js';
import { mainAgainst } from '../report/types/report.js';
import { type CellRules, cellRulesOf } from './cell-rules.js';
import { countedCases, isFamily, rateOf, type Versus, versus } from './versus.js';

/** What is known of a cell before any rule is applied. */
export interface MeasuredCell {
  identity: string;
  cell: Cell;
  subject: Required<Subject>;
  /** Tells it apart from the cells of every eval. */
  name: Message;
  /** Its eval's title. */
  title: string;
  /** Its eval has several cases. */
  family: boolean;
  layers: PolicyLayer[];
  /** `intervals: strict` applies to it. */
  strict: boolean;
  counts: Counts;
  rate: ReturnType<typeof rateOf>;
  /** Absent for a cell that only reports. */
  heldTo?: CellRules;
  /** A cell that is new, or not comparable, has nothing under `base`. */
  versus: Partial<Record<Against, Versus>>;
  /** `changed` lists fingerprint parts. `edited` holds the keys of the cases whose sources changed. */
  base?: { cell: Cell; changed: string[]; edited: ReadonlySet<string> };
  /** What became of each case. Empty where there is no base run, or no control. */
  account: { base: Account; control: Account };
  /** The comparison that its effort and checks are shown in. */
  beside?: Versus;
  /** Where a recheck has added attempts to the run: the cell as it was before. */
  firstRun?: MeasuredCell;
}

function baseOf(cell: Cell, baseCell: Cell): NonNullable<MeasuredCell['base']> {
  const changed = changedBetween(cell, baseCell);
  return { cell: baseCell, changed, edited: changed.includes('sources') ? editedCases(cell, baseCell) : new Set() };
}

/** Leaves out the edited cases. Undefined where that is all of those that both sides have. */
function versusBase(cell: Cell, base: ReturnType<typeof baseOf>, family: boolean, strict: boolean): Versus | undefined {
  const { changed, edited } = base;
  const isOut = (key: string) => edited.has(key) || !cell.cases.has(key);
  if (changed.includes('sources') && [...base.cell.cases.keys()].every(isOut)) return undefined;
  return versus(withoutCases(cell, edited), withoutCases(base.cell, edited), family, strict);
}

type RunAndBase = Pick<Evidence, 'run' | 'base'>;

export interface MeasuredEval {
  evaluation: Eval;
  /** Unique in the run. */
  title: string;
  family: boolean;
  cells: MeasuredCell[];
}

function measureEval(evaluation: Eval, title: string, { base }: RunAndBase, policy: Policy): MeasuredEval {
  const family = isFamily(evaluation);
  const controlOf = controlFinder(evaluation);
  const layers = layersFor(policy, evaluation.id);
  const strict = settingIn(layers, 'intervals')?.value === 'strict';
  const baseRun = base && 'run' in base ? base.run : undefined;
  const nameOf = cellNamer({ title, cells: [...evaluation.cells.values()] }).inEval;
  const cells = [...evaluation.cells].map(([identity, cell]): MeasuredCell => {
    const control = controlOf(cell);
    const lift = control && versus(cell, control, family, strict);
    const baseCell = baseRun?.evals.get(evaluation.id)?.cells.get(identity);
    const before = baseCell && baseOf(cell, baseCell);
    const both = { control: lift, base: before && versusBase(cell, before, family, strict) };
    const leading = both[mainAgainst(cell)];
    return {
      identity,
      cell,
      subject: { eval: evaluation.id, cell: cell.key },
      name: nameOf(cell),
      title,
      family,
      layers,
      strict,
      counts: totalOf(cell.cases.values()),
      rate: rateOf(countedCases(cell.cases), family),
      heldTo: cellRulesOf(evaluation, cell, layers, base !== undefined),
      versus: both,
      base: before,
      account: {
        base: baseRun ? accountOf(cell, before?.cell, before?.edited) : [],
        control: control ? accountOf(cell, control) : [],
      },
      beside: leading?.estimate && leading,
    };
  });
  return { evaluation, title, family, cells };
}

/** The base run must already be aligned with the head. */
export function measureRun(evidence: RunAndBase, policy: Policy): MeasuredEval[] {
  const evals = [...evidence.run.evals.values()];
  // Titles leave out the file, which is needed again where two files use the same one.
  const namesakes = groupBy(evals, ({ title }) => title);
  const titleOf = ({ id, title }: Eval) => (namesakes.get(title)?.length === 1 ? title : id);
  return evals.map((evaluation) => measureEval(evaluation, titleOf(evaluation), evidence, policy));
}

export function hasCounted({ cells }: MeasuredEval): boolean {
  return cells.some(({ counts }) => counted(counts) > 0);
}

/** Undefined for a cell or a pool that is not held to one. */
export function minLiftOf({ heldTo }: MeasuredCell): Sourced<number> | undefined {
  return heldTo && settingIn(heldTo.layers, 'minLift');
}
