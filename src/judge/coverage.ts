// How many of the base's cases, or of an arm's controls', were compared.

import { type Account, accountOf, isExpected, isLost } from '../baseline/account.js';
import { cellRulesOf } from '../compare/cell-rules.js';
import { hasCounted, type MeasuredCell, type MeasuredEval } from '../compare/measured-cell.js';
import { layersFor, type Policy, type PolicyLayer } from '../config/policy.js';
import { groupBy, groupsOf } from '../model/collections.js';
import { listOf, type Message } from '../model/message.js';
import { fold } from '../model/names.js';
import type { Case, Cell, Eval, Evidence, Run } from '../model/run.js';
import type { SuiteName } from '../report/types/suite.js';

/** A cell of the base, or a control, and what became of its cases. */
export interface CellCoverage {
  evalId: string;
  title: string;
  layers: PolicyLayer[];
  base: Cell;
  /** Absent where this run has no such cell. */
  head?: MeasuredCell;
  account: Account;
}

export interface Coverage extends SuiteName {
  cells: CellCoverage[];
}

export function entriesOf(cells: CellCoverage[]): Account {
  return cells.flatMap(({ account }) => account);
}

/** The first few cases, each once. An eval that names no cases is itself the case. */
export function namesOfCases(entries: { case: Case }[]): Message {
  return listOf([...new Set(entries.map(({ case: { label, evalName } }) => label || evalName))], 3);
}

/** A case that several cells ran counts once. */
export function countCases(entries: { case: Case }[]): number {
  return new Set(entries.map((entry) => entry.case.id)).size;
}

export function shareCompared(cells: CellCoverage[]): number {
  const expected = entriesOf(cells).filter(isExpected);
  return expected.length === 0 ? 1 : 1 - expected.filter(isLost).length / expected.length;
}

export function cellsOfBase(coverages: Coverage[]): CellCoverage[] {
  return coverages.find(({ against }) => against === 'base')?.cells ?? [];
}

function pairedCell(head: MeasuredCell, base: Cell, account: Account): CellCoverage {
  return { evalId: head.subject.eval, title: head.title, layers: head.layers, base, head, account };
}

function goneCell({ id, title }: Eval, base: Cell, layers: PolicyLayer[]): CellCoverage {
  return { evalId: id, title, layers, base, account: accountOf(undefined, base) };
}

/** Covers the gating cells. A cell that is gone counts if it would have gated. */
function ofBase(baseRun: Run, evals: MeasuredEval[], policy: Policy): Coverage {
  const heads = new Map(evals.flatMap(({ cells }) => cells).map((head) => [head.base?.cell, head]));
  const cells = [...baseRun.evals.values()].flatMap((baseEval) =>
    [...baseEval.cells.values()].flatMap((base) => {
      const head = heads.get(base);
      if (head) return head.heldTo ? [pairedCell(head, base, head.account.base)] : [];
      const layers = layersFor(policy, baseEval.id);
      return cellRulesOf(baseEval, base, layers, true) ? [goneCell(baseEval, base, layers)] : [];
    }),
  );
  return { against: 'base', cells };
}

/** The controls, among one eval's cells, that no variant is compared with. */
export function unusedControls(cells: MeasuredCell[]): MeasuredCell[] {
  const used = new Set(cells.map(({ versus }) => versus.control?.other));
  return cells.filter(({ cell }) => cell.role === 'control' && !used.has(cell));
}

/** A control that has no variant at all counts against each arm of its eval. */
function ofControls(evals: MeasuredEval[]): Coverage[] {
  const arms = evals.flatMap(({ evaluation, cells }) => {
    const unused = unusedControls(cells).map(({ cell, layers }) => goneCell(evaluation, cell, layers));
    const variants = cells.filter(({ cell, heldTo }) => cell.role === 'variant' && heldTo);
    return [...groupBy(variants, ({ cell }) => cell.arm)].map(([arm, ofArm]) => {
      const paired = ofArm.flatMap((head) =>
        head.versus.control ? pairedCell(head, head.versus.control.other, head.account.control) : [],
      );
      return { arm, cells: [...paired, ...unused] };
    });
  });
  return groupsOf(arms, ({ arm }) => fold(arm)).map((same) => ({
    against: 'control',
    arm: same[0].arm,
    cells: same.flatMap(({ cells }) => cells),
  }));
}

export function coveragesOf({ base }: Evidence, evals: MeasuredEval[], policy: Policy): Coverage[] {
  // An empty run is reported as such, or is allowed by `allow-empty`.
  if (!evals.some(hasCounted)) return [];
  return [...(base && 'run' in base ? [ofBase(base.run, evals, policy)] : []), ...ofControls(evals)];
}

/** Gives the share of a suite that was compared. */
export function coverageFinder(coverages: Coverage[]): (suite: SuiteName) => number {
  const keyOf = ({ against, arm = '' }: SuiteName) => `${against} ${fold(arm)}`;
  const bySuite = new Map(coverages.map((coverage) => [keyOf(coverage), coverage.cells]));
  return (suite) => shareCompared(bySuite.get(keyOf(suite)) ?? []);
}
