import { jsonText } from '../writers/untrusted.js';

/** Markup that is safe as it stands. Only the `html` template makes it. */
export class Markup {
  constructor(readonly source: string) {}
}

type Content = Markup | string | number | Content[];

function encoded(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(encoded).join('');
  if (typeof content === 'number') return String(Math.round(content * 10) / 10);
  return content.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** The only way that text enters the page. Whatever is interpolated is escaped, unless it is markup already. */
export function html(template: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(template.reduce((all, piece, index) => all + encoded(values[index - 1] ?? '') + piece));
}

/** JSON that cannot end the element which holds it. */
export function embeddedJson(value: unknown): Markup {
  return new Markup(
    jsonText(value, 0).replace(
      /[<>&\u2028\u2029]/g,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
    ),
  );
}
