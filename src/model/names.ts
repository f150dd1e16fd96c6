import { closest } from 'fastest-levenshtein';
import { type Message, say } from './message.js';
import type { Cell } from './run.js';

/** Names that users type match whatever their letter case, the spaces round them, and how their accents are encoded. */
export function fold(name: string): string {
  return name.normalize().trim().toLowerCase();
}

/** Checks and scores are the same whatever their spaces and punctuation too. */
export function measureKey(name: string): string {
  return fold(name).replace(/[\s\p{P}]/gu, '') || name;
}

/** A measure's name as these spell it. A looser match counts only if it is the only one. */
export function spelledIn(names: Iterable<string>, wanted: string): string | undefined {
  const key = measureKey(wanted);
  const alike = [...new Set(names)].filter((name) => measureKey(name) === key);
  return alike.length === 1
    ? alike[0]
    : (alike.find((name) => name === wanted) ?? alike.find((name) => fold(name) === fold(wanted)));
}

/** `*` stands for any text. Matching piece by piece keeps it linear, unlike a regular expression. */
export function matches(pattern: string, id: string): boolean {
  const [start = '', ...pieces] = fold(pattern).split('*');
  const end = pieces.pop();
  const text = fold(id);
  if (end === undefined) return text === start;
  let position = start.length;
  for (const piece of pieces) {
    const found = text.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return text.startsWith(start) && text.endsWith(end) && position <= text.length - end.length;
}

/** The known name that a mistyped one most likely meant. */
export function nearest(typed: string, known: Iterable<string>): string | undefined {
  const spellings = new Map([...known].map((name) => [fold(name), name]));
  return spellings.size > 0 ? spellings.get(closest(fold(typed), [...spellings.keys()])) : undefined;
}

export function didYouMean(typed: string, known: Iterable<string>): Message {
  const name = nearest(typed, known);
  return name === undefined ? say`` : say` Did you mean ${name}?`;
}

/** A path's file name. */
export function lastStep(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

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
