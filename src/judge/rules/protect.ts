// A case under `protect` must not get worse, so it must be compared with the base, and on the same terms.

import type { AccountEntry } from '../../baseline/account.js';
import { isUnderProtect } from '../../config/case-choice.js';
import { addedIn } from '../../config/policy.js';
import { groupBy } from '../../model/collections.js';
import { finding } from '../../model/finding.js';
import { countOf, joined, say, trusted } from '../../model/message.js';
import { onlyErrored, ran } from '../../model/tally.js';
import { cellsOfBase, countCases, namesOfCases } from '../coverage.js';
import type { Rule } from '../rule.js';

/** What kept a case from being compared, if anything did. One that the base did not run either is no new loss. */
function lossOf({ fate, head, base }: AccountEntry): string | undefined {
  if (head && onlyErrored(head)) return 'only errored';
  if (!base || ran(base) === 0) return undefined;
  if (!head) return 'went missing';
  if (ran(head) === 0) return 'did not run';
  if (fate === 'edited') return 'had an edit';
  return fate === 'regraded' || base.lost?.length ? 'had a change of grading' : undefined;
}

export const protectedCases: Rule = ({ coverages }) => {
  const lost = cellsOfBase(coverages)
    .filter(({ layers }) => addedIn(layers, ({ protect }) => protect).length > 0)
    .flatMap(({ layers, account }) => account.filter((entry) => lossOf(entry) && isUnderProtect(layers, entry)));
  if (lost.length === 0) return {};
  const count = countCases(lost);
  const losses = [...groupBy(lost, lossOf)].map(([loss = '', own]) => say`${namesOfCases(own)} ${trusted(loss)}`);
  const what = joined(losses, '; ');
  const brief = count === 1 ? say`protected case ${what}` : say`${countOf(count, 'protected case')} cannot be compared`;
  const them = trusted(count === 1 ? 'it' : 'them');
  const message = say`A case under \`protect\` must not get worse, and this run cannot show that: ${what}. Run ${them} as the base did. If the change is meant, a maintainer can accept it, under \`allow-accept\`.`;
  return { findings: [finding('problem', 'protected-lost', message, { brief, figures: { count }, acceptable: true })] };
};
