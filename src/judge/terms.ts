import { type PolicyLayer, type Sourced, settingIn } from '../config/policy.js';
import type { Values } from '../config/settings.js';
import type { Gate } from '../model/gate.js';
import { type Message, say } from '../model/message.js';
import type { Rule } from '../model/report.js';
import type { Cell, Eval, Role } from '../model/run.js';

export const RECORD = say`the run record`;
const DEFAULT = say`the defaults`;

/** A gating cell's rule, and where each part of it was set. */
export interface SourcedRule {
  rule: Rule;
  origins: Record<keyof Rule, Message>;
}

function roleGates(role: Role, compareGate: Values['compareGate']): boolean {
  return role === 'plain' || compareGate === 'all' || (compareGate === 'variants' && role === 'variant');
}

function recordedGate({ recorded }: Cell): Sourced<Gate> | undefined {
  return recorded && recorded.gate !== 'none' ? { value: recorded.gate, origin: RECORD } : undefined;
}

/** Where `minLift` or `failOnWorse` was set, if either was. */
export function liftRuleOrigin(layers: PolicyLayer[]): Message | undefined {
  const failOnWorse = settingIn(layers, 'failOnWorse');
  return settingIn(layers, 'minLift')?.origin ?? (failOnWorse?.value ? failOnWorse.origin : undefined);
}

/** The gate of a cell that gates; undefined for one that only reports. */
function gateOf(evaluation: Eval, cell: Cell, layers: PolicyLayer[], baseAsked: boolean): Sourced<Gate> | undefined {
  const gate = settingIn(layers, 'gate');
  const compareGate = settingIn(layers, 'compareGate')?.value;
  const liftRule = liftRuleOrigin(layers);
  const liftOnly: Sourced<Gate> | undefined = liftRule && { value: 'lift-only', origin: liftRule };
  const all: Sourced<Gate> = { value: 'all', origin: DEFAULT };

  if (!cell.recorded) {
    if (!roleGates(cell.role, compareGate ?? 'variants')) return undefined;
    return gate ?? (cell.role === 'variant' || baseAsked ? liftOnly : undefined) ?? all;
  }
  const ofEval = [...evaluation.cells.values()].map(recordedGate).find(Boolean);
  if (compareGate) return roleGates(cell.role, compareGate) ? (gate ?? recordedGate(cell) ?? ofEval ?? all) : undefined;
  if (!evaluation.nonBlocking) return recordedGate(cell) && (gate ?? recordedGate(cell));
  const wouldGate = ofEval ? recordedGate(cell) : roleGates(cell.role, 'variants');
  return wouldGate ? (gate ?? liftOnly) : undefined;
}

export function ruleOf(
  evaluation: Eval,
  cell: Cell,
  layers: PolicyLayer[],
  baseAsked: boolean,
): SourcedRule | undefined {
  const gate = settingIn(layers, 'neverGates')?.value ? undefined : gateOf(evaluation, cell, layers, baseAsked);
  if (!gate) return undefined;
  const minLift = settingIn(layers, 'minLift') ?? { value: cell.recorded?.minLift, origin: RECORD };
  const failOnWorse = settingIn(layers, 'failOnWorse') ?? { value: false, origin: DEFAULT };
  const maxErrorRate = settingIn(layers, 'maxErrorRate') ?? { value: undefined, origin: DEFAULT };
  return {
    rule: {
      gate: gate.value,
      minLift: minLift.value,
      failOnWorse: failOnWorse.value,
      maxErrorRate: maxErrorRate.value,
    },
    origins: {
      gate: gate.origin,
      minLift: minLift.origin,
      failOnWorse: failOnWorse.origin,
      maxErrorRate: maxErrorRate.origin,
    },
  };
}

export function hasLiftRule({ minLift, failOnWorse }: Rule): boolean {
  return minLift !== undefined || failOnWorse;
}

/** Where the parts of a rule that are in force came from. */
export function originsOf({ rule, origins }: SourcedRule): Message[] {
  return [
    origins.gate,
    ...(rule.minLift === undefined ? [] : [origins.minLift]),
    ...(rule.failOnWorse ? [origins.failOnWorse] : []),
    ...(rule.maxErrorRate === undefined ? [] : [origins.maxErrorRate]),
  ];
}
