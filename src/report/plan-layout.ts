import { type Message, say, trusted } from '../model/message.js';
import { type Block, column, paragraph, table } from './blocks.js';
import { chance, percent, ruleText } from './text/figures.js';
import type { Plan } from './types/report.js';

function conclusion({ runsNeeded, runsForHelped, rule, variantRate, controlRate }: Plan): Message {
  const helped = runsForHelped ? say` It earns \`helped\` that often from ${runsForHelped} runs a side.` : say``;
  if (runsNeeded) return say`At ${runsNeeded} runs a side, this change passes at least 80% of the time.${helped}`;
  const liftIsShort = rule.minLift !== undefined && variantRate - controlRate < rule.minLift + 0.05;
  const fix = liftIsShort
    ? say`Lower \`--min-lift\`; to ask only for "no worse", make it negative or use \`--fail-on-worse\`.`
    : say`Try a \`--gate\` below the variant's rate, or \`--min-lift\` alone.`;
  return say`No number of runs from 4 to 1,000 passes this change 80% of the time. ${fix}${helped}`;
}

export function layOutPlan(plan: Plan): Block[] {
  const heading = say`From ${trusted(percent(plan.controlRate))} to ${trusted(percent(plan.variantRate))}, under ${ruleText(plan.rule)}`;
  return [
    { kind: 'heading', line: heading.parts },
    ...table(
      [
        column('runs a side', true),
        column('chance to pass', true),
        { title: [{ axis: 'share' }] },
        column('if nothing changed', true),
        column('chance of helped', true),
      ],
      plan.rows.map((row) => [
        [String(row.runs)],
        [chance(row.chance)],
        [{ share: row.chance }],
        [chance(row.chanceIfUnchanged)],
        [chance(row.chanceOfHelped)],
      ]),
    ),
    paragraph(conclusion(plan)),
  ];
}
