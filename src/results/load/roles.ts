import { layersFor, type Policy, settingIn } from '../../config/policy.js';
import { renamed } from '../../model/cells.js';
import { groupBy, mapValues } from '../../model/collections.js';
import { distinct, listOf, type Message, say } from '../../model/message.js';
import { fold } from '../../model/names.js';
import { type Cell, type Eval, type Run, UNNAMED } from '../../model/run.js';

const CONTROL_NAMES = ['control', 'baseline', 'without', 'without_skill', 'old_skill'];

export function armAnswersTo({ arm, aliases = [] }: Cell, name: string): boolean {
  return [arm, ...aliases].some((candidate) => fold(candidate) === fold(name));
}

export function harnessAnswersTo({ harness }: Cell, name: string): boolean {
  return fold(harness) === fold(name);
}

export function withCells(evaluation: Eval, change: (cell: Cell) => Cell): Eval {
  return { ...evaluation, cells: mapValues(evaluation.cells, change) };
}

/** Adds the finer traits where two cells have the same traits. */
function withFinerTraits(evaluation: Eval): Eval {
  const traitsKey = ({ harness, traits }: Cell) => JSON.stringify([harness, traits]);
  const alike = groupBy(evaluation.cells.values(), traitsKey);
  const areNeeded = [...alike.values()].some(([first, second]) => first?.finerTraits && second);
  return areNeeded
    ? withCells(evaluation, (cell) => ({ ...cell, traits: { ...cell.traits, ...cell.finerTraits } }))
    : evaluation;
}

/** Names arms by the settings that differ between them. */
function namedByTraits(evaluation: Eval): Eval {
  const described = [...evaluation.cells.values()].filter(({ traits }) => traits);
  const entries = described.flatMap(({ traits = {} }) => Object.entries(traits));
  const alike = groupBy(entries, (trait) => trait.join('\0'));
  const valuesHeld = described.flatMap(({ harness, traits = {} }) =>
    [...new Set(Object.values(traits))].map((value) => `${harness}\0${value}`),
  );
  const holders = groupBy(valuesHeld, (held) => held);
  return withCells(evaluation, (cell) => {
    if (!cell.traits) return cell;
    const own = Object.entries(cell.traits).filter((trait) => alike.get(trait.join('\0'))?.length !== described.length);
    const arm = own.map((trait) => trait.join('=')).join(',') || UNNAMED;
    // A value alone names the arm only if no other arm has it.
    const aliases = own
      .map(([, value]) => value)
      .filter((value) => holders.get(`${cell.harness}\0${value}`)?.length === 1);
    return renamed(cell, { arm, aliases, slot: arm });
  });
}

/** Where `control` names some of the harnesses and no arm, it is the harnesses that are compared. */
function swappedIfControlIsHarness(evaluation: Eval, control: string | undefined): Eval {
  const cells = [...evaluation.cells.values()];
  if (control === undefined || cells.some((cell) => armAnswersTo(cell, control))) return evaluation;
  if (new Set(cells.map((cell) => harnessAnswersTo(cell, control))).size < 2) return evaluation;
  const swap = (cell: Cell) => renamed(cell, { arm: cell.harness, harness: cell.arm, aliases: [], agent: undefined });
  return { ...withCells(evaluation, swap), swapped: true };
}

interface WithRoles {
  evaluation: Eval;
  /** Set if the control was guessed, or none was found. */
  note?: Message;
}

function rolesByName(evaluation: Eval, control: string | undefined): WithRoles {
  const cells = [...evaluation.cells.values()];
  // In a reeval record, no control means no comparison, whatever the arms are called.
  const isRecord = cells.some(({ recorded }) => recorded);
  const candidates = [...(control === undefined ? [] : [control]), ...(isRecord ? [] : CONTROL_NAMES)].filter((name) =>
    cells.some((cell) => armAnswersTo(cell, name)),
  );
  const controlArm = cells.find((cell) => candidates[0] !== undefined && armAnswersTo(cell, candidates[0]))?.arm;
  const arms = [...new Set(cells.map(({ arm }) => arm))];
  if (controlArm === undefined || arms.length < 2) {
    const choices = arms.length > 1 ? arms : cells.map(({ harness }) => harness);
    const note = say`No control was found, so there is no lift. To compare, set \`control\` to one of ${listOf(choices)}.`;
    const plain = withCells(evaluation, (cell) => ({ ...cell, role: 'plain' }));
    const loneControl = controlArm !== undefined;
    return { evaluation: { ...plain, loneControl }, note: isRecord || cells.length < 2 ? undefined : note };
  }
  const withRole = (cell: Cell): Cell =>
    fold(cell.arm) === fold(controlArm)
      ? { ...cell, role: 'control', recorded: cell.recorded && { gate: 'none' } }
      : { ...cell, role: 'variant' };
  const guessed = candidates[0] !== control && candidates.length > 1;
  const note = say`Several arms could be the control, and ${controlArm} was taken. Set \`control\` to choose another.`;
  return { evaluation: withCells(evaluation, withRole), note: guessed ? note : undefined };
}

function rolesInEval(evaluation: Eval, control: string | undefined): WithRoles {
  const cells = [...evaluation.cells.values()];
  if (cells.every(({ role }) => role !== 'variant'))
    return rolesByName(swappedIfControlIsHarness(namedByTraits(withFinerTraits(evaluation)), control), control);
  const agrees = control === undefined || cells.some((cell) => cell.role === 'control' && armAnswersTo(cell, control));
  if (agrees) return { evaluation };
  return { evaluation, note: say`\`control\` does not apply to evals whose record names a control.` };
}

/** A run in which every cell has its role. */
export function withRoles(run: Run, policy: Policy): Run {
  const assigned = mapValues(run.evals, (evaluation, id) =>
    rolesInEval(evaluation, settingIn(layersFor(policy, id), 'control')?.value),
  );
  const notes = [...assigned.values()].flatMap(({ note }) => note ?? []);
  const evals = mapValues(assigned, ({ evaluation }) => evaluation);
  return { ...run, evals, notes: distinct([...run.notes, ...notes]) };
}
