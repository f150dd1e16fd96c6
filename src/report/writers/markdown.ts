import type { Block, Column, Inline, Line, Mark } from '../blocks.js';
import { drawn } from './plot.js';
import { printable } from './untrusted.js';

const MARKS: Record<Mark, string> = { pass: '✅', fail: '❌', error: '⛔', warning: '⚠️', skipped: '⏭️', info: 'ℹ️' };

/** The only way that outside text enters Markdown. Inside a code span nothing mentions, links or hides. */
function codeSpan(text: string, inTable: boolean, longest?: number): string {
  // GitHub's parser does not match very long runs of backticks, so those are cut.
  const content = printable(text, longest).replace(/`{9,}/g, '````````…');
  const longestRun = Math.max(0, ...(content.match(/`+/g) ?? []).map(({ length }) => length));
  const fence = '`'.repeat(longestRun + 1);
  const span = longestRun > 0 ? `${fence} ${content} ${fence}` : `${fence}${content}${fence}`;
  // A pipe ends a table cell even inside a code span.
  return inTable ? span.replaceAll('|', '\\|') : span;
}

/** A short aside stays on one line. */
function unbroken(aside: string): string {
  return aside.length <= 16 && /\d/.test(aside) ? aside.replaceAll(' ', '\u00a0') : aside;
}

function inline(part: Inline, inTable: boolean): string {
  if (typeof part === 'string') return part;
  if ('code' in part) return codeSpan(part.code, inTable, part.longest);
  if ('strong' in part) return `**${line(part.strong, inTable)}**`;
  if ('aside' in part) return inTable ? `<br><sub>${unbroken(part.aside)}</sub>` : ` (${part.aside})`;
  if ('mark' in part) return MARKS[part.mark];
  if ('term' in part) return `\`${part.term}\``;
  if ('link' in part) return `[${part.link}](<${encodeURI(part.url)}>)`;
  return `\`${drawn(part).replaceAll(' ', '\u00a0')}\``;
}

function line(parts: Line, inTable = false): string {
  return parts.map((part) => inline(part, inTable)).join('');
}

function tableRow(cells: Line[]): string {
  return `| ${cells.map((cell) => line(cell, true)).join(' | ')} |`;
}

const FIGURE_SPACE = '\u2007';
const WIDEST_FIGURE = 10;

/** A code span's padding takes about two characters. */
const lengthOf = (part: Exclude<Inline, string>) => ('code' in part ? part.code.length + 2 : 0);

/** A crowded table would break `19 of 22` over two lines, so a column is held open by its title. */
function headerOf({ title, right, least = 0 }: Column, rows: Line[][], index: number): Line {
  const [name = ''] = title;
  if (title.length > 1) return title;
  if (!right)
    return typeof name === 'string'
      ? [name.padEnd(least, FIGURE_SPACE)]
      : [name, FIGURE_SPACE.repeat(Math.max(0, least - lengthOf(name)))];
  const widths = rows.map((row) => row[index]?.[0]).map((figure) => (typeof figure === 'string' ? figure.length : 0));
  const widest = widths.reduce((most, width) => Math.max(most, Math.min(width, WIDEST_FIGURE)), 0);
  if (typeof name !== 'string') return [FIGURE_SPACE.repeat(Math.max(0, widest - lengthOf(name))), name];
  return [name.replaceAll(' ', '\u00a0').padStart(widest - 1, FIGURE_SPACE)];
}

function block(content: Block): string {
  switch (content.kind) {
    case 'heading':
      return `## ${line(content.line)}`;
    case 'paragraph':
      return line(content.line);
    case 'small':
      return `<sub>${line(content.line)}</sub>`;
    case 'quote':
      return `> ${line(content.line)}`;
    case 'code':
      // Only a line of tildes alone could close this fence, and no command is one.
      return `~~~${content.language}\n${content.lines.join('\n')}\n~~~`;
    case 'list':
      return content.items.map((item) => `- ${line(item)}`).join('\n');
    case 'table':
      return [
        tableRow(content.columns.map((column, index) => headerOf(column, content.rows, index))),
        `|${content.columns.map(({ right }) => (right ? '--:' : '---')).join('|')}|`,
        ...content.rows.map(tableRow),
      ].join('\n');
    case 'fold':
      return `<details>\n<summary>${content.summary}</summary>\n\n${toMarkdown(content.blocks)}\n</details>`;
  }
}

export function toMarkdown(blocks: Block[]): string {
  return `${blocks.map(block).join('\n\n')}\n`;
}
