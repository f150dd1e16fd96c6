import { COLUMN_ROLES, type ColumnRole, type Columns } from '../../model/columns.js';
import type { ValueKind } from './cell-values.js';
import { holdsMostly } from './cell-values.js';
import { knownExport, type Mapping } from './exports.js';
import type { Table } from './table.js';
import { headerKey } from './table.js';

/** The roles that hold results, with the values that each takes. */
const RESULT_ROLES: Partial<Record<ColumnRole, ValueKind>> = {
  outcome: 'verdicts',
  passed: 'verdicts',
  score: 'numbers',
  check: 'verdicts',
};

export function verdictColumns(columns: Columns): string[] {
  return COLUMN_ROLES.filter((role) => RESULT_ROLES[role]).flatMap((role) => columns[role] ?? []);
}

export function usedColumns(mapping: Mapping): string[] {
  return [...COLUMN_ROLES, 'label' as const].flatMap((role) => mapping[role] ?? []);
}

/** Columns that are called by their role, as in Rows. Flattening Rows gives names such as `scores.tone`. */
function byOwnNames(names: string[]): Columns {
  const isFor = (role: ColumnRole, key: string) =>
    key === role ||
    (['score', 'check', 'tag'].includes(role) && key.startsWith(`${role}s.`)) ||
    (key === 'tags' && role === 'tag' && !names.some((name) => /^tags\./i.test(name)));
  const found = COLUMN_ROLES.map((role) => [role, names.filter((name) => isFor(role, headerKey(name)))] as const);
  return Object.fromEntries(found.filter(([, own]) => own.length > 0));
}

/** What the headers say, with what the user said added. A role that they name replaces the header's, but scores add up. */
export function mappingFor(
  names: string[],
  given: Columns,
  holds: (name: string, kind: ValueKind) => boolean,
): Mapping {
  const own = byOwnNames(names);
  const known = own.case ? undefined : knownExport(names, (name) => holds(name, 'numbers'));
  const implied: Mapping = { ...own, ...(known && { tag: undefined }), ...known };
  const taken = usedColumns(given).map(headerKey);
  const isTaken = (key: string) => taken.some((name) => key === name || key.startsWith(`${name}.`));
  const namesResults = verdictColumns(given).length > 0;
  const fromHeaders = (role: ColumnRole) => {
    if ((role === 'outcome' || role === 'passed') && (given.outcome ?? given.passed)) return [];
    const kind = RESULT_ROLES[role];
    if (!kind) return (implied[role] ?? []).filter((name) => !taken.includes(headerKey(name)));
    // Beside a result that the user named, a column called `outcome` may well be something else.
    return (implied[role] ?? []).filter((name) => !isTaken(headerKey(name)) && (!namesResults || holds(name, kind)));
  };
  const columnsOf = (role: ColumnRole) =>
    role === 'score' && given.score?.length
      ? [...given.score, ...fromHeaders(role)]
      : (given[role] ?? fromHeaders(role));
  return {
    ...Object.fromEntries(COLUMN_ROLES.map((role) => [role, columnsOf(role)])),
    pass: given.pass,
    label: given.case ? undefined : implied.label,
    caseKey: given.case ? undefined : implied.caseKey,
    unordered: !given.score && implied.unordered,
  };
}

export function mappingOf(table: Table, given: Columns): Mapping {
  return mappingFor(table.names, given, (name, kind) => holdsMostly(table, name, kind));
}
