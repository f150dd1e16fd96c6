import { type Message, type Part, say } from '../model/message.js';
import type { Outcome } from '../model/run.js';

export type Mark = Outcome | 'info' | 'warning';

/** Structure only: how a series is drawn, or a term set apart, is up to each writer. */
export type Inline =
  | Part
  /** One of our own settings or commands. */
  | { term: string }
  | { strong: Line }
  | { aside: string }
  | { link: string; url: string }
  | { mark: Mark }
  | Figure;

/** A `series` with `isWholeScale` is drawn from 0 to 1 or more, so that those in one column can be compared. */
export type Figure = { share: number } | { series: (number | null)[]; isWholeScale?: boolean } | { axis: 'share' };

export type Line = readonly Inline[];

export interface Column {
  title: Line;
  right?: boolean;
  /** Characters that it should keep, however crowded the table. */
  least?: number;
}

/** What a report says, apart from how Markdown or a terminal shows it. */
export type Block =
  | { kind: 'heading' | 'paragraph' | 'small' | 'quote'; line: Line }
  /** To paste, so never wrapped: one printable line for a shell, or lines of our own for a workflow file. */
  | { kind: 'code'; language: 'sh' | 'yaml'; lines: string[] }
  | { kind: 'list'; items: Line[] }
  | { kind: 'table'; columns: Column[]; rows: Line[][] }
  | { kind: 'fold'; summary: string; blocks: Block[] };

/** A message as a line. In our own wording, backticks set off a term. */
export function lineOf({ parts }: Pick<Message, 'parts'>): Line {
  const line: Inline[] = [];
  let wording = '';
  const flush = () => {
    for (const [index, piece] of wording.split('`').entries())
      if (piece) line.push(index % 2 ? { term: piece } : piece);
    wording = '';
  };
  for (const part of parts) {
    if (typeof part === 'string') wording += part;
    else {
      flush();
      line.push(part);
    }
  }
  flush();
  return line;
}

export function paragraph(message: Message): Block {
  return { kind: 'paragraph', line: lineOf(message) };
}

export function small(message: Message): Block {
  return { kind: 'small', line: lineOf(message) };
}

export function title(line: Line, ...after: Line): Block {
  return { kind: 'paragraph', line: [{ strong: line }, ...after] };
}

export function list(items: Message[]): Block[] {
  return items.length > 0 ? [{ kind: 'list', items: items.map(lineOf) }] : [];
}

export function folded(summary: string, blocks: Block[]): Block[] {
  return blocks.length > 0 ? [{ kind: 'fold', summary, blocks }] : [];
}

export function column(name: string, right = false): Column {
  return { title: name ? [name] : [], right };
}

/** A table without the columns that no row fills. `total` counts the rows that there was no room for too. */
export function table(columns: Column[], shown: Line[][], total = shown.length): Block[] {
  if (total === 0) return [];
  const rows = total > shown.length ? [...shown, [say`…and ${total - shown.length} more`.parts]] : shown;
  const filled = columns.map((_, index) => rows.some((row) => row[index]?.length));
  const kept = <Item>(items: Item[]) => items.filter((_, index) => filled[index]);
  const whole = (row: Line[]) => columns.map((_, index) => row[index] ?? []);
  return [{ kind: 'table', columns: kept(columns), rows: rows.map(whole).map(kept) }];
}

export function separated(lines: Line[], separator: string): Line {
  return lines.filter(({ length }) => length > 0).flatMap((line, index) => (index > 0 ? [separator, ...line] : line));
}
