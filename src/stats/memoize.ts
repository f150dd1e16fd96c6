/** Caches by arguments. It pays because a suite's cases repeat the same few counts. */
export function memoize<Args extends (number | string)[], Result>(
  compute: (...args: Args) => Result,
): (...args: Args) => Result {
  const known = new Map<string, { result: Result }>();
  return (...args) => {
    const key = args.join();
    const entry = known.get(key);
    if (entry) return entry.result;
    const result = compute(...args);
    known.set(key, { result });
    return result;
  };
}
