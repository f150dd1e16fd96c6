import { addedIn, type PolicyLayer, type Sourced, settingIn } from '../config/policy.js';
import { settingsOf, settingsWhere, type Values } from '../config/settings.js';
import { groupsOf } from '../model/collections.js';
import { distinct, listOf, type Message, say, trusted } from '../model/message.js';
import type { Cell, Eval, Gate, Role } from '../model/run.js';
import { gateText, settingShare } from '../report/text/figures.js';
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
  return RELATIVE.map((name) => settingIn(layers, name)).find((setting) => setting && setting.value !== false)?.origin;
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

function rulesIn({ layers }: CellRules) {
  return HOLDING.flatMap((name) => {
    const setting = settingIn(layers, name);
    return setting && setting.value !== false ? [{ name, ...setting }] : [];
  });
}

/** The rules that hold these cells, as a policy spells them, grouped by where they were set. */
export function rulesInForce(held: CellRules[]): Message[] {
  const rules = held.flatMap((each) =>
    rulesIn(each).map(({ name, value, origin }) => {
      const setting = typeof value === 'number' ? `${name}: ${settingShare(value)}` : name;
      return { origin, text: trusted(`\`${name === 'gate' ? gateText(each.gate.value) : setting}\``) };
    }),
  );
  return groupsOf(rules, ({ origin }) => origin.text).map(
    (same) => say`${listOf(distinct(same.map(({ text }) => text)), 4)} from ${same[0].origin}`,
  );
}

export function isAsRecorded(heldTo: CellRules): boolean {
  return rulesIn(heldTo).every(({ origin }) => origin === RECORD);
}
