import { groupBy } from '../model/collections.js';
import { fold, matches } from '../model/names.js';

interface Listed<Item> {
  item: Item;
  position: number;
  pattern: string;
  /** The text between its stars. */
  pieces: string[];
}

/** Finds, in their order, the items whose pattern matches an id. Only those that share some text with it are tried. */
export function patternIndex<Item>(items: Item[], patternOf: (item: Item) => string): (id: string) => Item[] {
  const listed = items.map((item, position): Listed<Item> => {
    const pattern = fold(patternOf(item));
    return { item, position, pattern, pieces: pattern.split('*') };
  });
  const exact = groupBy(
    listed.filter(({ pieces }) => pieces.length === 1),
    ({ pattern }) => pattern,
  );
  const starred = listed.filter(({ pieces }) => pieces.length > 1);
  const uses = groupBy(
    starred.flatMap(({ pieces }) => pieces),
    (piece) => piece,
  );
  const commonness = (piece: string) => (piece ? (uses.get(piece)?.length ?? 0) : Infinity);
  const byRarestPiece = groupBy(starred, ({ pieces }) =>
    pieces.reduce((rarest, piece) => (commonness(piece) < commonness(rarest) ? piece : rarest)),
  );
  const lengths = new Set([...byRarestPiece.keys()].map(({ length }) => length));

  return (id) => {
    const text = fold(id);
    const candidates = new Set([exact.get(text)]);
    for (const length of lengths) {
      for (let at = 0; at + length <= text.length; at++) candidates.add(byRarestPiece.get(text.slice(at, at + length)));
    }
    return [...candidates]
      .flatMap((group) => group ?? [])
      .filter(({ pattern }) => matches(pattern, text))
      .sort((a, b) => a.position - b.position)
      .map(({ item }) => item);
  };
}
