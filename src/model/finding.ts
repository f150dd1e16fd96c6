import type { Message } from './message.js';

export type Severity =
  /** The run is an `error`, whatever its cells say. */
  | 'problem'
  /** A rule was broken. */
  | 'breach'
  /** Something in the set-up is probably not as it was meant. */
  | 'warning'
  /** It changes no outcome, but a green check is not to be trusted as it stands. */
  | 'doubt'
  /** A reviewer should know, although nothing blocks. */
  | 'caution'
  /** What qualifies a figure, or the next step. */
  | 'advice'
  /** What is different since the base run. */
  | 'change'
  /** How a file was read, and other asides. */
  | 'note'
  /** A judge's answer that never gates. */
  | 'answer';

export interface Subject {
  eval: string;
  cell?: string;
}

/** One thing that the report has to say. Its `code` is stable; its text may be reworded. */
export interface Finding extends Message {
  code: string;
  severity: Severity;
  /** Absent for the run as a whole. */
  subject?: Subject;
  figures?: Record<string, unknown>;
  /** The same in a few words, for a table row or a heading. */
  brief?: Message;
  /** For a heading, where `brief` needs its row to be understood. */
  headline?: Message;
}

type Particulars = Pick<Finding, 'subject' | 'figures' | 'brief' | 'headline'>;

export function finding(
  severity: Severity,
  code: string,
  { text, parts }: Message,
  particulars?: Particulars,
): Finding {
  return { code, severity, text, ...particulars, parts };
}

export function ofSeverity(findings: Finding[], ...severities: Severity[]): Finding[] {
  return findings.filter(({ severity }) => severities.includes(severity));
}
