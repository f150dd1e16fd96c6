import { styleText } from 'node:util';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import type { Block, Column, Inline, Line, Mark } from '../blocks.js';
import { drawn } from './plot.js';
import { logSafe, printable } from './untrusted.js';

type Style = Parameters<typeof styleText>[0];
type Paint = (style: Style, text: string) => string;

const MARKS: Record<Mark, [Style, string]> = {
  pass: ['green', 'pass'],
  fail: ['red', 'FAIL'],
  error: ['yellow', 'ERROR'],
  skipped: ['dim', 'skip'],
  warning: ['yellow', 'warning:'],
  info: ['cyan', 'note'],
};

/** The width of a pipe, or of a log. */
const PIPED_WIDTH = 100;
const GAP = '  ';
const NARROWEST_COLUMN = 12;

interface Screen {
  paint: Paint;
  width: number;
}

function inline(part: Inline, paint: Paint, inProse: boolean): string {
  if (typeof part === 'string') return part;
  if ('code' in part) {
    const text = printable(part.code, part.longest);
    return inProse ? paint('cyan', text.includes(' ') ? `“${text}”` : text) : text;
  }
  if ('strong' in part) return paint('bold', line(part.strong, paint, false));
  if ('aside' in part) return paint('dim', ` (${part.aside})`);
  if ('mark' in part) return paint(...MARKS[part.mark]);
  if ('term' in part) return paint('cyan', part.term.replaceAll(' ', '\u00a0'));
  return 'link' in part ? `${part.link}: ${part.url}` : drawn(part);
}

function line(parts: Line, paint: Paint, inProse = true): string {
  return parts.map((part) => inline(part, paint, inProse)).join('');
}

/** Made safe before it is measured, since that can lengthen it. A no-break space keeps a command on one line, to be pasted. */
function wrapped(text: string, width: number): string[] {
  const safe = logSafe(text);
  if (stringWidth(safe) <= width) return [safe.replaceAll('\u00a0', ' ')];
  // A line that starts with `at file:line` would look like a stack trace.
  return wrapAnsi(safe.replaceAll(' at ', '\u00a0at '), width, { hard: true }).replaceAll('\u00a0', ' ').split('\n');
}

/** The widest column gives way first, and one of figures last. */
function narrowed(widths: number[], columns: Column[], room: number): number[] {
  const fitted = [...widths];
  const total = () => fitted.reduce((sum, width) => sum + width + GAP.length, 0);
  for (const [floor, figuresToo] of [
    [NARROWEST_COLUMN, false],
    [4, true],
  ] as const) {
    while (total() > room) {
      const mayShrink = fitted.map((width, index) =>
        width > floor && (figuresToo || !columns[index]?.right) ? width : 0,
      );
      const widest = Math.max(...mayShrink);
      if (widest === 0) break;
      fitted[mayShrink.indexOf(widest)] = widest - 1;
    }
  }
  return fitted;
}

function aligned(columns: Column[], rows: Line[][], screen: Screen): string[] {
  const { paint, width: room } = screen;
  const titles = columns.map(({ title }) => paint('dim', line(title, paint, false)));
  const grid = [titles, ...rows.map((row) => row.map((cell) => logSafe(line(cell, paint, false))))];
  const natural = columns.map((_, index) =>
    grid.reduce((widest, row) => Math.max(widest, stringWidth(row[index] ?? '')), 0),
  );
  const widths = narrowed(natural, columns, room);
  const plot = columns.findIndex(({ title }) => title.some((part) => typeof part === 'object' && 'axis' in part));
  if (plot >= 0 && widths.some((width, index) => width !== natural[index])) {
    const others = <Item>(items: Item[]) => items.toSpliced(plot, 1);
    return aligned(others(columns), rows.map(others), screen);
  }
  return grid.flatMap((row) => {
    const cells = row.map((text, index) => wrapped(text, widths[index] ?? 1));
    return Array.from({ length: Math.max(...cells.map(({ length }) => length)) }, (_, depth) => {
      const padded = cells.map(({ [depth]: text = '' }, index) => {
        const padding = ' '.repeat(Math.max(0, (widths[index] ?? 0) - stringWidth(text)));
        return columns[index]?.right ? padding + text : text + padding;
      });
      return `${GAP}${padded.join(GAP)}`.trimEnd();
    });
  });
}

function lines(block: Block, screen: Screen): string[] {
  const { paint, width } = screen;
  switch (block.kind) {
    case 'heading':
      return wrapped(paint('bold', line(block.line, paint)), width);
    case 'paragraph':
    case 'quote':
      return wrapped(line(block.line, paint), width);
    case 'small':
      return wrapped(paint('dim', line(block.line, paint)), width);
    case 'code':
      return block.lines.map((text) => `${GAP}${text}`);
    case 'list':
      return block.items.flatMap((item) =>
        wrapped(line(item, paint), width - 2).map((text, index) => `${index === 0 ? '•' : ' '} ${text}`),
      );
    case 'table':
      return aligned(block.columns, block.rows, screen);
    case 'fold':
      return [
        ...wrapped(paint('underline', block.summary), width),
        ...block.blocks.flatMap((inner) => ['', ...lines(inner, screen)]),
      ];
  }
}

/** Aligned text with every fold open. Each line is safe to print in a workflow's log. */
export function toText(blocks: Block[], colour: boolean, width = PIPED_WIDTH): string {
  const paint: Paint = (style, text) => (colour ? styleText(style, text, { validateStream: false }) : text);
  return `${blocks.map((block) => lines(block, { paint, width }).map(logSafe).join('\n')).join('\n\n')}\n`;
}
