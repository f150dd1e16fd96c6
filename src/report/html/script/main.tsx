/// <reference lib="dom" />
// The page's script, which draws the table of cases. The build bundles this folder, and each page inlines the bundle.

import { render } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { CaseRow, CaseTable } from '../case-table/data.js';
import { Controls, casesIn, rowsIn, useView } from './controls.js';
import { OpenCase } from './open-case.js';

const PAGE = 100;
const MOST_SQUARES = 16;

const grouped = (count: number) => count.toLocaleString('en-US');

/** The headings count cases, and a case has a row for each model or arm. */
function countText(found: CaseRow[], all: CaseRow[]): string {
  const judged = (rows: CaseRow[]) => rows.filter(({ states }) => !states.includes('quarantined'));
  const [rows, aside] = [judged(found), found.length - judged(found).length];
  return [
    `${grouped(casesIn(rows))} of ${grouped(casesIn(judged(all)))} cases`,
    ...(casesIn(rows) < rows.length ? [`in ${grouped(rows.length)} rows`] : []),
    ...(aside > 0 ? [`and ${grouped(aside)} quarantined`] : []),
  ].join(', ');
}

/** The height of a square's red part is the share that failed, so the chart reads without colour. */
function NewestRuns({ runs }: { runs: (number | null)[] }) {
  const top = Math.max(1, ...runs.map((value) => value ?? 0));
  const newest = runs.slice(-MOST_SQUARES);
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

interface RowProps {
  row: CaseRow;
  table: CaseTable;
  isOpen: boolean;
  toggle(): void;
}

function Row({ row, table, isOpen, toggle }: RowProps) {
  const [state] = row.states;
  return (
    <tbody id={`case-${row.id}`} class={state === table.states[0] ? 'broke' : undefined}>
      <tr>
        <td class="left name">
          <button type="button" aria-expanded={isOpen} onClick={toggle}>
            {row.name}
          </button>
          {row.where && <small>{row.where}</small>}
        </td>
        {row.figures.map((figure, at) => (
          <td key={at} class="right" data-label={table.columns[at]}>
            {figure?.text}
            {figure?.aside && <small>{figure.aside}</small>}
          </td>
        ))}
        <td class="left state">
          <span data-state={state}>{state}</span>
          {row.record && <small>{row.record}</small>}
          {row.runs && <NewestRuns runs={row.runs} />}
        </td>
        <td class="left why">{row.reason}</td>
      </tr>
      {isOpen && (
        <tr class="open">
          <td colSpan={table.columns.length + 3}>
            <OpenCase row={row} runs={table.runs} />
          </td>
        </tr>
      )}
    </tbody>
  );
}

function Cases({ table }: { table: CaseTable }) {
  const [view, update] = useView();
  const [pages, setPages] = useState(1);
  // Opening a case changes the view, but not which rows are found.
  const query = JSON.stringify({ ...view, case: undefined });
  const found = useMemo(() => rowsIn(JSON.parse(query), table.rows), [query, table]);
  useEffect(() => setPages(1), [found]);
  useEffect(() => document.getElementById(`case-${view.case}`)?.scrollIntoView({ block: 'nearest' }), [view.case]);
  // The open case is drawn even where it lies past the last page.
  const shown = found.filter(({ id }, at) => at < pages * PAGE || id === view.case);

  const header = (title: string, at: number) => {
    const [number, { sort }] = [at + 1, view];
    const order = sort === `${number}` ? 'ascending' : sort === `-${number}` ? 'descending' : undefined;
    return (
      <th key={at} scope="col" class={at === 0 ? 'left' : 'right'} aria-sort={order}>
        <button type="button" onClick={() => update({ sort: `${order === 'ascending' ? -number : number}` })}>
          {title}
        </button>
      </th>
    );
  };
  return (
    <>
      <h2>Every case</h2>
      <Controls table={table} view={view} update={update} />
      <output aria-live="polite">{countText(found, table.rows)}</output>
      {found.length === 0 ? (
        <p>
          No case matches.{' '}
          <button
            type="button"
            class="action"
            onClick={() => update({ q: '', eval: '', slice: '', model: '', state: '' })}
          >
            Show them all
          </button>
        </p>
      ) : (
        <table>
          <thead>
            <tr>
              {['case', ...table.columns].map(header)}
              <th scope="col" class="left">
                state
              </th>
              <th scope="col" class="left">
                why
              </th>
            </tr>
          </thead>
          {shown.map((row) => (
            <Row
              key={row.id}
              row={row}
              table={table}
              isOpen={row.id === view.case}
              toggle={() => update({ case: row.id === view.case ? '' : row.id })}
            />
          ))}
        </table>
      )}
      {shown.length < found.length && (
        <button type="button" class="action" onClick={() => setPages(pages + 5)}>
          Show more
        </button>
      )}
    </>
  );
}

const [section, data] = [document.getElementById('cases'), document.getElementById('data')];
if (section && data) {
  // page.ts wrote this JSON from a CaseTable, so it needs no validation.
  const table: CaseTable = JSON.parse(data.textContent);
  section.hidden = false;
  render(<Cases table={table} />, section);
}
