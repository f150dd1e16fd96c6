// What makes an eval, a cell or a case of the head the same as one of the base's. The strongest evidence is tried first.

import { entryOf, groupBy, mapValues } from '../../model/collections.js';
import { fold } from '../../model/names.js';
import type { Case, Cell, Eval, Run } from '../../model/run.js';
import { differByPrefix, Pairer } from './pairer.js';

/** An identifier that occurs in more evals than this is too common to identify one. */
const MOST_SHARING = 20;

/** The identifiers of each of an eval's named cases. */
function namedCases({ cells }: Eval): string[][] {
  const cases = new Map([...cells.values()].flatMap((cell) => [...cell.cases]));
  return [...cases.values()].map((tally) => identifiersOf(tally.case)).filter(({ length }) => length > 0);
}

/** Pairs an added eval with a removed one if each shares most of its named cases with the other, and with no third. */
function renamedEvals(added: Eval[], removed: Eval[]): [Eval, Eval][] {
  const sizes = new Map<Eval, number>();
  const holders = new Map<string, Set<Eval>>();
  for (const evaluation of removed) {
    const cases = namedCases(evaluation);
    sizes.set(evaluation, cases.length);
    for (const identifier of cases.flat()) entryOf(holders, identifier, () => new Set<Eval>()).add(evaluation);
  }
  const holdersOf = (identifier: string) => {
    const found = holders.get(identifier);
    return found && found.size <= MOST_SHARING ? [...found] : [];
  };
  const candidates = added.flatMap((evaluation) => {
    const cases = namedCases(evaluation);
    const shared = groupBy(
      cases.flatMap((identifiers) => [...new Set(identifiers.flatMap(holdersOf))]),
      (other) => other,
    );
    return [...shared]
      .filter(([other, { length }]) => length > Math.max(cases.length, sizes.get(other) ?? 0) / 2)
      .map(([other]): [Eval, Eval] => [evaluation, other]);
  });
  const claims = groupBy(candidates.flat(), (evaluation) => evaluation);
  return candidates.filter((pair) => pair.every((evaluation) => claims.get(evaluation)?.length === 1));
}

export function pairEvals(run: Run, base: Run): Map<Eval, Eval> {
  const areFiles = (own: Eval, other: Eval) => own.file !== undefined && other.file !== undefined;
  const pairer = new Pairer([...run.evals.values()], [...base.evals.values()])
    .by(({ id }) => `=${id}`)
    .by(({ id }) => fold(id))
    .byPathEnd(
      ({ id }) => id,
      (own, other) => areFiles(own, other) || differByPrefix(own.id, other.id),
    )
    .by(({ title }) => fold(title));
  return (pairer.isDone ? pairer : pairer.add(renamedEvals(pairer.head, pairer.base))).pairs;
}

/** A cell, and the identity that its eval keeps it under. */
type Entry = [identity: string, cell: Cell];

type Axis = 'harness' | 'arm' | 'sandbox';

const nameOn = (axis: Axis, [, cell]: Entry) => fold(cell[axis] ?? '');

/** Translates the base's name on an axis to the head's, if exactly one name was replaced, as in a swap of model. */
function swapOn(axis: Axis, head: Entry[], base: Entry[]): (entry: Entry) => string {
  const namesIn = (side: Entry[]) => new Set(side.map((entry) => nameOn(axis, entry)));
  const [now, before] = [namesIn(head), namesIn(base)];
  const went = [...before].filter((name) => !now.has(name));
  const came = [...now].filter((name) => !before.has(name));
  const swap = new Map(went.length === 1 && came.length === 1 ? [[went[0], came[0]]] : []);
  return (entry) => swap.get(nameOn(axis, entry)) ?? nameOn(axis, entry);
}

/** Maps the identity of each paired cell of the base to its identity in the head. */
export function pairCells(evaluation: Eval, baseEval: Eval): Map<string, string> {
  const [head, base] = [[...evaluation.cells], [...baseEval.cells]];
  const isUnchanged = ([identity, { content }]: Entry) => content === undefined && evaluation.cells.has(identity);
  if (base.every(isUnchanged)) return mapValues(baseEval.cells, (_, identity) => identity);
  const [harness, sandbox] = [swapOn('harness', head, base), swapOn('sandbox', head, base)];
  const onHarness = (entry: Entry, isBase: boolean, what: string | undefined) =>
    what &&
    JSON.stringify(
      isBase ? [harness(entry), sandbox(entry), what] : [nameOn('harness', entry), nameOn('sandbox', entry), what],
    );

  const pairer = new Pairer(head, base).by((entry, isBase) => onHarness(entry, isBase, entry[1].content));
  // An unlabelled prompt is named by its position, so those already paired by their text take no part in a swap.
  const arm = swapOn('arm', pairer.head, pairer.base);
  const { pairs } = pairer
    .by(([identity]) => identity)
    .by((entry, isBase) => onHarness(entry, isBase, nameOn('arm', entry)))
    .by((entry, isBase) => onHarness(entry, isBase, entry[1].slot))
    .by((entry, isBase) => onHarness(entry, isBase, isBase ? arm(entry) : nameOn('arm', entry)));
  return new Map([...pairs].map(([[own], [other]]) => [other, own]));
}

/** Empty for a case whose name has no letter, such as a row number. */
function nameOf({ key, name = key }: Case): string {
  return /\p{L}/u.test(name) ? fold(name) : '';
}

/** What can identify a case across evals: its given id, its inputs and its name. */
export function identifiersOf(ofCase: Case): string[] {
  const { givenId: id = '', inputs } = ofCase;
  const name = nameOf(ofCase);
  return [
    /\p{L}/u.test(id) && `id ${fold(id)}`,
    inputs && `inputs ${inputs}`,
    name && `name ${name.split('/').at(-1)}`,
  ].flatMap((identifier) => identifier || []);
}

/** Maps the key of each of the base's cases that now has another key to the head's case. */
export function renamedCases(head: Cell, base: Cell): Map<string, Case> {
  const unchanged = [...head.cases].filter(
    ([key, tally]) => base.cases.has(key) && base.cases.get(key)?.case.givenId === tally.case.givenId,
  ).length;
  if (unchanged === Math.min(head.cases.size, base.cases.size)) return new Map();

  const casesOf = ({ cases }: Cell) => [...cases.values()].map((tally) => ({ ...tally.case }));
  const { pairs } = new Pairer(casesOf(head), casesOf(base))
    .by(({ givenId }) => givenId && fold(givenId))
    .by(({ key }) => `=${key}`)
    .by(({ key }) => fold(key))
    .by(({ inputs }) => inputs)
    .by(nameOf)
    .byPathEnd(nameOf, (own, other) => differByPrefix(nameOf(own), nameOf(other)));
  return new Map([...pairs].flatMap(([own, other]) => (own.key === other.key ? [] : [[other.key, own]])));
}
