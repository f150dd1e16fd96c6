// The search, the filters and the sort. The reader's choices are kept in the URL.

import { useEffect, useMemo, useState } from 'preact/hooks';
import type { CaseRow, CaseTable } from '../case-table/data.js';

const FILTERS = ['eval', 'slice', 'model', 'state'] as const;
const KEYS = ['q', ...FILTERS, 'sort', 'case'] as const;

/** `sort` is a column's number, from 1 for the name, and negative for the largest first. */
type View = Partial<Record<(typeof KEYS)[number], string>>;

function viewInUrl(): View {
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(KEYS.map((key) => [key, given.get(key) ?? undefined]));
}

export function useView(): [View, (change: View) => void] {
  const [view, setView] = useState(viewInUrl);
  useEffect(() => addEventListener('popstate', () => setView(viewInUrl())), []);
  const update = (change: View) => {
    const [before, next] = [viewInUrl(), { ...viewInUrl(), ...change }];
    const address = `#${new URLSearchParams(KEYS.flatMap((key) => (next[key] ? [[key, next[key]]] : [])))}`;
    // Back undoes a search, and not each letter of it.
    if (change.q && before.q) history.replaceState(null, '', address);
    else history.pushState(null, '', address);
    setView(viewInUrl());
  };
  return [view, update];
}

const normalised = (text = '') => text.toLowerCase().replace(/\s+/g, ' ').trim();

/** Lower is better. Undefined for a row that does not hold the phrase. */
function rankOf({ name, reason, where, slices }: CaseRow, phrase: string): number | undefined {
  const rank = [
    normalised(name) === phrase,
    normalised(name).includes(phrase),
    [reason, where, ...slices].some((text) => normalised(text).includes(phrase)),
  ].indexOf(true);
  return rank < 0 ? undefined : rank;
}

const names = new Intl.Collator(undefined, { numeric: true });

function sorted(rows: CaseRow[], sort: number): CaseRow[] {
  const orderOf = ({ figures }: CaseRow) => figures[Math.abs(sort) - 2]?.order;
  if (Math.abs(sort) === 1) return rows.toSorted((a, b) => sort * names.compare(a.name, b.name));
  const known = rows.filter((row) => orderOf(row) !== undefined);
  return [
    ...known.sort((a, b) => Math.sign(sort) * ((orderOf(a) ?? 0) - (orderOf(b) ?? 0))),
    ...rows.filter((row) => orderOf(row) === undefined),
  ];
}

const valuesOf = (row: CaseRow) => ({
  eval: row.eval ? [row.eval] : [],
  slice: row.slices,
  model: row.model ? [row.model] : [],
  state: row.states,
});

export function rowsIn({ q, sort, ...chosen }: View, all: CaseRow[]): CaseRow[] {
  const rows = all.filter((row) =>
    FILTERS.every((name) => !chosen[name] || valuesOf(row)[name].includes(chosen[name])),
  );
  const phrase = normalised(q);
  const ranks = phrase ? rows.map((row) => rankOf(row, phrase)) : [];
  const found = phrase ? [0, 1, 2].flatMap((rank) => rows.filter((_, at) => ranks[at] === rank)) : rows;
  return Number(sort) ? sorted(found, Number(sort)) : found;
}

export const casesIn = (rows: CaseRow[]) => new Set(rows.map(({ caseId }) => caseId)).size;

interface ControlProps {
  table: CaseTable;
  view: View;
  update(change: View): void;
}

/** Values, each with its label. */
function optionsOf({ rows, states }: CaseTable, name: (typeof FILTERS)[number]): string[][] {
  if (name === 'state')
    return states.map((state) => [state, `${state} (${casesIn(rows.filter((row) => row.states.includes(state)))})`]);
  const values = new Set(rows.flatMap((row) => valuesOf(row)[name]));
  return [...values].sort(names.compare).map((value) => [value, value]);
}

function Filter({ name, table, view, update }: ControlProps & { name: (typeof FILTERS)[number] }) {
  const options = useMemo(() => optionsOf(table, name), [table, name]);
  if (options.length === 0) return null;
  return (
    <select
      aria-label={name}
      value={view[name] ?? ''}
      onChange={(event) => update({ [name]: event.currentTarget.value })}
    >
      <option value="">Every {name}</option>
      {options.map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}

export function Controls({ table, view, update }: ControlProps) {
  const [broke] = table.states;
  return (
    <div class="controls">
      <input
        type="search"
        placeholder="Search the cases"
        aria-label="Search the cases"
        value={view.q ?? ''}
        onInput={(event) => update({ q: event.currentTarget.value })}
      />
      <label hidden={!table.rows.some(({ states }) => states[0] === broke)}>
        <input
          type="checkbox"
          checked={view.state === broke}
          onChange={(event) => update({ state: event.currentTarget.checked ? broke : '' })}
        />{' '}
        Only what broke
      </label>
      {FILTERS.map((name) => (
        <Filter key={name} name={name} table={table} view={view} update={update} />
      ))}
    </div>
  );
}
