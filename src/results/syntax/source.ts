import { say } from '../../model/message.js';
import { type JsonDocument, openJson, parseJson } from './json.js';
import { decode, SyntaxFault } from './text.js';
import type { XmlElement } from './xml.js';
import type { ZipEntry } from './zip.js';

/** A file parsed as far as its syntax goes. */
export type Source =
  | ({ syntax: 'json' } & JsonDocument)
  | { syntax: 'csv'; file: string; text: string }
  | { syntax: 'xml'; file: string; root: XmlElement }
  | { syntax: 'zip'; file: string; entries: ZipEntry[] };

export type ZipSource = Extract<Source, { syntax: 'zip' }>;

export function isZip(bytes: Buffer): boolean {
  return ['504b0304', '504b0506'].includes(bytes.toString('hex', 0, 4));
}

export function isTableName(file: string): boolean {
  return /\.(csv|tsv|tab)$/i.test(file);
}

/** Parses a file by what it starts with. Other text is a table only if it is called one, or was `named` by the user. */
export async function openSource(
  file: string,
  bytes: Buffer,
  { named, isWantedEntry }: { named?: boolean; isWantedEntry?: (path: string) => boolean } = {},
): Promise<Source | undefined> {
  if (isZip(bytes)) {
    const { openZip } = await import('./zip.js');
    return { syntax: 'zip', file, entries: await openZip(file, bytes, isWantedEntry) };
  }
  const text = decode(file, bytes);
  const start = /\S/.exec(text)?.[0];
  if (start === undefined) {
    throw new SyntaxFault(say`${file} is empty. Check that the eval run finished and wrote its results.`);
  }
  if (isTableName(file)) return { syntax: 'csv', file, text };
  if (start === '<') {
    const { parseXml } = await import('./xml.js');
    return { syntax: 'xml', file, root: parseXml(file, text) };
  }
  if (start === '{' || start === '[') return { syntax: 'json', ...openJson(file, text) };
  // Older versions of Google ADK encode their JSON twice.
  if (/^\s*"\{(\\n|\s)*\\"/.test(text)) return openSource(file, Buffer.from(String(parseJson(file, text))));
  return named && !/\.(json|jsonl|ndjson|xml|eval)$/i.test(file) ? { syntax: 'csv', file, text } : undefined;
}
