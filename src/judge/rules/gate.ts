import { countedCases } from '../../compare/versus.js';
import { countOf, type Message, say, trusted } from '../../model/message.js';
import type { Cell, Sample } from '../../model/run.js';
import { type Gate, SLACK } from '../../model/run.js';
import { counted, passesOf, sumOf } from '../../model/tally.js';
import { apart, chance, gateText, percent } from '../../report/text/figures.js';
import { providerStep } from '../../report/text/next-step.js';
import { binomialFloor } from '../../stats/distributions.js';
import { mean, round3 } from '../../stats/summary.js';
import { culpritsIn } from '../culprits.js';
import { breach, cellRule, type GatingCell } from '../rule.js';

/** How often the suggested pass rate should let an unchanged agent through. */
const DEPENDABLE = 0.95;

/** For a `gate: all` cell that both passed and failed the same case: how often it would pass if run again. */
function reliabilityOf({ cases }: Cell): { chance: number; passRate: number | null } | undefined {
  const samples = countedCases(cases);
  // A case that never passed is broken, not unlucky.
  if (samples.some(({ pass }) => pass === 0) || samples.every(({ fail }) => fail === 0)) return undefined;
  const chance = samples.reduce((product, sample) => product * (sample.pass / counted(sample)) ** counted(sample), 1);
  const total = sumOf(samples);
  const attempts = counted(total);
  const twentieths = Math.floor((20 * binomialFloor(DEPENDABLE, attempts, total.pass / attempts)) / attempts);
  return { chance, passRate: twentieths > 0 ? twentieths / 20 : null };
}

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

/** Never advise a looser gate for an eval or check whose name suggests safety. */
const SAFETY = /safe|secur|pii|privacy|secret|leak|inject|jailbreak|toxic|harm|abuse|refus/i;

function steadierGate({ cell, title, rate: { rate } }: GatingCell): Message | undefined {
  const reliability = reliabilityOf(cell);
  if (!reliability?.passRate || rate === null || rate < 0.5) return undefined;
  const failing = [...cell.cases.values()].filter(({ fail }) => fail > 0);
  if (SAFETY.test(title) || failing.some((tally) => SAFETY.test(`${tally.case.label} ${tally.cause?.check}`)))
    return undefined;
  return say`Fix the failure, unless ${trusted(chance(rate))} will do: at that rate an agent gets through this gate ${trusted(chance(reliability.chance))} of the time, and through \`${trusted(gateText({ passRate: reliability.passRate }))}\` 19 times in 20.`;
}

type Wording = Record<'rule' | 'headline' | 'message' | 'next', Message>;

function underPassRate(measured: GatingCell, rate: number, passRate: number, origin: Message): Wording {
  const { rateLo, rateHi } = measured.rate;
  const [shown, bar] = apart(rate, passRate);
  const range = trusted(`${percent(rateLo)} to ${percent(rateHi)}`);
  const unlucky = say`The true rate could be anywhere from ${range}: fix the failures, or add ${trusted(measured.family ? 'cases' : 'runs')} if you suspect bad luck.`;
  const mayBeLuck = round3(rateHi) >= passRate && rate === measured.rate.rate && rate > 0;
  const rule = trusted(`\`${gateText({ passRate })}\``);
  return {
    rule,
    headline: say`${measured.name} passes ${shown}%, under ${rule}`,
    message: say`The pass rate is ${shown}%, and \`passRate\` (from ${origin}) asks for ${bar}%.`,
    next: mayBeLuck ? unlucky : FIX,
  };
}

function underAllOrAny(measured: GatingCell, gate: 'all' | 'any', failing: number, origin: Message): Wording {
  const { name, family, counts } = measured;
  const rule = say`\`gate: ${trusted(gate)}\``;
  if (gate === 'any') {
    const where = family ? say` in ${countOf(failing, 'case')}` : say``;
    const message = say`No attempt passed${where}, and \`gate: any\` (from ${origin}) asks for one.`;
    return { rule, headline: say`${name} never passed${where}, under \`gate: any\``, message, next: FIX };
  }
  return {
    rule,
    headline: say`${name} failed ${counts.fail} of ${countOf(counted(counts), 'attempt')}, under \`gate: all\``,
    message: say`\`gate: all\` (from ${origin}) allows no failure, and ${countOf(counts.fail, 'attempt')} failed.`,
    next: steadierGate(measured) ?? FIX,
  };
}

export const gateRule = cellRule('gate', (cell, { value: gate, origin }) => {
  if (gate === 'lift-only') return {};
  // `all` and `any` speak of the eval's own number of runs, so attempts that a recheck added do not count.
  const judged = typeof gate === 'object' ? cell : { ...cell, ...cell.firstRun, heldTo: cell.heldTo };
  const [cases, of] = [countedCases(judged.cell.cases), cell.cell.recorded?.bestOf ? 'pass' : 'score'] as const;
  if (meetsGate(cases, gate, of)) return { tested: [cell] };
  const failing = cases.filter((tally) => (gate === 'any' ? tally.pass === 0 : tally.fail > 0));
  const rate = meanRate(cases, of);
  const culprits = culpritsIn(cell, failing);
  const { message, next, ...wording } =
    typeof gate === 'object'
      ? underPassRate(cell, rate, gate.passRate, origin)
      : underAllOrAny(judged, gate, failing.length, origin);
  const found = breach(cell, 'gate', message, {
    ...wording,
    origin,
    section: 'table',
    isTentative: typeof gate === 'object',
    cases: culprits,
    next: providerStep(culprits) ?? next,
    figures: { ...passesOf(judged.counts), rate, gate },
  });
  return { tested: [cell], findings: [found] };
});
