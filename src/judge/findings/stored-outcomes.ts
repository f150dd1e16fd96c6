import { isAsRecorded } from '../../compare/cell-rules.js';
import { finding } from '../../model/finding.js';
import { listOf, say, trusted } from '../../model/message.js';
import type { Finder } from '../judge.js';

/** Cells whose recorded rule alone gave another outcome here than the record stores. */
export const disagreements: Finder = ({ judged: evals }) => {
  const differing = evals.flatMap(({ cells, title }) =>
    cells.flatMap(({ cell, terms, report }) => {
      const stored = cell.recorded?.outcome;
      if (!terms || !stored || stored === report.outcome || cell.recorded?.gate === 'none') return [];
      return isAsRecorded(terms)
        ? [say`${cell.key} of ${title} (stored ${trusted(stored)}, here ${trusted(report.outcome)})`]
        : [];
    }),
  );
  const message = say`The record's stored outcome differs from the one recomputed from its attempts, which decides: ${listOf(differing, 3)}.`;
  return differing.length > 0 ? [finding('warning', 'stored-outcome-differs', message)] : [];
};
