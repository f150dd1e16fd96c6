// A column that nothing reads takes the tick if it crosses the cases, names them, or holds results that moved.

import { cellsOf } from '../../model/cells.js';
import { groupBy, isPresent, mapValues, uniqueBy } from '../../model/collections.js';
import type { ColumnRole, UnreadRow } from '../../model/columns.js';
import { type Finding, finding } from '../../model/finding.js';
import { joined, listOf, type Message, say, verbatim } from '../../model/message.js';
import { fold } from '../../model/names.js';
import { type Run, UNNAMED } from '../../model/run.js';
import { mannWhitney, signedRank } from '../../stats/rank-tests.js';
import { ascending, mean, tidy } from '../../stats/summary.js';
import { areMostly, isBlank, namedResultsIn, numberIn, textOf } from '../tables/cell-values.js';
import { caseAmong, combinations, crossingsAmong, type Profile, profileOf, resultRoleOf } from '../tables/profile.js';

/** The share of unchanged runs in which some unread column may seem to have moved. */
const FALSE_ALARMS = 0.01;
const MOST_COLUMNS = 200;

function profilesOf(head: UnreadRow[], base: UnreadRow[]): Profile[] {
  const names = new Set<string>();
  for (const { values } of head) for (const name of values.keys()) if (names.size < MOST_COLUMNS) names.add(name);
  return [...names]
    .sort((a, b) => (fold(a) < fold(b) ? -1 : 1))
    .map((name) => {
      const sides = [head, base].filter((rows) => rows.some(({ values }) => values.has(name)));
      const cells = sides.map((rows) => rows.map(({ values }) => values.get(name)));
      return profileOf(name, cells);
    });
}

/** `entry` is what would read the columns. */
function doubt(names: string[], why: Message, entry: string | undefined, brief: Message): Finding {
  const leaveOut = verbatim(names.map((name) => `ignore=${name}`).join());
  const fix = entry
    ? say`Add ${verbatim(entry)} to \`columns\`, or ${leaveOut} if that does not matter.`
    : say`Write a file for each, or add ${leaveOut} to \`columns\` if that does not matter.`;
  return finding('doubt', 'unread-column', say`${why} ${fix}`, { brief, figures: { columns: names } });
}

function pooled(profiles: Profile[], cases: string[], taken: ColumnRole[]): Finding[] {
  return crossingsAmong(profiles, cases, taken).map(({ profile: { name, distinct }, role }) => {
    const why = say`The cases ran under each ${name} (${listOf(distinct, 3)}), but nothing reads that column, so they were pooled as repeats and one's gain can hide another's drop.`;
    return doubt([name], why, role && `${role}=${name}`, say`it pools the values of ${name}`);
  });
}

function unpaired({ name }: Profile): Finding {
  const why = say`${name} seems to name the cases, but nothing reads it, so the rows were taken for attempts at one case and a broken case can go unseen.`;
  return doubt([name], why, `case=${name}`, say`the rows are not paired by ${name}`);
}

/** One result that a column holds. A list holds several. */
interface Result {
  column: string;
  label: Message;
  entry: string;
  numberIn(value: unknown): number | undefined;
  onlyRiseMatters?: boolean;
}

function resultsIn(profile: Profile): Result[] {
  const { name: column, values, texts } = profile;
  const label = say`${column}`;
  if (values.some(Array.isArray)) {
    const listed = (value: unknown) => namedResultsIn(value, 'score') ?? [];
    const byName = groupBy(values.flatMap(listed), ({ name }) => name);
    const role = profile.meaning === 'checks' ? 'check' : 'score';
    return [...byName.keys()].slice(0, MOST_COLUMNS).map((name) => ({
      column,
      label: say`${name} in ${column}`,
      entry: `${role}=${column}`,
      numberIn: (value) => numberIn(listed(value).find((each) => each.name === name)?.value, '.'),
    }));
  }
  if (profile.meaning === 'output') {
    const empty = { label: say`the share with an empty ${column}`, entry: `output=${column}`, onlyRiseMatters: true };
    return [{ column, ...empty, numberIn: (value) => Number(!textOf(value)) }];
  }
  const role = resultRoleOf(profile);
  const entry = `${role}=${column}`;
  if (role === 'error')
    return [{ column, label: say`the share with ${column}`, entry, numberIn: (value) => Number(!isBlank(value)) }];
  if (role === 'passed')
    return profile.distinct.map((word) => ({
      column,
      label: say`the share of ${word} in ${column}`,
      entry: `${entry},pass=WORD`,
      numberIn: (value) => Number(textOf(value) === word),
    }));
  // An unfamiliar number that is the same throughout each run, such as a build's, is no result.
  const isSetting = role === 'score' && !profile.meaning && texts.every((side) => new Set(side).size === 1);
  return role && !isSetting ? [{ column, label, entry, numberIn: (value) => numberIn(value, '.') }] : [];
}

