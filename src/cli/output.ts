import { writeSync } from 'node:fs';
import { styleText } from 'node:util';
import type { Inputs } from '../config/inputs.js';
import { choice } from '../config/values.js';
import { InputError, reasonOf } from '../model/input-error.js';
import type { Message } from '../model/message.js';
import { say } from '../model/message.js';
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

const STANDARD_OUTPUT = 1;

/** Written directly: opening `process.stdout` costs a twentieth of a small run, and reports its faults too late. */
export async function print(text: string): Promise<void> {
  for (let bytes = Buffer.from(text); bytes.length > 0; ) {
    try {
      bytes = bytes.subarray(writeSync(STANDARD_OUTPUT, bytes));
    } catch (error) {
      const code = error instanceof Error && 'code' in error ? error.code : undefined;
      // A reader that has seen enough, such as `head`, closes the pipe. That changes no verdict.
      if (code === 'EPIPE') return;
      if (code !== 'EAGAIN')
        throw new InputError(say`The output could not be written: ${reasonOf(error)}. Check where it is sent.`);
      await new Promise((resume) => setTimeout(resume, 1));
    }
  }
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
    return print(toText(blocks(), styleText('red', 'x') !== 'x', process.stdout.columns || undefined));
  };
}
