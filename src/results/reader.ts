// What every reader is given, and how it says that a file is unfinished or holds no results.

import { cellsOf } from '../model/cells.js';
import type { Columns } from '../model/columns.js';
import { InputError, type Message, say, trusted } from '../model/message.js';
import type { Reading } from '../model/reading.js';
import type { Source } from './syntax/source.js';

/** What a reader needs to know besides the file. It gets no policy. */
export interface ReadOptions {
  /** Arm names to look for in test names. */
  arms: string[];
  /** The workspace, which is dropped from the start of absolute test paths. */
  root: string;
  /** The user named this file itself, and not a folder or a glob that holds it. */
  named?: boolean;
  columns?: Columns;
  /** A `model` column is known to be a router's choice, which a few cases that ran again could not show. */
  isRouted?: boolean;
  /** Inputs and outputs will be shown. Without this, a reader leaves out those that take work to gather. */
  withTexts?: boolean;
  /** Another file of the same folder, for a tool that spreads a run over several. */
  beside?(name: string): FileBeside | undefined;
}

export interface FileBeside {
  size: number;
  read(): Buffer | Promise<Buffer>;
}

/** The file is well formed, but holds something other than results. */
export class NotResults extends InputError {}

export type TableSource = Extract<Source, { syntax: 'csv' | 'json' }>;

/** A table that could be read with `columns`. `proposal` is a value for that setting, if its contents suggest one. */
export class NeedsColumns extends NotResults {
  constructor(
    explanation: Message,
    readonly source: TableSource,
    readonly proposal: string | undefined,
  ) {
    super(explanation);
  }
}

export function shortOf(file: string, held: number, declared: number, unit = 'attempts'): Message {
  return say`The run in ${file} did not finish: it holds ${held} of the ${declared} ${trusted(unit)} that it declares. Run the evals again, to the end.`;
}

/** Marks a reading as unfinished if its file declares more attempts than it holds. */
export function requireAttempts(run: Reading, file: string, declared: number | null | undefined, unit?: string): void {
  const held = cellsOf(run).reduce((count, { attempts }) => count + attempts.length, 0);
  if (held < (declared ?? 0)) run.incomplete.push(shortOf(file, held, declared ?? 0, unit));
}
