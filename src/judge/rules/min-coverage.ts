import {
  type AccountEntry,
  type Fate,
  isExpected,
  isLost,
  isNewlySkipped,
  isOneSided,
} from '../../baseline/account.js';
import { minLiftOf } from '../../compare/measured-cell.js';
import { isUnderProtect } from '../../config/case-choice.js';
import { settingIn } from '../../config/policy.js';
import { scoreWithoutThreshold } from '../../model/cells.js';
import { groupBy } from '../../model/collections.js';
import { type Finding, finding } from '../../model/finding.js';
import { countOf, distinct, joined, listOf, type Message, say, trusted } from '../../model/message.js';
import { SLACK, UNNAMED } from '../../model/run.js';
import { counted } from '../../model/tally.js';
import { apart } from '../../report/text/figures.js';
import { round3 } from '../../stats/summary.js';
import { type CellCoverage, type Coverage, countCases, entriesOf, shareCompared } from '../coverage.js';
import type { Rule } from '../rule.js';

/** The default under `fail-on-regression`. Without that rule, less coverage is a doubt. */
const DEFAULT_COVERAGE = 0.8;

function limitFor({ layers }: CellCoverage): number | undefined {
  const byDefault = settingIn(layers, 'failOnRegression')?.value ? DEFAULT_COVERAGE : undefined;
  return settingIn(layers, 'minCoverage')?.value ?? byDefault;
}

/** A team that has lowered `min-coverage` runs only some of its cases, on purpose. */
function isSubset(cell: CellCoverage): boolean {
  return (limitFor(cell) ?? 1) < DEFAULT_COVERAGE - SLACK;
}

function isBelow(cells: CellCoverage[], limit: number): boolean {
  return shareCompared(cells) < limit - SLACK;
}

function narrowed(cells: CellCoverage[], keep: (entry: AccountEntry, cell: CellCoverage) => boolean): CellCoverage[] {
  return cells
    .map((cell) => ({ ...cell, account: cell.account.filter((entry) => keep(entry, cell)) }))
    .filter(({ account }) => account.length > 0);
}

/** A graded score with no chosen threshold has no real passes or fails. */
const isOnlyScored = ({ base }: CellCoverage) => scoreWithoutThreshold(base) !== undefined;
const passedOnBase = ({ base }: AccountEntry) => base !== undefined && base.pass > 0;

/** An eval or a cell that was lost whole is named once, and not case by case. */
function lossesIn(cell: CellCoverage, evalIds: Set<string>): { fate: Fate; name: Message }[] {
  const { title, base, head, evalId } = cell;
  const lost = cell.account.filter((entry) => isLost(entry) || isNewlySkipped(entry));
  const [first] = lost;
  if (!first) return [];
  const hasOtherEvals = evalIds.size > (evalIds.has(evalId) ? 1 : 0);
  const ofEval = hasOtherEvals && title !== UNNAMED ? say` of ${title}` : say``;
  if (!head) return [{ fate: 'gone', name: evalIds.has(evalId) ? say`${base.key}${ofEval}` : say`${title}` }];
  if (counted(head.counts) === 0) return [{ fate: first.fate, name: head.name }];
  return lost.map(({ fate, case: { label } }) => ({ fate, name: label ? say`${label}${ofEval}` : head.name }));
}

function listOfLosses(cells: CellCoverage[], evalIds: Set<string>): Message {
  const losses = cells.flatMap((cell) => lossesIn(cell, evalIds));
  const sentences = [...groupBy(losses, ({ fate }) => fate)].map(([fate, lost]) => {
    const heading = fate === 'gone' ? say`Gone` : fate === 'errored' ? say`Only errors` : say`Skipped`;
    return say`${heading}: ${listOf(distinct(lost.map(({ name }) => name)), 3)}.`;
  });
  return joined(sentences, ' ');
}

function shortfall({ against, arm, cells }: Coverage, limit: number, kind = say`cases`) {
  const whose = against === 'base' ? say`the base's` : say`the control's`;
  const withArm = arm === undefined ? say`` : say` with ${arm}`;
  const share = shareCompared(cells);
  const expected = entriesOf(cells).filter(isExpected).length;
  const [shown, required] = apart(share, limit);
  return {
    required,
    summary: say`Only ${shown}% of ${whose} ${kind} could be compared${withArm} (${Math.round(share * expected)} of ${expected})`,
    brief: say`only ${shown}% of ${whose} ${kind} were compared${withArm}`,
    figures: { against, arm, coverage: round3(share), limit },
  };
}

