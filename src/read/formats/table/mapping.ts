import { type ColumnRole, type Columns, REPEATED_ROLES, ROLES } from '../../../model/columns.js';
import { knownExport, type Mapping } from './exports.js';
import { headerKey } from './table.js';

const VERDICT_ROLES = ['outcome', 'passed', 'score', 'check'] as const;

export function verdictColumns(columns: Columns): string[] {
  return VERDICT_ROLES.flatMap((role) => columns[role] ?? []);
}

/** Columns that are called by their role, as in Rows. Flattening Rows gives names such as `scores.tone`. */
function byOwnNames(names: string[]): Columns {
  const isFor = (role: ColumnRole, key: string) =>
    key === role ||
    (REPEATED_ROLES.includes(role) &&
      (key.startsWith(`${role}s.`) ||
        (key === 'tags' && role === 'tag' && !names.some((name) => /^tags\./i.test(name)))));
  const found = ROLES.filter((role) => role !== 'rows').map(
    (role) => [role, names.filter((name) => isFor(role, headerKey(name)))] as const,
  );
  return Object.fromEntries(found.filter(([, own]) => own.length > 0));
}

/** What the user said, over what the headers say. One who names a verdict or a score has named them all. */
export function mappingFor(names: string[], given: Columns, isNumeric: (name: string) => boolean): Mapping {
  const own = byOwnNames(names);
  const known = own.case ? undefined : knownExport(names, isNumeric);
  const taken = new Set(Object.values(given).flat().map(headerKey));
  const implied: Mapping = { ...own, ...(known && { tag: undefined }), ...known };
  const isOverruled = (role: ColumnRole) =>
    verdictColumns(given).length > 0 && VERDICT_ROLES.some((verdict) => verdict === role);
  const kept = ROLES.map((role) => [
    role,
    given[role] ?? (isOverruled(role) ? undefined : implied[role]?.filter((name) => !taken.has(headerKey(name)))),
  ]);
  return {
    ...Object.fromEntries(kept),
    label: given.case ? undefined : implied.label,
    unordered: !given.score && implied.unordered,
  };
}
