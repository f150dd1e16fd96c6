import { changedBetween, counterpartOf } from '../collect/match/counterpart.js';
import { effortsOf } from '../compare/effort.js';
import { liftOf } from '../compare/lift.js';
import { isFamily } from '../compare/pairing.js';
import { rateOf } from '../compare/rates.js';
import { type Versus, versus } from '../compare/versus.js';
import { layersFor, type Policy, type PolicyLayer, settingIn } from '../config/policy.js';
import { controlFinder } from '../model/cells.js';
import { groupBy } from '../model/collections.js';
import type { Subject } from '../model/finding.js';
import type { Message } from '../model/message.js';
import { type Comparison, type Efforts, type Lift, leadingComparison } from '../model/report.js';
import type { Cell, Counts, Eval, Evidence } from '../model/run.js';
import { counted, totalOf } from '../model/tally.js';
import { cellNamer } from '../wording/subjects.js';
import { type Terms, termsOf } from './terms.js';

/** What is known of a cell before any rule is applied. */
export interface MeasuredCell {
  identity: string;
  cell: Cell;
  subject: Required<Subject>;
  /** Among those of every eval. */
  name: Message;
  /** Its eval's. */
  title: string;
  family: boolean;
  layers: PolicyLayer[];
  /** It takes the strict t interval. */
  strict: boolean;
  counts: Counts;
  rate: ReturnType<typeof rateOf>;
  /** Absent for a cell that only reports. */
  terms?: Terms;
  lift?: Versus;
  /** Absent for a cell that is new, or not comparable. */
  sinceBase?: Versus;
  base?: { cell: Cell; changed: string[] };
  /** The comparison that its effort and checks are shown in. */
  beside?: Versus;
  effort: Efforts;
}

export interface MeasuredEval {
  evaluation: Eval;
  /** Unique in the run. */
  title: string;
  family: boolean;
  cells: MeasuredCell[];
}

function measureEval(evaluation: Eval, title: string, { base }: Evidence, policy: Policy): MeasuredEval {
  const family = isFamily(evaluation);
  const controlOf = controlFinder(evaluation);
  const layers = layersFor(policy, evaluation.id);
  const strict = settingIn(layers, 'intervals')?.value === 'strict';
  const baseEval = base && 'run' in base ? base.run.evals.get(evaluation.id) : undefined;
  const nameOf = cellNamer({ title, cells: [...evaluation.cells.values()] }).inEval;
  const cells = [...evaluation.cells].map(([identity, cell]): MeasuredCell => {
    const control = controlOf(cell);
    const baseCell = counterpartOf(identity, cell, evaluation, baseEval);
    const changed = baseCell ? changedBetween(cell, baseCell) : [];
    const lift = control && versus(cell, control, family, strict);
    const sinceBase = baseCell && !changed.includes('sources') ? versus(cell, baseCell, family, strict) : undefined;
    const leading = { lift, sinceBase }[leadingComparison(cell)];
    const beside = leading?.estimate && leading;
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
      rate: rateOf(cell.cases, family),
      terms: termsOf(evaluation, cell, layers, base !== undefined),
      lift,
      sinceBase,
      base: baseCell && { cell: baseCell, changed },
      beside,
      effort: effortsOf(cell.cases, beside, family),
    };
  });
  return { evaluation, title, family, cells };
}

export function measureRun(evidence: Evidence, policy: Policy): MeasuredEval[] {
  const evals = [...evidence.run.evals.values()];
  // Titles leave out the file, which is needed again where two files use the same one.
  const namesakes = groupBy(evals, ({ title }) => title);
  const titleOf = ({ id, title }: Eval) => (namesakes.get(title)?.length === 1 ? title : id);
  return evals.map((evaluation) => measureEval(evaluation, titleOf(evaluation), evidence, policy));
}

/** One of a cell's comparisons as the report gives it, before any rule has marked it. */
export function liftAgainst(measured: MeasuredCell, against: Comparison): Lift | undefined {
  const compared = measured[against];
  return compared?.estimate && liftOf(compared.estimate, compared.other.key, compared.size);
}

export function hasCounted({ cells }: MeasuredEval): boolean {
  return cells.some(({ counts }) => counted(counts) > 0);
}