/** Against the base, the limit holds for the cases that passed there too: only those can show a drop. */
function belowLimit(coverage: Coverage, limit: number, evalIds: Set<string>): Finding[] {
  const isShort = isBelow(coverage.cells, limit);
  const cells =
    isShort || coverage.against !== 'base'
      ? coverage.cells
      : narrowed(coverage.cells, (entry, cell) => passedOnBase(entry) && !isOnlyScored(cell));
  if (!isBelow(cells, limit)) return [];
  const kind = isShort ? say`cases` : say`passing cases`;
  const { required, summary, brief, figures } = shortfall({ ...coverage, cells }, limit, kind);
  const message = say`${summary}, and \`min-coverage\` asks for ${required}%. ${listOfLosses(cells, evalIds)} Run them again or restore their names. If they are meant to go, lower \`min-coverage\` for this change.`;
  return [finding('problem', 'low-coverage', message, { brief, figures, acceptable: true })];
}

function belowDefault(coverage: Coverage, evalIds: Set<string>): Finding[] {
  const cells = coverage.cells.filter((cell) => !isSubset(cell));
  if (!isBelow(cells, DEFAULT_COVERAGE)) return [];
  const { summary, brief, figures } = shortfall({ ...coverage, cells }, DEFAULT_COVERAGE);
  const message = say`${summary}. ${listOfLosses(cells, evalIds)} Check that this is meant; \`min-coverage\` can block it.`;
  return [finding('doubt', 'low-coverage', message, { brief, figures })];
}

/** Any lost case that could have shown a drop. A deliberate subset excuses only those that are gone. `protect` has its own rule. */
function lostPasses({ against, cells }: Coverage, evalIds: Set<string>): Finding[] {
  const couldShowDrop = (entry: AccountEntry, cell: CellCoverage) =>
    (isLost(entry) || isNewlySkipped(entry)) &&
    !isUnderProtect(cell.layers, entry) &&
    (passedOnBase(entry) || isOnlyScored(cell)) &&
    (entry.fate !== 'gone' || !isSubset(cell));
  const lost = narrowed(cells, couldShowDrop);
  const count = countCases(entriesOf(lost));
  if (against !== 'base' || count === 0) return [];
  const were = trusted(count === 1 ? 'was' : 'were');
  const brief = say`${countOf(count, 'case')} that ${lost.some(isOnlyScored) ? say`${were} scored` : say`passed`} on the base ${were} not compared`;
  const message = say`${brief}. ${listOfLosses(lost, evalIds)} Check that this is meant.`;
  return [finding('doubt', 'cases-lost', message, { brief, figures: { count } })];
}

/** A lift is taken over the cases that both arms have, and `minLift` is about all of them. */
function casesInOneArm({ against, cells }: Coverage): Finding[] {
  const held = cells.filter(({ head }) => head?.versus.control?.estimate && minLiftOf(head));
  const lopsided = narrowed(held, isOneSided);
  if (against !== 'control' || lopsided.length === 0) return [];
  const labels = new Map(entriesOf(lopsided).map((entry) => [entry.case.id, entry.case.label]));
  const names = lopsided.flatMap(({ head }) => head?.name ?? []);
  const brief = say`${countOf(labels.size, 'case has', 'cases have')} results in only one arm`;
  const message = say`${brief}, so \`minLift\` was judged on the rest of ${listOf(names, 3)}. Run ${listOf([...labels.values()], 3)} in both arms.`;
  return [finding('doubt', 'cases-in-one-arm', message, { brief, figures: { count: labels.size } })];
}

function findingsOn(coverage: Coverage, evalIds: Set<string>): Finding[] {
  const problems = [...groupBy(coverage.cells, limitFor)].flatMap(([limit, cells]) =>
    limit === undefined ? [] : belowLimit({ ...coverage, cells }, limit, evalIds),
  );
  if (problems.length > 0) return problems;
  const doubts = belowDefault(coverage, evalIds);
  return doubts.length > 0 ? doubts : [...lostPasses(coverage, evalIds), ...casesInOneArm(coverage)];
}

/** What was not compared cannot have shown a drop. */
export const minCoverage: Rule = ({ coverages, evals }) => {
  const evalIds = new Set(evals.map(({ evaluation }) => evaluation.id));
  return { findings: coverages.flatMap((coverage) => findingsOn(coverage, evalIds)) };
};
