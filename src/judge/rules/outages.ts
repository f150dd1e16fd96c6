import { isAsRecorded, relativeRuleOrigin } from '../../compare/cell-rules.js';
import type { MeasuredCell } from '../../compare/measured-cell.js';
import { settingIn } from '../../config/policy.js';
import { say } from '../../model/message.js';
import { counted, onlyErrored, totalOf } from '../../model/tally.js';
import { FIX_INFRASTRUCTURE } from '../../report/text/next-step.js';
import { casesWhere, OTHER_SIDE, quoting } from '../../report/text/subjects.js';
import { leadingComparison } from '../../report/types/report.js';
import type { Breach, GatingCell, Rule } from '../rule.js';

function nothingCounted(cell: MeasuredCell): Breach {
  return {
    cell,
    outcome: 'error',
    reason: { kind: 'nothing-counted' },
    brief: say`nothing but errors`,
    explanation: say`No attempt got past an infrastructure error, so nothing was measured.${quoting(say`First error:`, cell.cell.error)} ${FIX_INFRASTRUCTURE}`,
  };
}

function erroredCases(cell: GatingCell): Breach[] {
  const coversEveryCase = cell.terms.gate.value === 'all' || cell.terms.gate.value === 'any';
  if (!coversEveryCase || cell.counts.error === 0 || ![...cell.cell.cases.values()].some(onlyErrored)) return [];
  const explanation = say`No attempt at ${casesWhere(cell.cell, onlyErrored)} got past an infrastructure error, and this gate covers every case.${quoting(say`First error:`, cell.cell.error)} ${FIX_INFRASTRUCTURE}`;
  return [
    {
      cell,
      outcome: 'error',
      reason: { kind: 'case-errored' },
      brief: say`a case has nothing but errors`,
      explanation,
    },
  ];
}

/** A pass rate over the few cases that survived says little. A record's own rule stays as reeval applies it. */
function mostlyErrored(cell: GatingCell): Breach[] {
  const { terms, counts } = cell;
  if (counts.error === 0 || settingIn(terms.layers, 'maxErrorRate') || isAsRecorded(terms)) return [];
  const ran = [...cell.cell.cases.values()].filter((tally) => counted(tally) + tally.error > 0);
  const errored = ran.filter(onlyErrored).length;
  if (errored <= ran.length / 2 || erroredCases(cell).length > 0) return [];
  const explanation = say`${errored} of its ${ran.length} cases only errored, so the rest say little.${quoting(say`First error:`, cell.cell.error)} ${FIX_INFRASTRUCTURE} To allow so many errors, set \`max-error-rate\`.`;
  return [
    {
      cell,
      outcome: 'error',
      reason: { kind: 'mostly-errored' },
      brief: say`most cases have nothing but errors`,
      explanation,
    },
  ];
}

/** Whether what a cell is to be compared with only errored. */
export function lostItsControl(cell: GatingCell): boolean {
  const against = leadingComparison(cell.cell);
  const control = against === 'lift' || relativeRuleOrigin(cell.terms.layers) ? cell[against]?.other : undefined;
  return control !== undefined && !cell[against]?.estimate && onlyErrored(totalOf(control.cases.values()));
}

function erroredControl(cell: GatingCell): Breach[] {
  if (!lostItsControl(cell)) return [];
  const against = leadingComparison(cell.cell);
  const next = against === 'lift' ? FIX_INFRASTRUCTURE : say`Run the evals on the base branch again.`;
  const explanation = say`No attempt of ${OTHER_SIDE[against]} got past an infrastructure error, so there is nothing to compare with. ${next}`;
  return [
    {
      cell,
      outcome: 'error',
      reason: { kind: 'control-errored', against },
      brief: say`nothing but errors to compare with`,
      explanation,
    },
  ];
}

/** Errors are left out of the rates, so whatever has nothing else cannot pass. It needs no setting. */
export const outages: Rule = ({ evals, cells }) => {
  const down = evals
    .flatMap((evaluation) => evaluation.cells)
    .filter(({ terms, counts }) => terms && onlyErrored(counts));
  return {
    breaches: [
      ...down.map(nothingCounted),
      ...cells.flatMap((cell) => [...erroredCases(cell), ...mostlyErrored(cell), ...erroredControl(cell)]),
    ],
  };
};
