/// <reference lib="dom" />

import { embeddedJson, html, type Markup } from './markup.js';

/** A cell is what it shows, and what it sorts by where that differs. */
export type TableCell = string | [text: string, order: number];

export interface CaseTable {
  columns: string[];
  /** `broke` is what the filter keeps. */
  rows: { broke: boolean; cells: TableCell[] }[];
  filter: string;
}

/** Runs in the reader's browser, from its own source text, so it may use nothing from outside itself. */
export function driveCaseTable(): void {
  const PAGE = 100;
  const [section, search, only] = [
    document.getElementById('cases'),
    document.querySelector('input'),
    document.getElementById('only'),
  ];
  const [count, more, body] = [
    document.getElementById('count'),
    document.getElementById('more'),
    section?.querySelector('tbody'),
  ];
  if (!section || !search || !(only instanceof HTMLInputElement) || !count || !more || !body) return;

  const { rows }: CaseTable = JSON.parse(document.getElementById('data')?.textContent ?? '');
  const textOf = (cell: TableCell = '') => (typeof cell === 'string' ? cell : cell[0]);
  const all = rows.map((row) => ({
    ...row,
    words: row.cells
      .map((cell) => textOf(cell))
      .join(' ')
      .toLowerCase(),
  }));
  const collator = new Intl.Collator(undefined, { numeric: true });
  let limit = PAGE;

  const draw = () => {
    const wanted = search.value.toLowerCase().split(' ');
    const found = all.filter(
      ({ broke, words }) => (broke || !only.checked) && wanted.every((word) => words.includes(word)),
    );
    body.replaceChildren();
    for (const { broke, cells } of found.slice(0, limit)) {
      const row = body.insertRow();
      row.className = broke ? 'broke' : '';
      for (const cell of cells)
        Object.assign(row.insertCell(), {
          textContent: textOf(cell),
          className: typeof cell === 'string' ? 'left' : 'right',
        });
    }
    count.textContent = `${found.length} of ${all.length}`;
    more.hidden = found.length <= limit;
  };

  const headers = [...section.querySelectorAll('th')];
  headers.forEach((header, column) => {
    header.addEventListener('click', () => {
      const sign = header.getAttribute('aria-sort') === 'ascending' ? -1 : 1;
      for (const other of headers) other.removeAttribute('aria-sort');
      header.setAttribute('aria-sort', sign === 1 ? 'ascending' : 'descending');
      all.sort(
        ({ cells: { [column]: a } }, { cells: { [column]: b } }) =>
          sign * (Array.isArray(a) && Array.isArray(b) ? a[1] - b[1] : collator.compare(textOf(a), textOf(b))),
      );
      draw();
    });
  });
  section.addEventListener('input', () => {
    limit = PAGE;
    draw();
  });
  more.addEventListener('click', () => {
    limit += 5 * PAGE;
    draw();
  });
  section.hidden = false;
  draw();
}

export function caseTableMarkup(table: CaseTable): Markup {
  const side = (index: number) => (Array.isArray(table.rows[0]?.cells[index]) ? 'right' : 'left');
  const headers = table.columns.map(
    (name, index) => html`<th scope="col" class="${side(index)}"><button type="button">${name}</button></th>`,
  );
  return html`<section id="cases" hidden><h2>Every case</h2>
<div class="controls"><input type="search" placeholder="Search cases and reasons" aria-label="Search cases and reasons"><label><input type="checkbox" id="only"> ${table.filter}</label><output id="count" aria-live="polite"></output></div>
<div class="scroll"><table><thead><tr>${headers}</tr></thead><tbody></tbody></table></div><button type="button" id="more">Show more</button></section>
<noscript><p class="small">The table of every case needs scripts.</p></noscript>
<script type="application/json" id="data">${embeddedJson(table)}</script>`;
}

/** Without the columns that are empty, or that say the same in every row. */
export function tellingColumns(table: CaseTable, optional: string[]): CaseTable {
  const textAt = (row: number, index: number) => [table.rows[row]?.cells[index]].flat()[0];
  const kept = table.columns.map((name, index) =>
    table.rows.some((_, row) => textAt(row, index) !== (optional.includes(name) ? textAt(0, index) : '')),
  );
  const only = <Item>(items: Item[]) => items.filter((_, index) => kept[index]);
  return {
    ...table,
    columns: only(table.columns),
    rows: table.rows.map(({ broke, cells }) => ({ broke, cells: only(cells) })),
  };
}
