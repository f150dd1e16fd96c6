import type { Finding } from '../../model/finding.js';
import type { Message } from '../../model/message.js';

/** What a host's event says about the base commit. */
export interface BaseHint {
  /** The tip of the base branch. */
  commit?: string;
  branch?: string;
  /** `HEAD` is GitHub's test merge if it is `testMerge`, or if its second parent is `pullHead`. */
  testMerge?: string;
  pullHead?: string;
}

/** What a recheck needs of the CLI or the action that runs it. */
export interface RecheckHost {
  base?: BaseHint;
  /** No variable that holds one of these values reaches the command. */
  secrets: string[];
  log(message: Message): void;
  /** Opens a section of the log for one command's output, which is untrusted. */
  openOutput(title: Message): { write(line: string): void; close(): void };
}

/** There is nothing for a recheck to settle here, and so no need of a base either. */
export interface NoRecheck {
  instead: Finding;
}
