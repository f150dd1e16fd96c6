import { groupBy } from '../../model/collections.js';
import { fold } from '../../model/names.js';

const DEEPEST_PATH = 12;

/** Pairs the items of two lists in steps. A step sees only what is left, and pairs only what is unique on both sides. */
export class Pairer<Item> {
  /** From the head's item to the base's. */
  readonly pairs = new Map<Item, Item>();

  constructor(
    /** The items of each side that are not paired yet. */
    public head: Item[],
    public base: Item[],
  ) {}

  get isDone(): boolean {
    return this.head.length === 0 || this.base.length === 0;
  }

  /** Pairs items that have the same key. An empty key matches nothing. */
  by(keyOf: (item: Item, isBase: boolean) => string | undefined, accepts = (_head: Item, _base: Item) => true): this {
    if (this.isDone) return this;
    const base = groupBy(this.base, (item) => keyOf(item, true));
    const found: [Item, Item][] = [];
    for (const [key, [own, rival]] of groupBy(this.head, (item) => keyOf(item, false))) {
      const [other, otherRival] = (key && base.get(key)) || [];
      if (own && other && !rival && !otherRival && accepts(own, other)) found.push([own, other]);
    }
    return this.add(found);
  }

  /** Pairs items whose paths end in the same segments, trying the longest suffix first. */
  byPathEnd(pathOf: (item: Item) => string, accepts?: (head: Item, base: Item) => boolean): this {
    if (this.isDone) return this;
    const segments = new Map([...this.head, ...this.base].map((item) => [item, segmentsOf(pathOf(item))]));
    const deepest = [...segments.values()].reduce((most, { length }) => Math.max(most, length), 0);
    for (let depth = Math.min(deepest - 1, DEEPEST_PATH); depth > 0; depth--) {
      this.by((item) => segments.get(item)?.slice(-depth).join('/'), accepts);
    }
    return this;
  }

  add(found: [head: Item, base: Item][]): this {
    const taken = new Set(found.map(([, other]) => other));
    for (const [own, other] of found) this.pairs.set(own, other);
    this.head = this.head.filter((item) => !this.pairs.has(item));
    this.base = this.base.filter((item) => !taken.has(item));
    return this;
  }
}

function segmentsOf(path: string): string[] {
  return fold(path).split(/[/\\]/);
}

/** Whether one name is the other with a prefix, such as `acme/math` and `math`. */
export function differByPrefix(first: string, second: string): boolean {
  const [a, b] = [`/${segmentsOf(first).join('/')}`, `/${segmentsOf(second).join('/')}`];
  return a.endsWith(b) || b.endsWith(a);
}
