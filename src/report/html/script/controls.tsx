// The search, the filters and the sort. The reader's choices are kept in the URL.

import { useEffect, useMemo, useState } from 'preact/hooks';
import type { CaseRow, CaseTable } from '../case-table/data.js';

const KEYS = ['q', 'slice', 'model', 'state', 'sort', 'case'] as const;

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
    setView(next);
  };
  return [view, update];
}

const normalised = (text = '') => text.toLowerCase().replace(/\s+/g, ' ').trim();

/** Lower is better. Undefined for a row that does not hold the phrase. */
function rankOf({ name, reason }: CaseRow, phrase: string): number | undefined {
  const rank = [
    normalised(name) === phrase,
    normalised(name).includes(phrase),
    normalised(reason).includes(phrase),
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

export function rowsIn({ q, slice, model, state, sort }: View, all: CaseRow[]): CaseRow[] {
  const rows = all.filter(
    (row) =>
      (!slice || row.slices.includes(slice)) &&
      (!model || row.model === model) &&
      (!state || row.states.includes(state)),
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

function Filter({
  name,
  options,
  view,
  update,
}: Omit<ControlProps, 'table'> & { name: 'slice' | 'model' | 'state'; options: string[][] }) {
  if (options.length === 0) return null;
  return (
    <select
      aria-label={name}
      value={view[name] ?? ''}
      onChange={(event) => update({ [name]: event.currentTarget.value })}
    >
      <option value="">Every {name}</option>
      {options.map(([value, label = value]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}

function optionsOf({ rows, states }: CaseTable) {
  const each = (values: string[]) => [...new Set(values)].sort().map((value) => [value]);
  return {
    slice: each(rows.flatMap(({ slices }) => slices)),
    model: each(rows.flatMap(({ model }) => model ?? [])),
    state: states.map((state) => [state, `${state} (${casesIn(rows.filter((row) => row.states.includes(state)))})`]),
  };
}

export function Controls({ table, view, update }: ControlProps) {
  const options = useMemo(() => optionsOf(table), [table]);
  const [broke] = table.states;
  return (
    <div class="controls">
      <input
        type="search"
        placeholder="Search names and reasons"
        aria-label="Search names and reasons"
        value={view.q ?? ''}
        onInput={(event) => update({ q: event.currentTarget.value })}
      />
      <label>
        <input
          type="checkbox"
          checked={view.state === broke}
          onChange={(event) => update({ state: event.currentTarget.checked ? broke : '' })}
        />{' '}
        Only what broke
      </label>
      {(['slice', 'model', 'state'] as const).map((name) => (
        <Filter key={name} name={name} options={options[name]} view={view} update={update} />
      ))}
    </div>
  );
}
