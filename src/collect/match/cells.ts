import { mapValues } from '../../model/collections.js';
import { fold } from '../../model/names.js';
import type { Cell, Eval } from '../../model/run.js';
import { Pairer } from './pairer.js';

/** A cell, and the identity that its eval keeps it under. */
type Entry = [identity: string, cell: Cell];

type Axis = 'harness' | 'arm' | 'sandbox';

const nameOn = (axis: Axis, [, cell]: Entry) => fold(cell[axis] ?? '');

/** Turns the base's name into ours, where exactly one name went and one came. */
function swapOn(axis: Axis, ours: Entry[], theirs: Entry[]): (entry: Entry) => string {
  const [own, other] = [ours, theirs].map((side) => new Set(side.map((entry) => nameOn(axis, entry))));
  const went = [...(other ?? [])].filter((name) => !own?.has(name));
  const came = [...(own ?? [])].filter((name) => !other?.has(name));
  const swap = new Map(went.length === 1 && came.length === 1 ? [[went[0], came[0]]] : []);
  return (entry) => swap.get(nameOn(axis, entry)) ?? nameOn(axis, entry);
}

/** For each of the base's cells that this run of the eval has too, its identity here. */
export function pairCells(evaluation: Eval, base: Eval): Map<string, string> {
  const [ours, theirs] = [[...evaluation.cells], [...base.cells]];
  const isUnchanged = ([identity, { content }]: Entry) => content === undefined && evaluation.cells.has(identity);
  if (theirs.every(isUnchanged)) return mapValues(base.cells, (_, identity) => identity);
  const [harness, sandbox] = [swapOn('harness', ours, theirs), swapOn('sandbox', ours, theirs)];
  const onHarness = (entry: Entry, isTheirs: boolean, what: string | undefined) =>
    what &&
    JSON.stringify(
      isTheirs ? [harness(entry), sandbox(entry), what] : [nameOn('harness', entry), nameOn('sandbox', entry), what],
    );

  const pairer = new Pairer(ours, theirs).by((entry, isTheirs) => onHarness(entry, isTheirs, entry[1].content));
  // A prompt that was found by its text has no claim to its name, which is only its position.
  const arm = swapOn('arm', pairer.ours, pairer.theirs);
  const { pairs } = pairer
    .by(([identity]) => identity)
    .by((entry, isTheirs) => onHarness(entry, isTheirs, nameOn('arm', entry)))
    .by((entry, isTheirs) => onHarness(entry, isTheirs, entry[1].slot))
    .by((entry, isTheirs) => onHarness(entry, isTheirs, isTheirs ? arm(entry) : nameOn('arm', entry)));
  return new Map([...pairs].map(([[own], [other]]) => [other, own]));
}
