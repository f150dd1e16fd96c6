import { entryOf, groupsOf } from '../model/collections.js';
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
function makesSlices({ name, cases, byValue }: TagUse<Tagged>, all: Tagged[], mostValues: number): boolean {
  // For tags that are bare words, such as `smoke`, having none counts as one more value.
  const isWords = name === WORD_TAG;
  const values = byValue.size + Number(isWords && cases.length < all.length);
  return values >= 2 && values <= mostValues && values < distinctCases(isWords ? all : cases) / 2;
}

export function slicesOf<Member extends Tagged>(
  cases: Member[],
  sliceBy: string[] | undefined,
  mostValues = MOST_TAG_VALUES,
): Group<Member>[] {
  return byTag(cases)
    .filter((tag) =>
      sliceBy ? sliceBy.some((name) => isTagNamed([tag.name, ''], name)) : makesSlices(tag, cases, mostValues),
    )
    .flatMap(({ name, byValue }) =>
      [...byValue.values()].map((slice) => namedGroup('slice', `${name}: ${slice.value}`, slice.cases)),
    );
}

function namedGroup<Member>(scope: Scope, name: string, cases: Member[]): Group<Member> {
  return { scope, name, said: () => say`${name}`, cases };
}

export function wholeSuite({ cases }: Suite): Group {
  return { scope: 'suite', name: 'suite', said: () => say``, cases };
}

export function harnessesAndEvals<Member extends InCell>(cases: Member[]): Group<Member>[] {
  const harnesses = groupsOf(cases, ({ cell }) => cell.cell.harness);
  const evals = groupsOf(cases, ({ cell }) => cell.subject.eval);
  return [
    ...harnesses.map((own) => namedGroup('harness', own[0].cell.cell.harness, own)),
    ...evals.map((own) => namedGroup('eval', own[0].cell.title, own)),
  ];
}

function cellsAmong<Member extends InCell>(cases: Member[]): Group<Member>[] {
  return groupsOf(cases, ({ cell }) => cell).map((own) => {
    const { subject, title, name } = own[0].cell;
    return { scope: 'cell', name: `${title}: ${subject.cell}`, said: () => name, cases: own };
  });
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
  const withArms = groupsOf(cases, ({ cell }) => cell.subject.eval)
    .filter((own) => own.some(({ cell }) => cell.cell.arm !== own[0].cell.cell.arm))
    .flat();
  const overEvals = groupsOf(withArms, ({ cell }) => cell.identity)
    .filter((own) => own.some(({ cell }) => cell !== own[0].cell))
    .map((own) => namedGroup('cell', own[0].cell.subject.cell, own));
  return [...cellsAmong(withArms), ...overEvals];
}

export function singleCase(member: SuiteCase, { cells }: Suite): Group {
  const { cell, head } = member;
  const { label } = head.case;
  const said = () => (!label ? cell.name : cells.length > 1 ? say`case ${label} (${cell.name})` : say`case ${label}`);
  return { scope: 'case', name: label || cell.title, said, cases: [member] };
}
