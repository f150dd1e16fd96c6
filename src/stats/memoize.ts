/** Suites repeat the same few counts over and over, so equal questions are answered once. */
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
