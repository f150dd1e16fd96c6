import type { NamedRun } from '../../model/run.js';

/** Puts `run-9` before `run-10`. */
const sortable = (name: string) => name.replace(/\d+/g, (digits) => digits.padStart(20, '0'));

/** Oldest first: by their start times if all have one, and else by name. `place` stands in for a name that tells no order, as a commit's. */
export function inOrder(runs: (NamedRun & { place?: number })[]): NamedRun[] {
  const time = ({ run }: NamedRun) => Date.parse(run.startedAt ?? '');
  const areTimed = runs.every((named) => !Number.isNaN(time(named)));
  const keyOf = ({ name, place }: (typeof runs)[number]) => sortable(place === undefined ? name : `\0${place}`);
  const seen = new Map<string, number>();
  return runs
    .toSorted((a, b) => (areTimed && time(a) - time(b)) || (keyOf(a) < keyOf(b) ? -1 : 1))
    .map(({ name, run }) => {
      // One commit may have been run twice.
      const count = (seen.get(name) ?? 0) + 1;
      seen.set(name, count);
      return { name: count > 1 ? `${name} (${count})` : name, run };
    });
}
