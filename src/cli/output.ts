import { styleText } from 'node:util';
import type { Inputs } from '../config/inputs.js';
import { choice } from '../config/values.js';
import type { Message } from '../model/message.js';
import { plainText } from '../present/annotations.js';
import type { Block } from '../present/blocks.js';
import type { Option } from './command.js';

const FORMAT = choice('text', 'markdown', 'json');

export const OUTPUT_OPTIONS: Option[] = [
  { name: 'format', takes: 'FORMAT', group: 'Output', help: '`text` (the default), `markdown` or `json`.' },
];

/** A result, in each form that it can be shown in. */
export interface Showable {
  json: object;
  markdown(): string;
  blocks(): Block[];
}

export function print(text: string): void {
  process.stdout
    .on('error', (error: NodeJS.ErrnoException) => {
      // A reader that has seen enough, such as `head`, closes the pipe. That changes no verdict.
      if (error.code !== 'EPIPE') throw error;
    })
    .write(text);
}

export function complain(message: Message): void {
  process.stderr.write(`liftgate: ${plainText(message)}\n`);
}

/** Checks the output options at once, so that a slip in them is heard before any work is done. */
export function outputFor(inputs: Inputs): (result: Showable) => Promise<void> {
  const wanted = inputs.value('format', FORMAT) ?? 'text';
  return async ({ json, markdown, blocks }) => {
    // In a workflow's log, `##[` starts a command wherever it stands.
    if (wanted === 'json') return print(`${JSON.stringify(json, null, 2).replaceAll('##[', '##\\u005b')}\n`);
    if (wanted === 'markdown') return print(markdown().replaceAll('##[', '## ['));
    const { toText } = await import('../present/writers/terminal.js');
    // Node's own answer weighs the terminal, `NO_COLOR` and `FORCE_COLOR`.
    print(toText(blocks(), styleText('red', 'x') !== 'x'));
  };
}
