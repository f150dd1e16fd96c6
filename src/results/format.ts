import type { Columns } from '../model/columns.js';
import { InputError, type Message } from '../model/message.js';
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

export interface Format {
  /** The name of a format that several tools write. Any other goes by its tool's name. */
  sharedName?: string;
  /** It reads JSON Lines as one run. To any other format, each line is a file of its own. */
  readsLines?: boolean;
  /** It matches loosely, so it is tried after the others. */
  isFallback?: boolean;
  /** Undefined for a source in another format. */
  readerFor(source: Source, options: ReadOptions): (() => Promise<Reading[]>) | undefined;
}

type SourceOf<Syntax extends Source['syntax']> = Extract<Source, { syntax: Syntax }>;

interface FormatSpec<Syntax extends Source['syntax']> extends Omit<Format, 'readerFor'> {
  syntax: Syntax;
  recognises(source: SourceOf<Syntax>, options: ReadOptions): boolean;
  /** Imports its reader when it is called, so that only the one which a file needs is loaded. */
  read(source: SourceOf<Syntax>, options: ReadOptions): Promise<Reading | Reading[]>;
}

export function format<Syntax extends Source['syntax']>({
  syntax,
  recognises,
  read,
  ...rest
}: FormatSpec<Syntax>): Format {
  const hasSyntax = (source: Source): source is SourceOf<Syntax> => source.syntax === syntax;
  return {
    ...rest,
    readerFor: (source, options) =>
      hasSyntax(source) && recognises(source, options) ? async () => [await read(source, options)].flat() : undefined,
  };
}
