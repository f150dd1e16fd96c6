import { countOf, joined, listOf, type Message, ours, say } from '../model/message.js';
import type { CellReport, Comparison, Reason } from '../model/report.js';
import type { Failure } from '../model/run.js';
import { counted } from '../model/tally.js';
import { apart, chance, interval, percent, points, signed } from '../wording/figures.js';
import { howToClear } from './advice.js';

/** One sentence on why a cell did not pass, and one step to take. */
interface Explanation {
  why: Message;
  next: Message;
}

const FIX_INFRASTRUCTURE = say`Fix the infrastructure and run the evals again.`;

const OTHER_SIDE: Record<Comparison, Message> = { lift: say`its control`, sinceBase: say`the base run` };

function quoted(lead: Message, failure?: Failure): Message {
  if (!failure) return say``;
  return say` ${lead} ${failure.message}${failure.at ? say` at ${failure.at}` : say``}.`;
}

function casesWhere(
  { byCase = [] }: CellReport,
  holds: (tally: { pass: number; fail: number; error: number }) => boolean,
): Message {
  const names = byCase.filter(holds).map(({ name }) => name);
  return say`${ours(names.length === 1 ? 'case' : 'cases')} ${listOf(names, 3)}`;
}

function steadierGate({ reliability, rate }: CellReport): Message | undefined {
  if (!reliability?.passRate || rate === null || rate < 0.5) return undefined;
  return say`An agent that passes ${ours(chance(rate))} of attempts gets through this gate ${ours(chance(reliability.chance))} of the time. If that rate will do, \`passRate: ${reliability.passRate}\` lets it through 19 times in 20; if not, fix the failure.`;
}

function missedGate(cell: CellReport, origin: Message): Explanation {
  const gate = cell.rule?.gate;
  const failure = quoted(say`First failure:`, cell.firstFailure);
  const fix = say`Fix the failure and push again.`;
  if (typeof gate === 'object') {
    const [rate, bar] = apart(cell.rate ?? 0, gate.passRate);
    const range = ours(`${percent(cell.rateLo)} to ${percent(cell.rateHi)}`);
    return {
      why: say`The pass rate is ${rate}%, and \`passRate\` (from ${origin}) asks for ${bar}%.${failure}`,
      next:
        cell.rateHi < gate.passRate
          ? fix
          : say`The true rate could be anywhere from ${range}: fix the failures, or add ${ours(cell.byCase ? 'cases' : 'runs')} if you suspect bad luck.`,
    };
  }
  if (gate === 'any') {
    const where = cell.byCase ? say` in ${casesWhere(cell, ({ pass, fail }) => pass === 0 && fail > 0)}` : say``;
    return {
      why: say`No attempt passed${where}, and \`gate: any\` (from ${origin}) asks for one.${failure}`,
      next: fix,
    };
  }
  const where = cell.byCase ? say`, in ${casesWhere(cell, ({ fail }) => fail > 0)}` : say``;
  return {
    why: say`\`gate: all\` (from ${origin}) allows no failure, and ${countOf(cell.fail, 'attempt')} failed${where}.${failure}`,
    next: steadierGate(cell) ?? fix,
  };
}

function missedLift(cell: CellReport, reason: Extract<Reason, { kind: 'min-lift' | 'worse' }>): Explanation[] {
  const lift = cell[reason.against];
  if (!lift) return [];
  if (reason.kind === 'worse') {
    const size = ours(`${points(lift.points)} points (${interval(lift)})`);
    const why = say`Against ${OTHER_SIDE[reason.against]} it is at ${size}, more than noise explains, and \`fail-on-worse\` (from ${reason.origin}) is on.${quoted(say`First failure:`, cell.firstFailure)}`;
    return [{ why, next: say`Find what the change broke, and fix or revert it.` }];
  }
  const [lowest, bar] = apart(lift.lo, lift.minLift ?? 0);
  const since = reason.against === 'sinceBase' ? say` since the base run` : say``;
  const why = say`The lift${since} could be as low as ${ours(signed(lowest))}, and \`minLift\` (from ${reason.origin}) asks for ${ours(bar === 0 ? 'a proven gain' : signed(bar))}.`;
  return [{ why, next: howToClear(lift) }];
}

function explainReason(cell: CellReport, reason: Reason): Explanation | Explanation[] {
  const error = quoted(say`First error:`, cell.firstError);
  switch (reason.kind) {
    case 'gate':
      return missedGate(cell, reason.origin);
    case 'min-lift':
    case 'worse':
      return missedLift(cell, reason);
    case 'nothing-counted':
      return {
        why: say`No attempt got past an infrastructure error, so nothing was measured.${error}`,
        next: FIX_INFRASTRUCTURE,
      };
    case 'case-errored': {
      const cases = casesWhere(cell, (tally) => tally.error > 0 && counted(tally) === 0);
      return {
        why: say`No attempt at ${cases} got past an infrastructure error, and this gate covers every case.${error}`,
        next: FIX_INFRASTRUCTURE,
      };
    }
    case 'control-errored':
      return {
        why: say`No attempt of ${OTHER_SIDE[reason.against]} got past an infrastructure error, so there is nothing to compare with.`,
        next: reason.against === 'lift' ? FIX_INFRASTRUCTURE : say`Run the evals on the base branch again.`,
      };
    case 'no-lift':
      return {
        why: say`\`minLift\` (from ${reason.origin}) needs a lift, and no control ran the same cases on this harness.`,
        next: say`Run the control arm too.`,
      };
    case 'error-rate': {
      const [share, limit] = apart(cell.error / (cell.error + counted(cell)), cell.rule?.maxErrorRate ?? 0);
      return {
        why: say`${share}% of attempts hit an infrastructure error, and \`maxErrorRate\` (from ${reason.origin}) allows ${limit}%.${error}`,
        next: FIX_INFRASTRUCTURE,
      };
    }
  }
}

function explain(cell: CellReport): Explanation[] {
  return cell.reasons.flatMap((reason) => explainReason(cell, reason));
}

export function inOneLine(cell: CellReport): Message {
  return joined(
    explain(cell).map(({ why, next }) => say`${why} ${next}`),
    ' ',
  );
}

/** A few words for a table row. A missed `minLift` is already beside the effect word. */
export function briefly({ reasons, rule }: CellReport): string[] {
  const gate = typeof rule?.gate === 'object' ? `under passRate ${rule.gate.passRate}` : `not by gate ${rule?.gate}`;
  const words: Record<Reason['kind'], string> = {
    gate,
    'min-lift': '',
    worse: 'confidently worse',
    'nothing-counted': 'only errors',
    'case-errored': 'a case only errored',
    'control-errored': 'control only errored',
    'no-lift': 'no control',
    'error-rate': 'too many errors',
  };
  return [...new Set(reasons.map(({ kind }) => words[kind]))].filter(Boolean);
}