/** Each cell that both runs have is compared alone, so that one's gain cannot hide another's drop. */
function byCell(head: UnreadRow[], base: UnreadRow[]): [UnreadRow[], UnreadRow[]][] {
  const before = groupBy(base, ({ cell }) => cell);
  const shared = [...groupBy(head, ({ cell }) => cell)].flatMap(([cell, rows]): [UnreadRow[], UnreadRow[]][] => {
    const others = before.get(cell);
    return others ? [[rows, others]] : [];
  });
  return shared.length === 1 && before.size === 1 ? shared : [[head, base], ...shared];
}

/** Cases are paired where there are enough for a test of them to show anything. */
const FEWEST_PAIRS = 12;

function moveOf(result: Result, head: UnreadRow[], base: UnreadRow[]) {
  const numberOf = ({ values }: UnreadRow) => result.numberIn(values.get(result.column));
  const numbersByCase = (rows: UnreadRow[]) => {
    const byCase = groupBy(rows, (row) => row.case);
    return mapValues(byCase, (own) => own.map(numberOf).filter(isPresent));
  };
  const [now, before] = [numbersByCase(head), numbersByCase(base)];
  const pairs = [...now].flatMap(([key, own]) => {
    const other = before.get(key) ?? [];
    return own.length > 0 && other.length > 0 ? [{ own, other }] : [];
  });
  if (pairs.length === 0) return undefined;
  const [after, earlier] = [pairs.flatMap(({ own }) => own), pairs.flatMap(({ other }) => other)];
  if (result.onlyRiseMatters && mean(after) <= mean(earlier)) return undefined;
  const { p } =
    pairs.length >= FEWEST_PAIRS
      ? signedRank(pairs.map(({ own, other }) => Number((mean(own) - mean(other)).toFixed(9))))
      : mannWhitney(ascending(after), ascending(earlier));
  return { ...result, p: p ?? 1, from: tidy(mean(earlier)), to: tidy(mean(after)) };
}

function moved(profiles: Profile[], head: UnreadRow[], base: UnreadRow[]): Finding[] {
  if (base.length === 0) return [];
  const cells = byCell(head, base);
  const tests = profiles
    .flatMap(resultsIn)
    .flatMap((result) => cells.map((sides) => moveOf(result, ...sides)))
    .filter(isPresent);
  const beyondChance = tests.filter(({ p }) => p < FALSE_ALARMS / tests.length).sort((a, b) => a.p - b.p);
  const moves = uniqueBy(beyondChance, ({ column }) => column).slice(0, 5);
  if (moves.length === 0) return [];
  const names = moves.map(({ column }) => column);
  const sizes = moves.map(({ label, from, to }) => say`${label} went from ${from} to ${to}`);
  const why = say`Against the base, ${joined(sizes, ', and ')}. That is more than chance, and no rule saw it.`;
  const brief = say`nothing reads ${listOf(names, 1)}, which moved`;
  return [doubt(names, why, moves.map(({ entry }) => entry).join(), brief)];
}

function couldHoldResults({ meaning, values }: Profile): boolean {
  if (values.length === 0 || meaning === 'given' || meaning === 'counter' || meaning === 'case') return false;
  return meaning === 'error' || values.some(Array.isArray) || areMostly(values, 'numbers');
}

/** The roles that already keep the run's rows apart, or name them. */
function rolesIn(run: Run): ColumnRole[] {
  const named = (['arm', 'harness'] as const).filter((role) => cellsOf(run).some((cell) => cell[role] !== UNNAMED));
  return [...run.evals.keys()].some((id) => id !== UNNAMED) ? [...named, 'eval'] : named;
}

const rowsOf = (run: Run | undefined) => run?.unreadRows?.flatMap(({ rows }) => rows) ?? [];

/** Doubts for the columns that matter, and one caution that names any others which could hold a result. */
export function unreadColumns(run: Run, base?: Run): Finding[] {
  const [head, before] = [rowsOf(run), rowsOf(base)];
  const profiles = profilesOf(head, before);
  const ofCase = head.some((row) => row.case) ? undefined : caseAmong(profiles);
  const others = profiles.filter((profile) => profile !== ofCase);
  const cases = head.map((row, at) => `${row.cell}\0${ofCase?.texts[0]?.[at] ?? row.case}`);
  // With one row a case and nothing to compare it with, their names would change no figure.
  const isPairingLost = ofCase && (ofCase.texts.length > 1 || combinations(ofCase) < head.length);
  const doubts = [
    ...pooled(others, cases, rolesIn(run)),
    ...(isPairingLost ? [unpaired(ofCase)] : []),
    ...moved(others, head, before),
  ];
  const doubted = doubts.flatMap(({ figures }) => figures?.columns);
  const rest = others.filter(couldHoldResults).flatMap(({ name }) => (doubted.includes(name) ? [] : [name]));
  const caution = say`Nothing reads ${listOf(rest, 8)}. To use a column, give it a role such as \`score\`, \`check\` or \`error\` in \`columns\`, or \`ignore\` to leave it out.`;
  return [...doubts, ...(rest.length > 0 ? [finding('caution', 'reading', caution)] : [])];
}
