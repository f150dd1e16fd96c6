import { styleText } from 'node:util';
import stringWidth from 'string-width';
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

function inline(part: Inline, paint: Paint, quoted: boolean): string {
  if (typeof part === 'string') return part;
  if ('code' in part) return quoted ? `\`${printable(part.code)}\`` : printable(part.code);
  if ('strong' in part) return paint('bold', line(part.strong, paint, false));
  if ('aside' in part) return paint('dim', ` (${part.aside})`);
  if ('mark' in part) return paint(...MARKS[part.mark]);
  if ('term' in part) return `\`${part.term}\``;
  return 'link' in part ? `${part.link}: ${part.url}` : drawn(part);
}

function line(parts: Line, paint: Paint, quoted = true): string {
  return parts.map((part) => inline(part, paint, quoted)).join('');
}

function aligned(columns: Column[], rows: Line[][], paint: Paint): string[] {
  const titles = columns.map(({ title }) => paint('dim', line(title, paint, false)));
  const grid = [titles, ...rows.map((row) => row.map((cell) => line(cell, paint, false)))];
  const measured = grid.map((row) => row.map((text) => ({ text, width: stringWidth(text) })));
  const widths = columns.map((_, index) =>
    measured.reduce((widest, row) => Math.max(widest, row[index]?.width ?? 0), 0),
  );
  return measured.map((row) => {
    const cells = row.map(({ text, width }, index) => {
      const padding = ' '.repeat((widths[index] ?? 0) - width);
      return columns[index]?.right ? padding + text : text + padding;
    });
    return `  ${cells.join('  ')}`.trimEnd();
  });
}

function lines(block: Block, paint: Paint): string[] {
  switch (block.kind) {
    case 'heading':
      return [paint('bold', line(block.line, paint))];
    case 'paragraph':
    case 'quote':
      return [line(block.line, paint)];
    case 'small':
      return [paint('dim', line(block.line, paint))];
    case 'list':
      return block.items.map((item) => `- ${line(item, paint)}`);
    case 'table':
      return aligned(block.columns, block.rows, paint);
    case 'fold':
      return [paint('underline', block.summary), ...block.blocks.flatMap((inner) => ['', ...lines(inner, paint)])];
  }
}

/** Aligned text with every fold open. Each line is safe to print in a workflow's log. */
export function toText(blocks: Block[], colour: boolean): string {
  const paint: Paint = (style, text) => (colour ? styleText(style, text, { validateStream: false }) : text);
  return `${blocks.map((block) => lines(block, paint).map(logSafe).join('\n')).join('\n\n')}\n`;
}
