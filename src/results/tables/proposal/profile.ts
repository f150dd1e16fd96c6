import { groupBy } from '../../../model/collections.js';
import { isBlank, textOf } from '../cell-values.js';
import { headerKey, type Table } from '../table.js';
import { type Meaning, meaningOf } from './meanings.js';

/** A column of this run's table, as the values of both runs show it. */
export interface Profile {
  name: string;
  meaning?: Meaning;
  /** How many dots its path has. */
  depth: number;
  /** Its text in each row, for each table that has it. */
  texts: string[][];
  /** The filled values of all tables. */
  values: unknown[];
  distinct: string[];
  /** Most rows have it. */
  isFilled: boolean;
}

/** Enough to know a column by. The line that comes of it is then tried on every row. */
const SAMPLED_ROWS = 2000;

/** This run's table comes first. A name that two columns share is left out, since a line could not say which is meant. */
export function profilesOf(tables: Table[]): Profile[] {
  const unique = ({ names }: Table) =>
    new Set([...groupBy(names, headerKey)].flatMap(([key, same]) => (same.length === 1 ? [key] : [])));
  const keys = tables.map(unique);
  const names = tables[0]?.names.filter((name) => keys[0]?.has(headerKey(name))) ?? [];
  return names.map((name) => {
    const cells = tables.flatMap((table, at) => {
      const get = keys[at]?.has(headerKey(name)) ? table.column(name) : undefined;
      return get ? [table.rows.slice(0, SAMPLED_ROWS).map(get)] : [];
    });
    const values = cells.flat().filter((value) => !isBlank(value));
    const texts = cells.map((side) => side.map(textOf));
    return {
      name,
      meaning: meaningOf(name, values),
      depth: name.split('.').length - 1,
      texts,
      values,
      distinct: [...new Set(values.map(textOf))],
      isFilled: values.length >= cells.flat().length / 2,
    };
  });
}

export function thatMean(profiles: Profile[], ...wanted: Profile['meaning'][]): Profile[] {
  // By name, so that the order of the headers changes nothing.
  const rank = (profile: Profile) => wanted.indexOf(profile.meaning);
  return profiles
    .filter((profile) => rank(profile) >= 0)
    .sort((a, b) => rank(a) - rank(b) || a.depth - b.depth || (headerKey(a.name) < headerKey(b.name) ? -1 : 1));
}
