// What Rows and tables read alike: a row's cell, and the columns that have no role.

import { entryOf } from '../../model/collections.js';
import type { GradingFact } from '../../model/grading.js';
import { fold } from '../../model/names.js';
import { cellIn, evalIn, type ReadCell, type Reading } from '../../model/reading.js';
import { UNNAMED } from '../../model/run.js';
import { fact } from '../values.js';
import { isBlank } from './cell-values.js';
import { headerKey } from './table.js';
import { UnreadSampler } from './unread-rows.js';

const MODEL_COLUMN = /^model([ _-]?(name|id))?$/i;

const JUDGE_COLUMN =
  /^(llm[ _-]?)?(judge|grader|grading|evaluator|eval|scorer)[ _.-]?(model|llm)([ _-]?(name|id))?$|^(judge|grader)([ _-]?(name|id))?$/i;

/** As `gpt-4o`. A column called `judge` may as well hold a mark, a verdict or a reason. */
const MODEL_ID = /^[a-z][\w./:-]*\d[\w./:-]*$/i;

/** The columns that name the model under test and the judge, and a sample of the others that have no role. */
export class SideColumns {
  model?: string;
  readonly judges: string[] = [];
  readonly unread: UnreadSampler;
  private readonly used: Set<string>;
  // Few names fill many rows, so each is read once.
  private readonly models = new Map<string, string>();
  private readonly facts = new Map<string, GradingFact[]>();

  /** `used` are the columns that have a role, or are ignored. */
  constructor(used: string[]) {
    this.used = new Set(used.map(headerKey));
    this.unread = new UnreadSampler(this.used);
  }

  /** Call this once for each column. */
  note(name: string): void {
    if (this.used.has(headerKey(name))) return;
    if (MODEL_COLUMN.test(name)) this.model ??= name;
    if (JUDGE_COLUMN.test(name)) this.judges.push(name);
  }

  /** Keeps a column out of the sample. Call this before any row is added to it. */
  markRead(name: string): void {
    this.used.add(headerKey(name));
  }

  /** Empty for a value that names no model. */
  modelIn(value: unknown): string {
    if (typeof value !== 'string') return '';
    return entryOf(this.models, value, () => (isBlank(value) ? '' : nameOf(value)));
  }

  /** What a row says of its judge. Rows that name the same one share their facts. */
  judgeIn(valueIn: (column: string) => unknown): GradingFact[] | undefined {
    for (const column of this.judges) {
      const model = this.modelIn(valueIn(column));
      if (!model || (/^(judge|grader)$/i.test(column) && !MODEL_ID.test(model))) continue;
      return entryOf(this.facts, model, () => fact('judge', model, { incidental: true }));
    }
    return undefined;
  }
}

type WrittenName = string | number | null | undefined;
type CellNames = Partial<Record<'eval' | 'arm' | 'harness', WrittenName>>;

export const nameOf = (written: WrittenName) => `${written ?? ''}`.trim().normalize();

/**
 * Finds a row's cell. Evals, arms and harnesses that differ only in letter case are one, as first spelled.
 * `model` is from the model column, and is the harness of a row that names none.
 */
export function cellFinder(run: Reading): (row: CellNames, model?: string) => ReadCell {
  const spellings = new Map<string, string>();
  const cells = new Map<string, ReadCell>();
  return (row, model) =>
    entryOf(cells, `${row.eval ?? ''}\0${row.arm ?? ''}\0${row.harness ?? ''}\0${model}`, () => {
      const spelled = (field: keyof CellNames, fallback?: string) => {
        const name = nameOf(row[field]) || fallback || UNNAMED;
        return entryOf(spellings, `${field}:${fold(name)}`, () => name);
      };
      const name = { arm: spelled('arm'), harness: spelled('harness', model) };
      const byModelColumn = model === undefined ? undefined : model !== '';
      return cellIn(evalIn(run, spelled('eval')), { ...name, byModelColumn });
    });
}
