import { shorten } from '../../model/message.js';
import { masked } from '../../model/secrets.js';

const LINE_BREAK_OR_TAB = /[\t-\r\u0085\u2028\u2029]+/g;
/** Controls, half a surrogate pair, and what reorders or hides text. Joiners stay: scripts and emoji need them. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ufffe\uffff]/gu;
const PLAIN = /^[ -~]*$/;

/** Outside text as one visible line of bounded length. */
export function printable(text: string, longest?: number): string {
  const short = shorten(text, longest);
  const line = PLAIN.test(short) ? short : short.replace(LINE_BREAK_OR_TAB, ' ').replace(UNPRINTABLE, '\ufffd');
  return line.trim() || '(blank)';
}

/** Outside text with its lines and tabs, and nothing that hides or reorders any of it. */
export function visible(text: string): string {
  return masked(text)
    .replace(/\r\n?/g, '\n')
    .replace(UNPRINTABLE, (character) => ('\n\t'.includes(character) ? character : '\ufffd'));
}

/** A line that the Actions runner cannot take for a command: it obeys a leading `::`, and `##[` anywhere. */
export function logSafe(line: string): string {
  return line
    .replace(LINE_BREAK_OR_TAB, ' ')
    .replaceAll('##[', '## [')
    .replace(/^(\s*):(?=:)/, '$1: ');
}

/** A report as JSON, with no secret in any of its strings. */
export function jsonText(report: unknown, indent = 2): string {
  return JSON.stringify(report, (_, value: unknown) => (typeof value === 'string' ? masked(value) : value), indent);
}
