import { addedIn, type PolicyLayer, type Sourced, settingIn } from '../config/policy.js';
import { type SettingName, settingsOf, settingsWhere, type Values } from '../config/settings.js';
import { isPresent } from '../model/collections.js';
import { type Message, say } from '../model/message.js';
import type { Cell, Eval, Gate, Role } from '../model/run.js';
import type { HeldTo } from '../report/types/report.js';

const RECORD = say`the run record`;
const DEFAULT = say`the defaults`;

const HOLDING = settingsWhere(({ holds }) => holds);
const RELATIVE = settingsWhere(({ holds }) => holds === 'relative');

/** The settings that a gating cell is held to, its record's and its resolved gate among them. */
export interface CellRules {
  gate: Sourced<Gate>;
  layers: PolicyLayer[];
}

function inForce(layers: PolicyLayer[], names: SettingName[]): Sourced<unknown>[] {
  return names
    .map((name) => settingIn(layers, name))
    .filter(isPresent)
    .filter(({ value }) => value !== false);
}

function roleGates(role: Role, compareGate: Values['compareGate']): boolean {
  return role === 'plain' || compareGate === 'all' || (compareGate === 'variants' && role === 'variant');
}

function recordedGate({ recorded }: Cell): Sourced<Gate> | undefined {
  return recorded && recorded.gate !== 'none' ? { value: recorded.gate, origin: RECORD } : undefined;
}

const firstGates = new WeakMap<Eval, Sourced<Gate> | undefined>();

/** Remembered, since each of an eval's cells asks. */
function firstRecordedGate(evaluation: Eval): Sourced<Gate> | undefined {
  if (!firstGates.has(evaluation))
    firstGates.set(evaluation, [...evaluation.cells.values()].map(recordedGate).find(Boolean));
  return firstGates.get(evaluation);
}

/** Where a rule that needs a comparison was set, if one was. */
export function relativeRuleOrigin(layers: PolicyLayer[]): Message | undefined {
  return inForce(layers, RELATIVE)[0]?.origin;
}

/** The gate of a cell that gates; undefined for one that only reports. */
function gateOf(evaluation: Eval, cell: Cell, layers: PolicyLayer[], baseAsked: boolean): Sourced<Gate> | undefined {
  const gate = settingIn(layers, 'gate');
  const compareGate = settingIn(layers, 'compareGate')?.value;
  const listed = addedIn(layers, ({ rules }) => rules)[0]?.origin;
  const otherRule = relativeRuleOrigin(layers) ?? listed;
  const liftOnly: Sourced<Gate> | undefined = otherRule && { value: 'lift-only', origin: otherRule };
  const all: Sourced<Gate> = { value: 'all', origin: DEFAULT };

  if (!cell.recorded) {
    if (!roleGates(cell.role, compareGate ?? 'variants')) return undefined;
    return gate ?? (cell.role === 'variant' || baseAsked || listed ? liftOnly : undefined) ?? all;
  }
  const ofEval = firstRecordedGate(evaluation);
  if (compareGate) return roleGates(cell.role, compareGate) ? (gate ?? recordedGate(cell) ?? ofEval ?? all) : undefined;
  if (!evaluation.nonBlocking) return recordedGate(cell) && (gate ?? recordedGate(cell));
  const wouldGate = ofEval ? recordedGate(cell) : roleGates(cell.role, 'variants');
  return wouldGate ? (gate ?? liftOnly) : undefined;
}

/** Undefined for a cell that only reports. */
export function cellRulesOf(
  evaluation: Eval,
  cell: Cell,
  layers: PolicyLayer[],
  baseAsked: boolean,
): CellRules | undefined {
  const gate = settingIn(layers, 'neverGates')?.value ? undefined : gateOf(evaluation, cell, layers, baseAsked);
  const recorded = { settings: { minLift: cell.recorded?.minLift }, origin: RECORD };
  return gate && { gate, layers: [recorded, ...layers, { settings: { gate: gate.value }, origin: gate.origin }] };
}

export function ruleSummary({ gate, layers }: CellRules): HeldTo {
  const settings = settingsOf(HOLDING, (name) => settingIn(layers, name)?.value);
  const rules = settings.rules && addedIn(layers, (layer) => layer.rules).map(({ value }) => value);
  const held = { ...settings, rules };
  return { ...held, gate: gate.value, failOnWorse: settings.failOnWorse ?? false };
}

/** Where the rules that are in force came from. */
export function originsOf({ layers }: CellRules): Message[] {
  return inForce(layers, HOLDING).map(({ origin }) => origin);
}

export function isAsRecorded(heldTo: CellRules): boolean {
  return originsOf(heldTo).every((origin) => origin === RECORD);
}
