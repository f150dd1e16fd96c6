import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;

function noticeOf(folder) {
  const read = (file) => readFileSync(join(folder, file), 'utf8').replaceAll('\r\n', '\n').trim();
  const { name, version, license, licenses, author, repository } = JSON.parse(read('package.json'));
  const files = readdirSync(folder).filter((entry) => /^(licen[cs]e|copying|notice)/i.test(entry));
  const text =
    files.sort().map(read).join('\n\n') ||
    `By ${author?.name ?? author}. The licence's text is at ${repository?.url ?? repository}`;
  return { heading: `${name} ${version} (${license ?? licenses?.[0]?.type})`, text };
}

/** The licences of every package that one of `files` belongs to. Packages with the same text share one copy of it. */
export function licencesOf(files) {
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file ?? '')?.[0] ?? []));
  const holders = new Map();
  for (const { heading, text } of [...folders].map(noticeOf))
    holders.set(text, (holders.get(text) ?? new Set()).add(heading));
  return [...holders]
    .map(([text, headings]) => `${[...headings].sort().join('\n')}\n\n${text}\n`)
    .sort()
    .join(`\n${'-'.repeat(80)}\n\n`);
}
