import type { Columns } from '../model/columns.js';
import { InputError } from '../model/input-error.js';
import type { Message } from '../model/message.js';
import type { Reading } from '../model/reading.js';
import type { Source } from './syntax/source.js';

/** How to find things in a file. None of it is policy. */
export interface ReadOptions {
  /** Arm names to look for in test names. */
  arms: string[];
  /** The workspace, which is dropped from the start of absolute test paths. */
  root: string;
  /** The user named this very file, so it was not just swept up. */
  named?: boolean;
  columns?: Columns;
  /** Inputs and outputs are wanted, even where they cost another read. */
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

/** A table that could be read with `columns`. `proposal` is a line for them, where its values make one plain. */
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
  /** As listed to a user whose file is in no known format. */
  name: string;
  /** Undefined for a source in another format. Only then is the reader left unloaded. */
  readerFor(source: Source, options: ReadOptions): (() => Promise<Reading[]>) | undefined;
  /** It reads JSON Lines as one run. To any other format, each line is a file of its own. */
  readsLines?: boolean;
}

type Readings = Reading | Reading[] | Promise<Reading | Reading[]>;

type SourceOf<Syntax extends Source['syntax']> = Extract<Source, { syntax: Syntax }>;

function isOf<Syntax extends Source['syntax']>(source: Source, syntax: Syntax): source is SourceOf<Syntax> {
  return source.syntax === syntax;
}

/** A format: its syntax, how it is told from others, and where its reader is. */
export function format<Syntax extends Source['syntax']>(
  name: string,
  syntax: Syntax,
  recognises: (source: SourceOf<Syntax>, options: ReadOptions) => boolean,
  load: () => Promise<{ read(source: SourceOf<Syntax>, options: ReadOptions): Readings }>,
): Format {
  return {
    name,
    readerFor: (source, options) =>
      isOf(source, syntax) && recognises(source, options)
        ? async () => [await (await load()).read(source, options)].flat()
        : undefined,
  };
}

export function byLines(known: Format): Format {
  return { ...known, readsLines: true };
}
