// What the reader has chosen, which is kept in the address.

import { useEffect, useState } from 'preact/hooks';
import type { CaseRow } from '../case-table/data.js';

const KEYS = ['q', 'slice', 'model', 'state', 'sort', 'case'] as const;

/** `sort` is a column's number, from 1 for the name, and negative for the largest first. */
export type View = Partial<Record<(typeof KEYS)[number], string>>;

function viewInAddress(): View {
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(KEYS.map((key) => [key, given.get(key) ?? undefined]));
}

export function useView(): [View, (change: View) => void] {
  const [view, setView] = useState(viewInAddress);
  useEffect(() => addEventListener('popstate', () => setView(viewInAddress())), []);
  const update = (change: View) => {
    const [before, next] = [viewInAddress(), { ...viewInAddress(), ...change }];
    const address = `#${new URLSearchParams(KEYS.flatMap((key) => (next[key] ? [[key, next[key]]] : [])))}`;
    // Back undoes a search, and not each letter of it.
    if (change.q && before.q) history.replaceState(null, '', address);
    else history.pushState(null, '', address);
    setView(next);
  };
  return [view, update];
}

const plain = (text = '') => text.toLowerCase().replace(/\s+/g, ' ').trim();

/** Lower is better. Undefined for a row that does not hold the phrase. */
function rankOf({ name, reason }: CaseRow, phrase: string): number | undefined {
  const rank = [plain(name) === phrase, plain(name).includes(phrase), plain(reason).includes(phrase)].indexOf(true);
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
  const phrase = plain(q);
  const ranks = phrase ? rows.map((row) => rankOf(row, phrase)) : [];
  const found = phrase ? [0, 1, 2].flatMap((rank) => rows.filter((_, at) => ranks[at] === rank)) : rows;
  return Number(sort) ? sorted(found, Number(sort)) : found;
}
