// A case's results, run by run.

import type { CaseRow } from '../case-table/data.js';

type Runs = NonNullable<CaseRow['runs']>;

const NEWEST = 16;

/** A square's red part is what it fell short by, so that colour is not all that tells. */
export function NewestRuns({ runs }: { runs: Runs }) {
  const top = Math.max(1, ...runs.map((value) => value ?? 0));
  const newest = runs.slice(-NEWEST);
  return (
    <svg
      class="newest"
      width={9 * newest.length}
      height="14"
      role="img"
      aria-label={`The newest ${newest.length} runs, oldest first`}
    >
      {newest.map((value, at) => {
        const short = 14 * Math.min(1, 1 - (value ?? top) / top);
        return (
          <g key={at}>
            <rect class={value === null ? 'absent' : 'passed'} x={9 * at} width="8" height="14" />
            <rect class="failed" x={9 * at} y={14 - short} width="8" height={short} />
          </g>
        );
      })}
    </svg>
  );
}

/** Runs in a row with the same result are told together. */
export function EachRun({ runs, names, isScore }: { runs: Runs; names: string[]; isScore?: boolean }) {
  const starts = [...runs.keys()].filter((at) => runs[at] !== runs[at - 1]);
  const stretches = starts.map((from, at) => ({
    from,
    to: (starts[at + 1] ?? runs.length) - 1,
    value: runs[from] ?? null,
  }));
  return (
    <>
      <h3>By run, newest first</h3>
      <ul class="each-run">
        {stretches.toReversed().map(({ from, to, value }) => (
          <li key={from}>
            <b>{value === null ? 'no result' : isScore ? value : `${Math.round(100 * value)}%`}</b> {names[from]}
            {to > from && ` to ${names[to]}`}
          </li>
        ))}
      </ul>
    </>
  );
}
