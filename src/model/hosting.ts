import type { Outcome } from './run.js';

/** A failure as it is pinned to a file, in the log or on a check run. Its text is already safe to log. */
export interface Annotation {
  title: string;
  message: string;
  path?: string;
  line?: number;
}

/** A workflow artifact, which is downloaded only when it is asked for. */
export interface Artifact {
  id: number;
  name: string;
  size: number;
  download(): Promise<Buffer>;
}

/** One verdict on a pull request, as its comment remembers it. */
export interface TrailEntry {
  commit: string;
  run: number;
  attempt: number;
  outcome: Exclude<Outcome, 'skipped'>;
  /** A digest of the policy that it was judged by. Older comments have none. */
  policy?: string;
}
