import { entryOf } from '../../../model/collections.js';
import { fold, normalized } from '../../../model/names.js';
import { caseIn, cellIn, evalIn, type ReadCell, type Reading } from '../../../model/reading.js';
import { type Case, UNNAMED } from '../../../model/run.js';
import { type Fields, optionalText } from '../../validate/hot-fields.js';
import { tagsOf } from '../../values.js';

function nameOf(value: unknown, field: string): string {
  if (typeof value === 'number') return String(value);
  return normalized(optionalText(value, field)?.trim() ?? '');
}

interface Home {
  /** The row that it was found for. */
  row: Fields;
  cell: ReadCell;
  ofCase: Case;
}

function areNamedAlike(first: Fields, second: Fields): boolean {
  return (
    first.case === second.case &&
    first.arm === second.arm &&
    first.harness === second.harness &&
    first.eval === second.eval
  );
}

/** Finds a row's cell and case. Evals, arms and harnesses that differ only in letter case are one, as first spelled. */
export class HomeFinder {
  /** A case's rows mostly come together, and then need no looking up. */
  private last: Home | undefined = undefined;
  private readonly spellings = new Map<string, string>();
  // Looked up by the values as written, so that names are tidied once a cell and not once a row.
  private readonly known = new Map<unknown, Map<unknown, Map<unknown, ReadCell>>>();

  constructor(private readonly run: Reading) {}

  homeOf(row: Fields): Home {
    if (this.last && areNamedAlike(this.last.row, row)) return this.last;
    const cell = this.known.get(row.eval)?.get(row.harness)?.get(row.arm) ?? this.addCell(row);
    const key = nameOf(row.case, 'case');
    const ofCase = cell.cases.get(key) ?? caseIn(cell, key, row.tags ? { tags: tagsOf(row.tags) } : undefined);
    this.last = { row, cell, ofCase };
    return this.last;
  }

  private addCell(row: Fields): ReadCell {
    const cell = cellIn(evalIn(this.run, this.firstSpelling(row, 'eval')), {
      arm: this.firstSpelling(row, 'arm'),
      harness: this.firstSpelling(row, 'harness'),
    });
    const ofEval = entryOf(this.known, row.eval, () => new Map<unknown, Map<unknown, ReadCell>>());
    entryOf(ofEval, row.harness, () => new Map<unknown, ReadCell>()).set(row.arm, cell);
    return cell;
  }

  private firstSpelling(row: Fields, field: string): string {
    const name = nameOf(row[field], field) || UNNAMED;
    return entryOf(this.spellings, `${field}:${fold(name)}`, () => name);
  }
}
