/** A case's checks, or its scores. In the largest suites a case has only one, which needs no `Map`. */
export class ByName<Value> implements Iterable<[string, Value]> {
  private others: Map<string, Value> | undefined = undefined;

  constructor(
    private readonly firstName: string,
    private readonly first: Value,
  ) {}

  get size(): number {
    return 1 + (this.others?.size ?? 0);
  }

  get(name: string): Value | undefined {
    return name === this.firstName ? this.first : this.others?.get(name);
  }

  has(name: string): boolean {
    return this.get(name) !== undefined;
  }

  /** `name` is not here yet. */
  add(name: string, value: Value): this {
    this.others ??= new Map();
    this.others.set(name, value);
    return this;
  }

  forEach(visit: (value: Value, name: string) => void): void {
    visit(this.first, this.firstName);
    this.others?.forEach(visit);
  }

  *[Symbol.iterator](): Iterator<[string, Value]> {
    yield [this.firstName, this.first];
    yield* this.others ?? [];
  }
}
