import type { Finding } from '../../model/finding.js';
import type { Message } from '../../model/message.js';

/** What a host's event says about the base commit. */
export interface BaseHint {
  /** The tip of the base branch. */
  commit?: string;
  branch?: string;
  /** Either shows that `HEAD` is GitHub's test merge. */
  testMerge?: string;
  pullHead?: string;
}

/** What a recheck needs of the place where it runs. */
export interface RecheckHost {
  base?: BaseHint;
  /** Kept from the command, in whichever variable they are. */
  secrets: string[];
  log(message: Message): void;
  /** Opens a place in the log for one command's output, which is untrusted. */
  openOutput(title: Message): { write(line: string): void; close(): void };
}

/** There is nothing for a recheck to settle here, and so no need of a base either. */
export interface NoRecheck {
  instead: Finding;
}
