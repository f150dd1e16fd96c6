import { cpSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { crc32, deflateRawSync } from 'node:zlib';
import { inject } from 'vitest';

export const ROOT = resolve(import.meta.dirname, '../..');

export const fixture = (path) => join(ROOT, 'test/fixtures', path);
export const fixtureJson = (path) => JSON.parse(readFileSync(fixture(path), 'utf8'));

export const bytesOf = (content) =>
  Buffer.isBuffer(content)
    ? content
    : Buffer.from(typeof content === 'string' ? content : JSON.stringify(content, null, 1));

/** A new folder that holds these files. Anything but text and bytes is written as JSON. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(inject('scratch'), 'case-'));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytesOf(content));
  }
  return folder;
}

/** A copy of a folder of fixtures, for a command that could write there. */
export function copyOfFixture(path) {
  const folder = folderWith();
  cpSync(fixture(path), folder, { recursive: true });
  return folder;
}

export const jsonLines = (rows) => `${rows.map((row) => JSON.stringify(row)).join('\n')}\n`;

const little = (size, ...values) =>
  Buffer.concat(
    values.map((value) => {
      const field = Buffer.alloc(size);
      field.writeUIntLE(value, 0, size);
      return field;
    }),
  );

/** A zip of `[path, content, { method, packed, size }]` entries. Written by hand so that it can lie, and use Zstandard. */
export function zipOf(entries) {
  const bodies = [];
  const directory = [];
  let offset = 0;
  for (const [path, content, overrides] of Array.isArray(entries) ? entries : Object.entries(entries)) {
    const bytes = bytesOf(content);
    const { method = 8, packed = deflateRawSync(bytes), size = bytes.length } = overrides ?? {};
    const name = Buffer.from(path);
    const shared = [
      little(2, 20, 0x800, method, 0, 33),
      little(4, crc32(bytes), packed.length, size),
      little(2, name.length, 0),
    ];
    const body = Buffer.concat([little(4, 0x04034b50), ...shared, name, packed]);
    directory.push(
      Buffer.concat([little(4, 0x02014b50), little(2, 20), ...shared, little(2, 0, 0, 0), little(4, 0, offset), name]),
    );
    bodies.push(body);
    offset += body.length;
  }
  const listing = Buffer.concat(directory);
  const end = [
    little(4, 0x06054b50),
    little(2, 0, 0, directory.length, directory.length),
    little(4, listing.length, offset),
    little(2, 0),
  ];
  return Buffer.concat([...bodies, listing, ...end]);
}
