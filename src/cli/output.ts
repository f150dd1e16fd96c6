import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { styleText } from 'node:util';
import { type Inputs, policyPathOf } from '../config/options.js';
import { choice, LINES } from '../config/values.js';
import { InputError, listOf, type Message, reasonOf, say } from '../model/message.js';
import { plainText } from '../report/annotations.js';
import type { Block } from '../report/blocks.js';
import { jsonText } from '../report/writers/untrusted.js';
import type { Option } from './command.js';

const FORMATS_BY_ENDING = { txt: 'text', md: 'markdown', json: 'json', html: 'html', xml: 'junit' } as const;
type OutputFormat = (typeof FORMATS_BY_ENDING)[keyof typeof FORMATS_BY_ENDING];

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
  markdown(): string;
  blocks(): Block[];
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

async function rendered(result: Showable, format: OutputFormat, onScreen: boolean): Promise<string> {
  if (format === 'json') return `${jsonText(result.json())}\n`;
  if (format === 'markdown') return result.markdown();
  if (format !== 'text') return (await result[format]?.()) ?? '';
  const { toText } = await import('../report/writers/terminal.js');
  // `styleText` colours only where the terminal, `NO_COLOR` and `FORCE_COLOR` allow it.
  return onScreen
    ? toText(result.blocks(), styleText('red', 'x') !== 'x', process.stdout.columns || undefined)
    : toText(result.blocks(), false);
}

/** In a workflow's log, `##[` starts a command wherever it stands. */
const DEFUSED: Record<OutputFormat, string> = {
  text: '## [',
  markdown: '## [',
  html: '## [',
  json: '##\\u005b',
  junit: '##&#91;',
};

function save(file: string, text: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  } catch (error) {
    throw new InputError(say`${file} could not be written: ${reasonOf(error)}. Give \`--output\` another path.`);
  }
}

/** What marks a file as liftgate's own, in each format. Text and Markdown have it in their footer. */
const SIGNATURES: Record<OutputFormat, RegExp> = {
  text: /\n\nliftgate( · |\n)/,
  markdown: /\n\n<sub>liftgate\b/,
  json: /^\{\s*"kind": "liftgate-/,
  html: /^<!doctype html>.*<title>liftgate\b/s,
  junit: /^<\?xml[^>]*>\s*<testsuites name="liftgate"/,
};

function formatOf(file: string): OutputFormat | undefined {
  return Object.entries(FORMATS_BY_ENDING).find(([ending]) => file.toLowerCase().endsWith(`.${ending}`))?.[1];
}

function isOwnReport(file: string): boolean {
  const format = formatOf(file);
  try {
    return format !== undefined && statSync(file).isFile() && SIGNATURES[format].test(readFileSync(file, 'utf8'));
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
function fileIdOf(path: string): string | undefined {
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
  const offered: OutputFormat[] = ['text', 'markdown', 'json', ...more];
  const wanted = inputs.value('format', choice(...offered)) ?? 'text';
  const endings = Object.entries(FORMATS_BY_ENDING).filter(([, format]) => offered.includes(format));
  const files = (inputs.value('output', LINES) ?? []).map((file) => {
    const format = formatOf(file);
    if (format && offered.includes(format)) return { file, format };
    throw new InputError(
      say`\`--output\` cannot tell the format of ${file}. End its name in one of ${listOf(endings.map(([ending]) => `.${ending}`))}.`,
    );
  });
  return {
    protect(filesRead) {
      const read = new Set(
        [...filesRead, policyPathOf(inputs) ?? '', inputs.get('baseConfig') ?? ''].flatMap(
          (path) => fileIdOf(path) ?? [],
        ),
      );
      const clash = files.find(({ file }) => read.has(fileIdOf(file) ?? ''));
      if (clash)
        throw new InputError(
          say`\`--output\` names ${clash.file}, which holds results or the policy. Give it another name.`,
        );
    },
    async show(result) {
      for (const { file, format } of files) save(file, await rendered(result, format, false));
      await print((await rendered(result, wanted, true)).replaceAll('##[', DEFUSED[wanted]));
    },
  };
}
