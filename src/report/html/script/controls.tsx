import { useMemo } from 'preact/hooks';
import type { CaseRow, CaseTable } from '../case-table/data.js';
import type { View } from './view.js';

export const casesIn = (rows: CaseRow[]) => new Set(rows.map(({ caseId }) => caseId)).size;

interface Choosing {
  table: CaseTable;
  view: View;
  update(change: View): void;
}

function Filter({
  name,
  options,
  view,
  update,
}: Omit<Choosing, 'table'> & { name: 'slice' | 'model' | 'state'; options: string[][] }) {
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

export function Controls({ table, view, update }: Choosing) {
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
