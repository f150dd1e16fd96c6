import { fold, measureKey } from '../../model/names.js';
import type { CaseTally, Cell } from '../../model/run.js';
import { Pairer } from './pairer.js';

export function measuresIn({ checks, scores }: Cell): string[] {
  return [...new Set([...checks.keys(), ...scores.keys()])];
}

/** The base's cell, with its checks and scores under the names that the head gives them. */
export function withHeadMeasures(head: Cell, base: Cell): Cell {
  const { pairs } = new Pairer(measuresIn(head), measuresIn(base))
    .by((name) => `=${name}`)
    .by(fold)
    .by(measureKey);
  const renames = new Map([...pairs].flatMap(([own, other]) => (own === other ? [] : [[other, own]])));
  if (renames.size === 0) return base;

  const nameOf = (name: string) => renames.get(name) ?? name;
  const renamed = <Value>(byName: Map<string, Value>) =>
    new Map([...byName].map(([name, value]) => [nameOf(name), value]));
  const ofTally = (tally: CaseTally): CaseTally => ({
    ...tally,
    checks: tally.checks && renamed(tally.checks),
    scores: tally.scores && renamed(tally.scores),
    attempts: tally.attempts?.map(ofTally),
  });
  return {
    ...base,
    cases: new Map([...base.cases].map(([key, tally]) => [key, ofTally(tally)])),
    checks: renamed(base.checks),
    scores: renamed(base.scores),
    decidedBy: base.decidedBy && { ...base.decidedBy, score: nameOf(base.decidedBy.score) },
  };
}
