// What the earlier runs add to this one's report. None of it changes an outcome.

import type { Finder } from '../judge/findings/finder.js';
import { placeOf } from '../model/case-id.js';
import { finding } from '../model/finding.js';
import { countOf, listOf, say, trusted } from '../model/message.js';
import { counted } from '../model/tally.js';
import { passes } from '../report/text/figures.js';
import { placeOfMember } from '../scan/suites.js';
import { ALPHA } from '../stats/distributions.js';
import { sum } from '../stats/summary.js';
import { changeFindings, dispersionFindings } from './change-findings.js';

const MOST_CHANGES_TOLD = 2;

export const historyChanges: Finder = ({ earlier: { history }, regressions }) => {
  if (!history) return [];
  // A recheck has already allowed for a bad hour.
  const isRed = regressions.some(({ blocking, rechecked, against }) => blocking && !rechecked && against === 'base');
  return [...changeFindings(history, MOST_CHANGES_TOLD), ...(isRed ? dispersionFindings(history) : [])];
};

/** One run cannot tell broken from flaky, but a long record can. */
export const againstTheRecord: Finder = ({ cells, earlier, scans, evidence }) => {
  const told = new Set([
    ...scans.flatMap(({ drops }) => drops.flatMap(({ shownBy }) => shownBy.map(placeOfMember))),
    ...(evidence.recheck?.cases ?? []).flatMap(({ place, state }) => (state === 'open' ? [] : [place])),
  ]);
  const limit = ALPHA / sum(cells, ({ cell }) => cell.cases.size);
  const unlikely = cells.flatMap((cell) =>
    [...cell.cell.cases].flatMap(([key, head]) => {
      const past = head.pass === 0 && head.fail > 0 ? earlier.ofCase(cell, head.case) : undefined;
      const base = cell.base?.cell.cases.get(key);
      if (
        !past ||
        past.score ||
        (base && counted(base) > 0 && base.pass === 0) ||
        told.has(placeOf(cell.identity, head.case))
      )
        return [];
      const { record } = past;
      const failRate = (record.counted - record.pass + 0.5) / (record.counted + 1);
      const name = head.case.label
        ? say`${head.case.label}${cells.length > 1 ? say` (${cell.name})` : say``}`
        : cell.name;
      return failRate ** head.fail < limit
        ? [{ name, text: say`${name} passed ${trusted(passes(record))} before, and 0 of ${head.fail} now` }]
        : [];
    }),
  );
  const [first, second] = unlikely;
  if (!first) return [];
  const brief = second
    ? say`${countOf(unlikely.length, 'case')} that nearly always passed now fail`
    : say`${first.name} nearly always passed, and now fails`;
  const message = say`Too unlikely to be chance, by the history: ${listOf(
    unlikely.map(({ text }) => text),
    3,
  )}. Look at that before you merge, or let \`recheck\` settle it.`;
  return [finding('doubt', 'against-record', message, { brief, figures: { cases: unlikely.length } })];
};
