const LONGEST = 80;
const LEAD_IN = 20;

/** Two texts, each short enough for a table, cut so that both keep the place where they part. */
export function whereTheyDiffer(first: string, second: string): [string, string] {
  let same = 0;
  while (same < first.length && first[same] === second[same]) same++;
  const start = Math.max(first.length, second.length) > LONGEST && same > LONGEST - LEAD_IN ? same - LEAD_IN : 0;
  const cut = (text: string) =>
    `${start > 0 ? '…' : ''}${text.slice(start, start + LONGEST)}${text.length > start + LONGEST ? '…' : ''}`;
  return [cut(first), cut(second)];
}
