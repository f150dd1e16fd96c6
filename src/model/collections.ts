export function entryOf<Key, Value>(map: Map<Key, Value>, key: Key, create: () => Value): Value {
  let value = map.get(key);
  if (value === undefined) {
    value = create();
    map.set(key, value);
  }
  return value;
}

export type NonEmpty<Item> = [Item, ...Item[]];

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, NonEmpty<Item>> {
  const groups = new Map<Key, NonEmpty<Item>>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function mapValues<Key, Value, Result>(
  map: ReadonlyMap<Key, Value>,
  change: (value: Value, key: Key) => Result,
): Map<Key, Result> {
  return new Map(Array.from(map, ([key, value]) => [key, change(value, key)]));
}

export function isPresent<Value>(value: Value | undefined): value is Value {
  return value !== undefined;
}

/** The groups alone, in the order of their first items. */
export function groupsOf<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): NonEmpty<Item>[] {
  return [...groupBy(items, keyOf).values()];
}

/** The first item with each key. */
export function uniqueBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[] {
  return groupsOf(items, keyOf).map(([first]) => first);
}
