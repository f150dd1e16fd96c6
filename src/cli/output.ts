import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { styleText } from 'node:util';
import { type Inputs, policyPathOf } from '../config/options.js';
import { choice, LINES } from '../config/values.js';
import { InputError, listOf, type Message, reasonOf, say } from '../model/message.js';
import { plainText } from '../report/annotations.js';
import type { Block } from '../report/blocks.js';
import { toMarkdown } from '../report/writers/markdown.js';
import { jsonText } from '../report/writers/untrusted.js';
import type { Option } from './command.js';

/**
 * `signature` marks a file as liftgate's own. Text and Markdown have it in their footer.
 * `defused` stands for `##[`, which starts a command wherever it is in a workflow's log.
 */
const FORMATS = [
  { name: 'text', ending: '.txt', signature: /\n\nliftgate( · |\n)/, defused: '## [' },
  { name: 'markdown', ending: '.md', signature: /\n\n<sub>liftgate\b/, defused: '## [' },
  { name: 'json', ending: '.json', signature: /^\{\s*"kind": "liftgate-/, defused: '##\\u005b' },
  { name: 'html', ending: '.html', signature: /^<!doctype html>.*<title>liftgate\b/s, defused: '## [' },
  { name: 'junit', ending: '.xml', signature: /^<\?xml[^>]*>\s*<testsuites name="liftgate"/, defused: '##&#91;' },
] as const;
type Format = (typeof FORMATS)[number];

export const OUTPUT_OPTIONS: Option[] = [
  {
    name: 'format',
    takes: 'FORMAT',
    group: 'Output',
    help: '`text` (the default), `markdown`, `json`, `html` or `junit`.',
  },
  {
    name: 'output',
    takes: 'FILE',
    repeatable: true,
    group: 'Output',
    help: 'Also write this file, in the format of its ending: .txt, .md, .json, .html or .xml. It may be repeated.',
  },
];

/** A result, in each form that it can be shown in. */
interface Showable {
  json(): object;
  blocks(): Block[];
  /** By default, its blocks. */
  markdown?(): string;
  html?(): Promise<string>;
  junit?(): Promise<string>;
}

export function print(text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    const done = (error?: NodeJS.ErrnoException | null) => {
      // A reader that has seen enough, such as `head`, closes the pipe. That changes no verdict.
      if (!error || error.code === 'EPIPE') return resolve();
      reject(new InputError(say`The output could not be written: ${error.message}. Check where it is sent.`));
    };
    process.stdout.once('error', done).write(text, done);
  });
}

export function complain(message: Message): void {
  process.stderr.write(`liftgate: ${plainText(message)}\n`);
}

async function rendered(result: Showable, { name: format }: Format, onScreen: boolean): Promise<string> {
  if (format === 'json') return `${jsonText(result.json())}\n`;
  if (format === 'markdown') return result.markdown?.() ?? toMarkdown(result.blocks());
  if (format !== 'text') return (await result[format]?.()) ?? '';
  const { toText } = await import('../report/writers/terminal.js');
  // `styleText` colours only where the terminal, `NO_COLOR` and `FORCE_COLOR` allow it.
  return onScreen
    ? toText(result.blocks(), styleText('red', 'x') !== 'x', process.stdout.columns || undefined)
    : toText(result.blocks(), false);
}

function save(file: string, text: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  } catch (error) {
    throw new InputError(say`${file} could not be written: ${reasonOf(error)}. Give \`--output\` another path.`);
  }
}

function formatOf(file: string): Format | undefined {
  return FORMATS.find(({ ending }) => file.toLowerCase().endsWith(ending));
}

function isOwnReport(file: string): boolean {
  const format = formatOf(file);
  try {
    return format !== undefined && statSync(file).isFile() && format.signature.test(readFileSync(file, 'utf8'));
  } catch {
    return false;
  }
}

/** Any other file is left alone: `--output` may name the results by mistake, which is only found out later. */
export function removeEarlierReport(file: string): void {
  if (!isOwnReport(file)) return;
  try {
    rmSync(realpathSync(file));
  } catch {
    // A file that is mounted into a container can be written, but not removed.
    save(file, '');
  }
}

/** Device and inode, which links to one file share. */
function fileIdOf(path = ''): string | undefined {
  const stats = existsSync(path) ? statSync(path, { bigint: true }) : undefined;
  return stats && `${stats.dev}:${stats.ino}`;
}

interface Output {
  /** Refuses to write over any of these, or over the policy file. */
  protect(filesRead: string[]): void;
  show(result: Showable): Promise<void>;
}

/** Checks the output options at once, so that a mistake is reported before any work is done. `more` are the command's extra formats. */
export function outputFor(inputs: Inputs, ...more: ('html' | 'junit')[]): Output {
  const names = ['text', 'markdown', 'json', ...more];
  const offered = FORMATS.filter(({ name }) => names.includes(name));
  const chosen = inputs.value('format', choice(...names));
  const wanted = offered.find(({ name }) => name === chosen) ?? FORMATS[0];
  const files = (inputs.value('output', LINES) ?? []).map((file) => {
    const format = formatOf(file);
    if (format && offered.includes(format)) return { file, format };
    throw new InputError(
      say`\`--output\` cannot tell the format of ${file}. End its name in one of ${listOf(offered.map(({ ending }) => ending))}.`,
    );
  });
  return {
    protect(filesRead) {
      const read = new Set([...filesRead, policyPathOf(inputs), inputs.get('baseConfig')].map(fileIdOf));
      const clash = files.find(({ file }) => existsSync(file) && read.has(fileIdOf(file)));
      if (clash)
        throw new InputError(
          say`\`--output\` names ${clash.file}, which holds results or the policy. Give it another name.`,
        );
    },
    async show(result) {
      for (const { file, format } of files) save(file, await rendered(result, format, false));
      await print((await rendered(result, wanted, true)).replaceAll('##[', wanted.defused));
    },
  };
}
