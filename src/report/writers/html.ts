import type { Block, Inline, Line, Mark } from '../blocks.js';
import { html, type Markup } from '../html/markup.js';
import { drawn } from './plot.js';
import { printable } from './untrusted.js';

const WORDS: Record<Mark, [symbol: string, word: string]> = {
  pass: ['✓', 'passed'],
  fail: ['✕', 'failed'],
  error: ['!', 'error'],
  warning: ['!', 'warning'],
  skipped: ['–', 'skipped'],
  info: ['i', 'note'],
};

function inline(part: Inline): Markup {
  if (typeof part === 'string') return html`${part}`;
  if ('code' in part) return html`<code>${printable(part.code, part.longest)}</code>`;
  if ('term' in part) return html`<code>${part.term}</code>`;
  if ('strong' in part) return html`<strong>${lineHtml(part.strong)}</strong>`;
  if ('aside' in part) return html` <small>${part.aside}</small>`;
  if ('mark' in part)
    return html`<span class="mark ${part.mark}" role="img" aria-label="${WORDS[part.mark][1]}">${WORDS[part.mark][0]}</span>`;
  if ('link' in part) return html`<a href="${part.url}">${part.link}</a>`;
  return html`<span class="spark">${drawn(part)}</span>`;
}

function lineHtml(line: Line): Markup {
  return html`${line.map(inline)}`;
}

const labelOf = (part: Inline) => (typeof part === 'string' ? part : 'code' in part ? printable(part.code) : '');

function block(content: Block): Markup {
  switch (content.kind) {
    case 'heading':
      return html`<h1>${lineHtml(content.line)}</h1>`;
    case 'paragraph':
    case 'small':
    case 'quote':
      return html`<p class="${content.kind}">${lineHtml(content.line)}</p>`;
    case 'code':
      return html`<pre class="scroll" tabindex="0"><code>${content.lines.join('\n')}</code></pre>`;
    case 'list':
      return html`<ul>${content.items.map((item) => html`<li>${lineHtml(item)}</li>`)}</ul>`;
    case 'table': {
      const side = (index: number) => (content.columns[index]?.right ? 'right' : 'left');
      const head = content.columns.map(
        ({ title }, index) => html`<th scope="col" class="${side(index)}">${lineHtml(title)}</th>`,
      );
      // On a phone a row becomes a card, in which each figure needs its column's name.
      const labels = content.columns.map(({ title }) => title.map(labelOf).join(''));
      const rows = content.rows.map(
        (row) =>
          html`<tr>${row.map((cell, index) => html`<td class="${side(index)}" data-label="${labels[index] ?? ''}">${lineHtml(cell)}</td>`)}</tr>`,
      );
      return html`<div class="scroll" tabindex="0"><table><thead><tr>${head}</tr></thead><tbody>${rows}</tbody></table></div>`;
    }
    case 'fold':
      return html`<details><summary>${content.summary}</summary>${toHtml(content.blocks)}</details>`;
  }
}

export function toHtml(blocks: Block[]): Markup {
  return html`${blocks.map((each) => html`${block(each)}\n`)}`;
}
