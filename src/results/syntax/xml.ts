import { SaxesParser } from 'saxes';
import { MAX_NESTING, MOST, refusePast, tooDeep } from '../../model/limits.js';
import { InputError, say, startOf } from '../../model/message.js';
import { SyntaxFault } from './text.js';

export interface XmlElement {
  name: string;
  line: number;
  attributes: Record<string, string>;
  children: XmlElement[];
  /** Only its start: the rest is captured output. */
  text: string;
}

const KEPT_TEXT = 400;

/** The parser keeps one string fragment for each entity in a text node, so millions of them exhaust the heap. */
function refuseManyEscapes(file: string, text: string): void {
  for (let start = 0; text.length - start > MOST.escapes; ) {
    const nextTag = text.indexOf('<', start);
    const between = text.slice(start, nextTag < 0 ? undefined : nextTag);
    let count = 0;
    if (between.length > MOST.escapes)
      for (let at = between.indexOf('&'); at >= 0; at = between.indexOf('&', at + 1))
        refusePast('escapes', file, ++count);
    start += between.length + 1;
  }
}

/** The document's root element. */
export function parseXml(file: string, text: string): XmlElement {
  refuseManyEscapes(file, text);
  const parser = new SaxesParser();
  const document: XmlElement = { name: '', line: 1, attributes: {}, children: [], text: '' };
  const open = [document];
  const keepText = (more: string) => {
    const element = open.at(-1);
    if (element && !element.text) element.text = startOf(more.trimStart(), KEPT_TEXT);
  };
  let nodes = 0;
  const countNode = () => refusePast('nodes', file, ++nodes);
  parser.on('attribute', countNode);
  parser.on('doctype', (doctype) => {
    if (!doctype.includes('<!ENTITY')) return;
    throw new InputError(
      say`${file} declares XML entities, which can expand past any size limit. Remove its \`DOCTYPE\`.`,
    );
  });
  parser.on('error', ({ message }) => {
    // Test runners copy terminal colour codes into their reports unescaped.
    if (/disallowed character\.|malformed character entity/.test(message)) return;
    throw new SyntaxFault(
      say`${file}, line ${parser.line}, is cut off or not valid XML: ${message.replace(/^[\d:]+ /, '')} Check that the test run finished writing it.`,
    );
  });
  parser.on('opentag', ({ name, attributes }) => {
    countNode();
    // Normalising also flattens the fragments that entities leave, which take several times the value's size.
    for (const key in attributes) attributes[key] = attributes[key]?.normalize() ?? '';
    const element = { name: name.toLowerCase(), line: parser.line, attributes, children: [], text: '' };
    open.at(-1)?.children.push(element);
    if (open.push(element) > MAX_NESTING) throw tooDeep(file);
  });
  parser.on('closetag', () => open.pop());
  parser.on('text', keepText);
  parser.on('cdata', keepText);
  parser.write(text.trimStart()).close();
  return document.children[0] ?? document;
}
