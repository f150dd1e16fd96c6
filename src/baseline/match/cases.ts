import { fold } from '../../model/names.js';
import type { Case, Cell } from '../../model/run.js';
import { differByPrefix, Pairer } from './pairer.js';

/** A case's name, unless it has none, or only a number. */
function nameOf({ key, name = key }: Case): string {
  return /\p{L}/u.test(name) ? fold(name) : '';
}

/** What could show that two cases in different evals are one. */
export function marksOf(ofCase: Case): string[] {
  const { givenId: id = '', inputs } = ofCase;
  const name = nameOf(ofCase);
  const marks = [
    /\p{L}/u.test(id) && `id ${fold(id)}`,
    inputs && `inputs ${inputs}`,
    name && `name ${name.split('/').at(-1)}`,
  ];
  return marks.filter((mark) => typeof mark === 'string' && mark !== '').map(String);
}

/** For each of the base's cases that the head has under another key, the head's case. */
export function movedCases(head: Cell, base: Cell): Map<string, Case> {
  const unmoved = [...head.cases].filter(
    ([key, tally]) => base.cases.has(key) && base.cases.get(key)?.case.givenId === tally.case.givenId,
  ).length;
  if (unmoved === Math.min(head.cases.size, base.cases.size)) return new Map();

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
