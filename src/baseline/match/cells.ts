import { mapValues } from '../../model/collections.js';
import { fold } from '../../model/names.js';
import type { Cell, Eval } from '../../model/run.js';
import { Pairer } from './pairer.js';

/** A cell, and the identity that its eval keeps it under. */
type Entry = [identity: string, cell: Cell];

type Axis = 'harness' | 'arm' | 'sandbox';

const nameOn = (axis: Axis, [, cell]: Entry) => fold(cell[axis] ?? '');

/** Turns the base's name into the head's, where exactly one name went and one came. */
function swapOn(axis: Axis, head: Entry[], base: Entry[]): (entry: Entry) => string {
  const [own, other] = [head, base].map((side) => new Set(side.map((entry) => nameOn(axis, entry))));
  const went = [...(other ?? [])].filter((name) => !own?.has(name));
  const came = [...(own ?? [])].filter((name) => !other?.has(name));
  const swap = new Map(went.length === 1 && came.length === 1 ? [[went[0], came[0]]] : []);
  return (entry) => swap.get(nameOn(axis, entry)) ?? nameOn(axis, entry);
}

/** For each of the base's cells that this run of the eval has too, its identity here. */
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
  // A prompt that was found by its text has no claim to its name, which is only its position.
  const arm = swapOn('arm', pairer.head, pairer.base);
  const { pairs } = pairer
    .by(([identity]) => identity)
    .by((entry, isBase) => onHarness(entry, isBase, nameOn('arm', entry)))
    .by((entry, isBase) => onHarness(entry, isBase, entry[1].slot))
    .by((entry, isBase) => onHarness(entry, isBase, isBase ? arm(entry) : nameOn('arm', entry)));
  return new Map([...pairs].map(([[own], [other]]) => [other, own]));
}
