import { passesOf } from '../../compare/lift.js';
import { countedCases } from '../../compare/rates.js';
import type { Sourced } from '../../config/policy.js';
import { type Gate, SLACK } from '../../model/gate.js';
import { countOf, type Message, ours, say } from '../../model/message.js';
import type { Sample } from '../../model/run.js';
import { counted } from '../../model/tally.js';
import { mean } from '../../stats/summary.js';
import { apart, chance, percent } from '../../wording/figures.js';
import { casesWhere, quoting } from '../../wording/subjects.js';
import { reliabilityOf } from '../reliability.js';
import { cellRule, type GatingCell } from '../rule.js';

const FIX = say`Fix the failure and push again.`;

/** The unweighted mean of the cases' rates. */
export function meanRate(cases: Sample[], of: 'score' | 'pass'): number {
  return mean(cases.map((sample) => sample[of] / counted(sample)));
}

/** `cases` are those that counted something. */
export function meetsGate(cases: Sample[], gate: Gate, of: 'score' | 'pass' = 'score'): boolean {
  if (gate === 'lift-only') return true;
  if (gate === 'all') return cases.every(({ fail }) => fail === 0);
  if (gate === 'any') return cases.every(({ pass }) => pass > 0);
  return meanRate(cases, of) >= gate.passRate - SLACK;
}

function steadierGate({ cell, rate: { rate } }: GatingCell): Message | undefined {
  const reliability = reliabilityOf(cell);
  if (!reliability?.passRate || rate === null || rate < 0.5) return undefined;
  return say`An agent that passes ${ours(chance(rate))} of attempts gets through this gate ${ours(chance(reliability.chance))} of the time. If that rate will do, \`passRate: ${reliability.passRate}\` lets it through 19 times in 20; if not, fix the failure.`;
}

function explain(measured: GatingCell, { value: gate, origin }: Sourced<Gate>): Message {
  const { cell, family, counts } = measured;
  const failure = quoting(say`First failure:`, cell.failure);
  if (typeof gate === 'object') {
    const { rate, rateLo, rateHi } = measured.rate;
    const [shown, bar] = apart(rate ?? 0, gate.passRate);
    const range = ours(`${percent(rateLo)} to ${percent(rateHi)}`);
    const unlucky = say`The true rate could be anywhere from ${range}: fix the failures, or add ${ours(family ? 'cases' : 'runs')} if you suspect bad luck.`;
    return say`The pass rate is ${shown}%, and \`passRate\` (from ${origin}) asks for ${bar}%.${failure} ${rateHi < gate.passRate ? FIX : unlucky}`;
  }
  if (gate === 'any') {
    const where = family ? say` in ${casesWhere(cell, ({ pass, fail }) => pass === 0 && fail > 0)}` : say``;
    return say`No attempt passed${where}, and \`gate: any\` (from ${origin}) asks for one.${failure} ${FIX}`;
  }
  const where = family ? say`, in ${casesWhere(cell, ({ fail }) => fail > 0)}` : say``;
  return say`\`gate: all\` (from ${origin}) allows no failure, and ${countOf(counts.fail, 'attempt')} failed${where}.${failure} ${steadierGate(measured) ?? FIX}`;
}

export const gateRule = cellRule('gate', (cell, setting) => {
  const { value: gate, origin } = setting;
  const tested = gate === 'lift-only' ? [] : [cell];
  if (meetsGate(countedCases(cell.cell.cases), gate, cell.cell.recorded?.bestOf ? 'pass' : 'score')) return { tested };
  const brief = typeof gate === 'object' ? say`under passRate ${gate.passRate}` : say`not by gate ${ours(gate)}`;
  const figures = { ...passesOf(cell.counts), rate: cell.rate.rate, gate };
  return {
    tested,
    breaches: [
      { cell, outcome: 'fail', reason: { kind: 'gate', origin }, brief, figures, explanation: explain(cell, setting) },
    ],
  };
});
