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

function split(
  scope: Scope,
  cases: SuiteCase[],
  keyOf: (cell: MeasuredCell) => unknown,
  describe: (cell: MeasuredCell) => [string, Group['said']],
): Group[] {
  return [...groupBy(cases, ({ cell }) => keyOf(cell)).values()].map((own) => {
    const [name, said] = describe(own[0].cell);
    return { scope, name, said, cases: own };
  });
}

export function wholeSuite({ cases }: Suite): Group {
  return { scope: 'suite', name: 'suite', said: () => say``, cases };
}

export function harnessesAndEvals(cases: SuiteCase[]): Group[] {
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

/** Harnesses, evals, cells and slices. One that holds every case is the suite itself, and is left out. */
export function partsOf({ cases }: Suite, sliceBy: string[] | undefined): Group[] {
  return [
    ...harnessesAndEvals(cases),
    ...split(
      'cell',
      cases,
      (cell) => cell,
      ({ subject, title, name }) => [`${title}: ${subject.cell}`, () => name],
    ),
    ...slicesOf(cases, sliceBy),
  ].filter((part) => part.cases.length < cases.length);
}

export function singleCase(member: SuiteCase, { cells }: Suite): Group {
  const { cell, head } = member;
  const { label } = head.case;
  const said = () => (!label ? cell.name : cells.length > 1 ? say`case ${label} (${cell.name})` : say`case ${label}`);
  return { scope: 'case', name: label || cell.title, said, cases: [member] };
}
