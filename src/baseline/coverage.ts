import { termsOf } from '../compare/cell-rules.js';
import { hasCounted, type MeasuredCell, type MeasuredEval } from '../compare/measured-cell.js';
import { countedCases } from '../compare/rates.js';
import { layersFor, type Policy, type PolicyLayer } from '../config/policy.js';
import { scoreWithoutThreshold } from '../model/cells.js';
import { groupBy } from '../model/collections.js';
import { fold } from '../model/names.js';
import type { CaseTally, Cell, Eval, Evidence, Run } from '../model/run.js';
import { counted } from '../model/tally.js';
import type { SuiteName } from '../report/types/suite.js';
import { sum } from '../stats/summary.js';

/** One side's cell, and how much of it was compared. */
export interface Covered {
  evalId: string;
  title: string;
  layers: PolicyLayer[];
  /** The base's cell, or the control. */
  base: Cell;
  /** Absent where this run has no such cell. */
  head?: MeasuredCell;
  /** Its cases that counted, other than those that are exempt. */
  expected: number;
  /** Those of them that did not count here. */
  missed: CaseTally[];
}

export interface Coverage extends SuiteName {
  cells: Covered[];
}

export function shareOf(cells: Covered[]): number {
  const expected = sum(cells, (cell) => cell.expected);
  return expected === 0 ? 1 : 1 - sum(cells, ({ missed }) => missed.length) / expected;
}

function covered(
  { id, title }: Eval,
  layers: PolicyLayer[],
  base: Cell,
  head?: MeasuredCell,
  exempt?: ReadonlySet<string>,
): Covered {
  const expected = countedCases(base.cases).filter((tally) => !exempt?.has(tally.case.key));
  const missed = expected.filter((tally) => {
    const own = head?.cell.cases.get(tally.case.key);
    return !own || counted(own) === 0;
  });
  return { evalId: id, title: head?.title ?? title, layers, base, head, expected: expected.length, missed };
}

/** The same cells, with only the cases that passed on the other side. Under a threshold that nobody chose, none did. */
export function whatPassed(cells: Covered[]): Covered[] {
  return cells.map((cell) => {
    const hasPassed = ({ pass, case: { key } }: CaseTally) =>
      pass > 0 && !cell.head?.base?.edited.has(key) && !scoreWithoutThreshold(cell.base);
    return {
      ...cell,
      expected: [...cell.base.cases.values()].filter(hasPassed).length,
      missed: cell.missed.filter(hasPassed),
    };
  });
}

/** A cell that is gone counts if it would have gated. */
function ofBase(baseRun: Run, evals: MeasuredEval[], policy: Policy): Coverage {
  const byId = new Map(evals.map((measured) => [measured.evaluation.id, measured]));
  const cells = [...baseRun.evals].flatMap(([id, baseEval]) => {
    const layers = layersFor(policy, baseEval.id);
    const own = new Map(byId.get(id)?.cells.map((cell) => [cell.identity, cell]));
    return [...baseEval.cells].flatMap(([identity, base]) => {
      const head = own.get(identity);
      const gates = head ? head.terms : termsOf(baseEval, base, layers, true);
      return gates ? [covered(baseEval, layers, base, head, head?.base?.edited)] : [];
    });
  });
  return { against: 'base', cells };
}

/** A control that has no variant at all counts against each arm of its eval. */
function ofControls(evals: MeasuredEval[]): Coverage[] {
  const found = evals.flatMap(({ evaluation, cells }) => {
    const used = new Set(cells.map(({ lift }) => lift?.other));
    const idle = cells.filter(({ cell }) => cell.role === 'control' && !used.has(cell));
    const variants = groupBy(
      cells.filter(({ cell, terms }) => cell.role === 'variant' && terms),
      ({ cell }) => cell.arm,
    );
    return [...variants].map(([arm, ofArm]) => ({
      arm,
      cells: [
        ...ofArm.flatMap((variant) =>
          variant.lift ? [covered(evaluation, variant.layers, variant.lift.other, variant)] : [],
        ),
        ...idle.map((control) => covered(evaluation, control.layers, control.cell)),
      ],
    }));
  });
  return [...groupBy(found, ({ arm }) => fold(arm)).values()].map((same) => ({
    against: 'control',
    arm: same[0]?.arm,
    cells: same.flatMap(({ cells }) => cells),
  }));
}

/** How much of the base, and of each arm's controls, was compared. */
export function coveragesOf({ base }: Evidence, evals: MeasuredEval[], policy: Policy): Coverage[] {
  // A run with nothing in it has an error of its own, or is allowed to be empty.
  if (!evals.some(hasCounted)) return [];
  return [...(base && 'run' in base ? [ofBase(base.run, evals, policy)] : []), ...ofControls(evals)];
}

/** Gives the share of any suite that was compared. */
export function coverageFinder(coverages: Coverage[]): (suite: SuiteName) => number {
  const keyOf = ({ against, arm = '' }: SuiteName) => `${against}\0${fold(arm)}`;
  const bySuite = new Map(coverages.map((coverage) => [keyOf(coverage), coverage.cells]));
  return (suite) => shareOf(bySuite.get(keyOf(suite)) ?? []);
}
