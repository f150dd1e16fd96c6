import { say } from '../../model/message.js';
import { type JsonDocument, openJson } from './json.js';
import { refuseDeepJson } from './nesting.js';
import { decode, SyntaxFault } from './text.js';
import type { XmlElement } from './xml.js';
import type { ZipEntry } from './zip.js';

/** A file parsed as far as its syntax goes. */
export type Source =
  | ({ syntax: 'json' } & JsonDocument)
  | { syntax: 'xml'; file: string; root: XmlElement }
  | { syntax: 'zip'; file: string; entries: ZipEntry[] };

export function isZip(bytes: Buffer): boolean {
  return ['504b0304', '504b0506'].includes(bytes.toString('hex', 0, 4));
}

/** Parses a file by what it starts with. Undefined for text that is neither JSON nor XML. */
export async function openSource(file: string, bytes: Buffer): Promise<Source | undefined> {
  if (isZip(bytes)) {
    const { openZip } = await import('./zip.js');
    return { syntax: 'zip', file, entries: await openZip(file, bytes) };
  }
  if (/^\s*[[{]/.test(bytes.toString('utf8', 0, 1024))) refuseDeepJson(file, bytes);
  const text = decode(file, bytes);
  const start = /\S/.exec(text)?.[0];
  if (start === undefined) {
    throw new SyntaxFault(say`${file} is empty. Check that the eval run finished and wrote its results.`);
  }
  if (start === '<') {
    const { parseXml } = await import('./xml.js');
    return { syntax: 'xml', file, root: parseXml(file, text) };
  }
  return start === '{' || start === '[' ? { syntax: 'json', ...openJson(file, text) } : undefined;
}
