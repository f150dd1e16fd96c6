import * as core from '@actions/core';
import type { Annotation } from '../model/hosting/annotation.js';
import type { Message } from '../model/message.js';
import { plainText } from '../report/annotations.js';
import type { Block } from '../report/blocks.js';
import { toText } from '../report/writers/terminal.js';
import { logSafe } from '../report/writers/untrusted.js';

/** The only way into the job's log. Everything is sanitised, since the runner obeys commands found there. */
export const log = {
  info: (message: Message) => core.info(plainText(message)),
  warning: (message: Message) => core.warning(plainText(message)),
  error: (message: Message) => core.error(plainText(message)),
  document: (blocks: Block[]) => core.info(toText(blocks, false)),
  group(title: Message) {
    core.startGroup(plainText(title));
    return { write: (line: string) => core.info(logSafe(line)), close: core.endGroup };
  },
  annotation({ message, title, path, line }: Annotation, blocking: boolean) {
    (blocking ? core.error : core.warning)(message, { title, file: path, startLine: line });
  },
};
