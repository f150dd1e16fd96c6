import type { FindingCode } from './finding-codes.js';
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

/** Where in the comment a finding stands, from the top down. */
export type Place =
  | 'problems'
  | 'warnings'
  /** Under the recheck's fresh counts, which come before the totals. */
  | 'recheck'
  /** Under the totals. */
  | 'totals'
  /** With the eval or cell that it is about. */
  | 'subject'
  /** Under all the figures. */
  | 'remarks'
  | 'next-step'
  | 'changes'
  | 'history'
  | 'folded-changes'
  | 'notes'
  /** A row of a table says it already. */
  | 'table';

const USUAL_PLACE: Record<Severity, Place> = {
  problem: 'problems',
  breach: 'totals',
  warning: 'warnings',
  doubt: 'warnings',
  caution: 'warnings',
  advice: 'remarks',
  change: 'changes',
  note: 'notes',
  answer: 'remarks',
};

export interface Subject {
  eval: string;
  cell?: string;
}

/** One thing that the report has to say. Its `code` is stable; its text may be reworded. */
export interface Finding extends Message {
  code: FindingCode;
  severity: Severity;
  place: Place;
  /** Absent for the run as a whole. */
  subject?: Subject;
  figures?: Record<string, unknown>;
  /** The same in a few words, for a table row or a heading. */
  brief?: Message;
  /** For a heading, where `brief` needs its row to be understood. */
  headline?: Message;
}

type Particulars = Partial<Pick<Finding, 'subject' | 'figures' | 'brief' | 'headline' | 'place'>>;

export function finding(
  severity: Severity,
  code: FindingCode,
  { text, parts }: Message,
  particulars?: Particulars,
): Finding {
  const place = particulars?.place ?? (particulars?.subject ? 'subject' : USUAL_PLACE[severity]);
  return { code, severity, text, ...particulars, place, parts };
}

export function ofSeverity(findings: Finding[], ...severities: Severity[]): Finding[] {
  return findings.filter(({ severity }) => severities.includes(severity));
}

export function placedAt(findings: Finding[], wanted: Place): Finding[] {
  return findings.filter(({ place }) => place === wanted);
}
