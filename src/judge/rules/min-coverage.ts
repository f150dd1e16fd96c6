import { type Coverage, type Covered, shareOf, whatPassed } from '../../baseline/coverage.js';
import { settingIn } from '../../config/policy.js';
import { scoreWithoutThreshold } from '../../model/cells.js';
import { groupBy } from '../../model/collections.js';
import { type Finding, finding } from '../../model/finding.js';
import { SLACK } from '../../model/gate.js';
import { countOf, distinct, joined, listOf, type Message, say, trusted } from '../../model/message.js';
import { type CaseTally, UNNAMED } from '../../model/run.js';
import { counted } from '../../model/tally.js';
import { apart } from '../../report/text/figures.js';
import { round3, sum } from '../../stats/summary.js';
import type { Rule } from '../rule.js';

/** The default under `fail-on-regression`, and what makes a doubt without it. */
const USUAL_COVERAGE = 0.8;

function limitFor({ layers }: Covered): number | undefined {
  return (
    settingIn(layers, 'minCoverage')?.value ??
    (settingIn(layers, 'failOnRegression')?.value ? USUAL_COVERAGE : undefined)
  );
}

/** A team that has lowered `min-coverage` runs only some of its cases, on purpose. */
function isSubset(cell: Covered): boolean {
  return (limitFor(cell) ?? 1) < USUAL_COVERAGE - SLACK;
}

function fateOf({ head }: Covered, { case: { key } }: CaseTally): string {
  const own = head?.cell.cases.get(key);
  if (!own) return 'Gone';
  return own.error > 0 ? 'Only errors' : 'Skipped';
}

/** A whole eval or cell is named in place of its cases. */
function whatWentMissing(cells: Covered[], evalIds: Set<string>): Message {
  const losses = cells.flatMap((cell) => {
    const { title, base, head, evalId, missed } = cell;
    const where = title === UNNAMED || evalIds.size + Number(!evalIds.has(evalId)) < 2 ? say`` : say` of ${title}`;
    if (!head)
      return missed
        .slice(0, 1)
        .map(() => ({ fate: 'Gone', name: evalIds.has(evalId) ? say`${base.key}${where}` : say`${title}` }));
    const [first] = missed;
    if (first && counted(head.counts) === 0) return [{ fate: fateOf(cell, first), name: head.name }];
    return missed.map((tally) => ({
      fate: fateOf(cell, tally),
      name: tally.case.label ? say`${tally.case.label}${where}` : head.name,
    }));
  });
  const byFate = [...groupBy(losses, ({ fate }) => fate)];
  return joined(
    byFate.map(([fate, lost]) => say`${trusted(fate)}: ${listOf(distinct(lost.map(({ name }) => name)), 3)}.`),
    ' ',
  );
}

function findingsOn({ against, arm, cells }: Coverage, evalIds: Set<string>): Finding[] {
  const whose = against === 'base' ? say`the base's` : say`the control's`;
  const withArm = arm === undefined ? say`` : say` with ${arm}`;
  const shortfall = (some: Covered[], limit: number, cases = say`cases`) => {
    const share = shareOf(some);
    const [shown, bar] = apart(share, limit);
    const brief = say`only ${shown}% of ${whose} ${cases} were compared${withArm}`;
    const expected = sum(some, (cell) => cell.expected);
    const counts = say`Only ${shown}% of ${whose} ${cases} could be compared${withArm} (${Math.round(share * expected)} of ${expected})`;
    return {
      bar,
      counts,
      missing: whatWentMissing(some, evalIds),
      particulars: { brief, figures: { against, arm, coverage: round3(share), limit } },
    };
  };

  const problems = [...groupBy(cells, limitFor)].flatMap(([limit, some]) => {
    const isShort = (covered: Covered[]) => limit !== undefined && shareOf(covered) < limit - SLACK;
    const passing = against === 'base' ? whatPassed(some) : some;
    if (limit === undefined || ![some, passing].some(isShort)) return [];
    const { bar, counts, missing, particulars } = isShort(some)
      ? shortfall(some, limit)
      : shortfall(passing, limit, say`passing cases`);
    const message = say`${counts}, and \`min-coverage\` asks for ${bar}%. ${missing} Run them again or restore their names. If they are meant to go, lower \`min-coverage\` for this change.`;
    return [finding('problem', 'low-coverage', message, particulars)];
  });
  if (problems.length > 0) return problems;
  const whole = cells.filter((cell) => !isSubset(cell));
  if (shareOf(whole) < USUAL_COVERAGE - SLACK) {
    const { counts, missing, particulars } = shortfall(whole, USUAL_COVERAGE);
    return [
      finding(
        'doubt',
        'low-coverage',
        say`${counts}. ${missing} Check that this is meant; \`min-coverage\` can block it.`,
        particulars,
      ),
    ];
  }

  // Where only a score grades them, every case had something to lose.
  const passed = cells.map((cell) => ({
    ...cell,
    missed: cell.missed
      .filter(({ pass }) => pass > 0 || scoreWithoutThreshold(cell.base))
      .filter((tally) => !isSubset(cell) || fateOf(cell, tally) === 'Only errors'),
  }));
  const lost = new Set(passed.flatMap(({ missed }) => missed.map((tally) => tally.case.id)));
  if (against !== 'base' || lost.size === 0) return [];
  const were = trusted(lost.size === 1 ? 'was' : 'were');
  const onlyScored = passed.some(({ base, missed }) => missed.length > 0 && scoreWithoutThreshold(base));
  const brief = say`${countOf(lost.size, 'case')} that ${onlyScored ? say`${were} scored` : say`passed`} on the base ${were} not compared`;
  const message = say`${brief}. ${whatWentMissing(passed, evalIds)} Check that this is meant.`;
  return [finding('doubt', 'cases-lost', message, { brief, figures: { count: lost.size } })];
}

/** What was not compared cannot have shown a drop. */
export const minCoverage: Rule = ({ coverages, evals }) => {
  const evalIds = new Set(evals.map(({ evaluation }) => evaluation.id));
  return { findings: coverages.flatMap((coverage) => findingsOn(coverage, evalIds)) };
};
