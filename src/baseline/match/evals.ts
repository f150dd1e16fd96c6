import { entryOf, groupBy } from '../../model/collections.js';
import { fold } from '../../model/names.js';
import type { Eval, Run } from '../../model/run.js';
import { marksOf } from './cases.js';
import { differByPrefix, Pairer } from './pairer.js';

/** A mark that more evals than this share tells none of them apart. */
const MOST_HOLDERS = 20;

/** The marks of each of an eval's named cases. */
function namedCases({ cells }: Eval): string[][] {
  const cases = new Map([...cells.values()].flatMap((cell) => [...cell.cases]));
  return [...cases.values()].map((tally) => marksOf(tally.case)).filter(({ length }) => length > 0);
}

/** Each new eval and vanished one that share most of their named cases, and do so with no other. */
function renames(fresh: Eval[], vanished: Eval[]): [Eval, Eval][] {
  const sizes = new Map<Eval, number>();
  const holders = new Map<string, Set<Eval>>();
  for (const evaluation of vanished) {
    const cases = namedCases(evaluation);
    sizes.set(evaluation, cases.length);
    for (const mark of cases.flat()) entryOf(holders, mark, () => new Set<Eval>()).add(evaluation);
  }
  const holdersOf = (mark: string) => {
    const found = holders.get(mark);
    return found && found.size <= MOST_HOLDERS ? [...found] : [];
  };
  const candidates = fresh.flatMap((evaluation) => {
    const cases = namedCases(evaluation);
    const shared = groupBy(
      cases.flatMap((marks) => [...new Set(marks.flatMap(holdersOf))]),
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
  return (pairer.isDone ? pairer : pairer.add(renames(pairer.head, pairer.base))).pairs;
}
