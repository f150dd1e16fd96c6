import { layersFor, type Policy, settingIn } from '../config/policy.js';
import { keyOf } from '../model/cells.js';
import { distinct, listOf, type Message, say } from '../model/message.js';
import { fold } from '../model/names.js';
import { type Cell, type Eval, type Run, UNNAMED } from '../model/run.js';

const CONTROL_NAMES = ['control', 'baseline', 'without', 'without_skill', 'old_skill'];

export function armAnswersTo({ arm, aliases = [] }: Cell, name: string): boolean {
  return [arm, ...aliases].some((candidate) => fold(candidate) === fold(name));
}

export function harnessAnswersTo({ harness }: Cell, name: string): boolean {
  return fold(harness) === fold(name);
}

/** Names arms by the settings that differ between them. */
function nameArmsByTraits(cells: Cell[]): void {
  const described = cells.filter(({ traits }) => traits);
  for (const cell of described) {
    const own = Object.entries(cell.traits ?? {}).filter(([key, value]) =>
      described.some(({ traits }) => traits?.[key] !== value),
    );
    cell.arm = own.map((trait) => trait.join('=')).join(',') || UNNAMED;
    // A value alone names the arm only if no other arm has it.
    const isShared = (value: string) =>
      described.some(
        (other) =>
          other !== cell && other.harness === cell.harness && Object.values(other.traits ?? {}).includes(value),
      );
    cell.aliases = own.map(([, value]) => value).filter((value) => !isShared(value));
    cell.slot = cell.arm;
    cell.key = keyOf(cell);
  }
}

function swapArmsAndHarnesses(evaluation: Eval): void {
  evaluation.swapped = true;
  for (const cell of evaluation.cells.values()) {
    Object.assign(cell, { arm: cell.harness, harness: cell.arm, aliases: [], agent: undefined });
    cell.key = keyOf(cell);
  }
}

function armsOf(cells: Cell[]): string[] {
  return [...new Set(cells.map(({ arm }) => arm))];
}

/** Gives every cell of one eval its role, and says so where that took a choice. */
function castEval(evaluation: Eval, control: string | undefined): Message | undefined {
  const cells = [...evaluation.cells.values()];
  if (cells.some(({ role }) => role === 'variant')) {
    const agrees =
      control === undefined || cells.some((cell) => cell.role === 'control' && armAnswersTo(cell, control));
    return agrees ? undefined : say`\`control\` does not apply to evals whose record names a control.`;
  }
  for (const cell of cells) cell.role = 'plain';
  nameArmsByTraits(cells);

  const namesArm = (name: string) => cells.some((cell) => armAnswersTo(cell, name));
  const onSomeHarnesses = (name: string) => new Set(cells.map((cell) => harnessAnswersTo(cell, name))).size === 2;
  if (control !== undefined && !namesArm(control) && onSomeHarnesses(control)) swapArmsAndHarnesses(evaluation);

  // A record that names no control means a plain eval, whatever its arms are called.
  const isRecord = cells.some(({ recorded }) => recorded);
  const candidates = [...(control === undefined ? [] : [control]), ...(isRecord ? [] : CONTROL_NAMES)].filter(namesArm);
  const controlArm = cells.find((cell) => candidates[0] !== undefined && armAnswersTo(cell, candidates[0]))?.arm;
  const arms = armsOf(cells);
  if (controlArm === undefined || arms.length < 2) {
    if (isRecord || cells.length < 2) return undefined;
    const choices = arms.length > 1 ? arms : cells.map(({ harness }) => harness);
    return say`No control was found, so there is no lift. To compare, set \`control\` to one of ${listOf(choices)}.`;
  }

  for (const cell of cells) {
    cell.role = fold(cell.arm) === fold(controlArm) ? 'control' : 'variant';
    if (cell.recorded && cell.role === 'control') cell.recorded = { gate: 'none' };
  }
  const guessed = candidates[0] !== control && candidates.length > 1;
  return guessed
    ? say`Several arms could be the control, and ${controlArm} was taken. Set \`control\` to choose another.`
    : undefined;
}

export function assignRoles(run: Run, policy: Policy): void {
  const choices = [...run.evals.values()].flatMap(
    (evaluation) => castEval(evaluation, settingIn(layersFor(policy, evaluation.id), 'control')?.value) ?? [],
  );
  run.notes = distinct([...run.notes, ...choices]);
}
