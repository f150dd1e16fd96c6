import type { MeasuredCell } from '../compare/measured-cell.js';
import { entryOf, groupBy } from '../model/collections.js';
import { type Message, say } from '../model/message.js';
import { fold, isTagNamed, WORD_TAG } from '../model/names.js';
import type { Scope } from '../report/types/suite.js';
import { distinctCases, type Suite, type SuiteCase } from './suites.js';

export interface Group<Member = SuiteCase> {
  scope: Scope;
  name: string;
  /** Its name in a sentence. Empty for the whole suite. */
  said(): Message;
  cases: Member[];
}

const MOST_TAG_VALUES = 30;

type Tagged = Pick<SuiteCase, 'head'>;
type InCell = Pick<SuiteCase, 'cell'>;

interface Slice<Member> {
  value: string;
  cases: Member[];
}

interface TagUse<Member> {
  name: string;
  cases: Member[];
  byValue: Map<string, Slice<Member>>;
}

function byTag<Member extends Tagged>(cases: Member[]): TagUse<Member>[] {
  const tags = new Map<string, TagUse<Member>>();
  for (const member of cases) {
    for (const [name, value] of member.head.case.tags ?? []) {
      const tag = entryOf(tags, fold(name), (): TagUse<Member> => ({ name, cases: [], byValue: new Map() }));
      const slice = entryOf(tag.byValue, fold(value), (): Slice<Member> => ({ value, cases: [] }));
      for (const holder of [tag, slice]) if (holder.cases.at(-1) !== member) holder.cases.push(member);
    }
  }
  return [...tags.values()];
}

/** A tag makes slices by default if it has a few values, with more than two cases to a value. */
function makesSlices({ name, cases, byValue }: TagUse<Tagged>, all: Tagged[]): boolean {
  // For tags that are bare words, such as `smoke`, having none counts as one more value.
  const isWords = name === WORD_TAG;
  const values = byValue.size + Number(isWords && cases.length < all.length);
  return values >= 2 && values <= MOST_TAG_VALUES && values < distinctCases(isWords ? all : cases) / 2;
}

export function slicesOf<Member extends Tagged>(cases: Member[], sliceBy: string[] | undefined): Group<Member>[] {
  return byTag(cases)
    .filter((tag) => (sliceBy ? sliceBy.some((name) => isTagNamed([tag.name, ''], name)) : makesSlices(tag, cases)))
    .flatMap(({ name, byValue }) =>
      [...byValue.values()].map(
        ({ value, cases: own }): Group<Member> => ({
          scope: 'slice',
          name: `${name}: ${value}`,
          said: () => say`${`${name}: ${value}`}`,
          cases: own,
        }),
      ),
    );
}

function split<Member extends InCell>(
  scope: Scope,
  cases: Member[],
  keyOf: (cell: MeasuredCell) => unknown,
  describe: (cell: MeasuredCell) => [string, Group['said']],
): Group<Member>[] {
  return [...groupBy(cases, ({ cell }) => keyOf(cell)).values()].map((own) => {
    const [name, said] = describe(own[0].cell);
    return { scope, name, said, cases: own };
  });
}

export function wholeSuite({ cases }: Suite): Group {
  return { scope: 'suite', name: 'suite', said: () => say``, cases };
}

export function harnessesAndEvals<Member extends InCell>(cases: Member[]): Group<Member>[] {
  return [
    ...split(
      'harness',
      cases,
      ({ cell }) => cell.harness,
      ({ cell }) => [cell.harness, () => say`${cell.harness}`],
    ),
    ...split(
      'eval',
      cases,
      ({ subject }) => subject.eval,
      ({ title }) => [title, () => say`${title}`],
    ),
  ];
}

function cellsAmong<Member extends InCell>(cases: Member[]): Group<Member>[] {
  return split(
    'cell',
    cases,
    (cell) => cell,
    ({ subject, title, name }) => [`${title}: ${subject.cell}`, () => name],
  );
}

/** Harnesses, evals, cells and slices. One that holds every case is the suite itself, and is left out. */
export function partsOf<Member extends InCell & Tagged>(
  cases: Member[],
  sliceBy: string[] | undefined,
): Group<Member>[] {
  return [...harnessesAndEvals(cases), ...cellsAmong(cases), ...slicesOf(cases, sliceBy)].filter(
    (part) => part.cases.length < cases.length,
  );
}

/** Where evals have several arms, one's gain could hide another's drop. Gives their cells, and each arm over all of them. */
export function armsOf(cases: SuiteCase[]): Group[] {
  const withArms = [...groupBy(cases, ({ cell }) => cell.subject.eval).values()]
    .filter((own) => own.some(({ cell }) => cell.cell.arm !== own[0].cell.cell.arm))
    .flat();
  const overEvals = split(
    'cell',
    withArms,
    ({ identity }) => identity,
    ({ subject }) => [subject.cell, () => say`${subject.cell}`],
  ).filter((arm) => arm.cases.some(({ cell }) => cell !== arm.cases[0]?.cell));
  return [...cellsAmong(withArms), ...overEvals];
}

export function singleCase(member: SuiteCase, { cells }: Suite): Group {
  const { cell, head } = member;
  const { label } = head.case;
  const said = () => (!label ? cell.name : cells.length > 1 ? say`case ${label} (${cell.name})` : say`case ${label}`);
  return { scope: 'case', name: label || cell.title, said, cases: [member] };
}
