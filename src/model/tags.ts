import { fold } from './names.js';
import type { Cell } from './run.js';

/** A tag's name and value. A case may have several values under one name. */
export type Tag = readonly [name: string, value: string];

/** The name under which a list of bare words is kept. */
export const WORD_TAG = 'tag';

/** Given to the cases of an eval that several files feed. */
export const FILE_TAG = 'file';

/** Bare words answer to `tags` too, as most formats call them. */
export function isTagNamed([name]: Tag, wanted: string): boolean {
  return fold(name) === fold(wanted) || (name === WORD_TAG && fold(wanted) === 'tags');
}

export function tagsIn(cells: Cell[]): Tag[] {
  return cells.flatMap(({ cases }) => [...cases.values()].flatMap((tally) => tally.case.tags ?? []));
}
