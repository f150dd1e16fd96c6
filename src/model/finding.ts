import type { FindingCode } from './finding-codes.js';
import { type Message, say, trusted } from './message.js';
import type { Against, CaseTally, Cell, Metric } from './run.js';

export type Severity =
  /** The run cannot be judged, whatever its cells say. */
  | 'problem'
  /** A rule was broken. */
  | 'breach'
  /** It changes no outcome, but takes the tick from a green heading. */
  | 'doubt'
  /** Something in the set-up is probably not as it was meant. */
  | 'warning'
  /** A reviewer should know, although nothing blocks. */
  | 'caution'
  /** What qualifies a figure, or the next step. */
  | 'advice'
  /** What is different since the base run. */
  | 'change'
  /** How a file was read, and other asides. */
  | 'note'
  /** A pairwise judge's answer, which never gates. */
  | 'answer';

/** The section of the comment that shows a finding, from the top down. */
export type Section =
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
  /** Not shown as a sentence, because a row of a table says it. */
  | 'table';

const DEFAULTS: Record<Severity, Pick<Finding, 'section' | 'blocks'>> = {
  problem: { section: 'problems', blocks: 'error' },
  breach: { section: 'totals', blocks: 'fail' },
  doubt: { section: 'warnings' },
  warning: { section: 'warnings' },
  caution: { section: 'warnings' },
  advice: { section: 'remarks' },
  change: { section: 'changes' },
  note: { section: 'notes' },
  answer: { section: 'remarks' },
};

export interface Subject {
  eval: string;
  cell?: string;
}

/** A cell, and where it is in its run. */
interface CellInRun {
  identity: string;
  subject: Required<Subject>;
  cell: Cell;
}

/** A case that a finding is about, and the measure at fault. */
export interface Culprit {
  cell: CellInRun;
  head: CaseTally;
  base?: CaseTally;
  against?: Against;
  /** The check or the score that is at fault. With neither, it is the pass rate. */
  check?: string;
  score?: string;
  /** It is at fault for its errors, and not for its fails. */
  errors?: boolean;
  rechecked?: true;
  /** It broke a rule whatever the other side did. */
  byItself?: true;
  /** It was flaky before, and this run is in line with that. */
  isFlaky?: boolean;
}

/** A cell that a finding blocks, with where the broken rule was set and which comparison it read. */
export interface BlockedCell {
  cell: CellInRun;
  origin?: Message;
  against?: Against;
}

/** One thing that the report has to say. Its `code` is stable; its text may be reworded. */
export interface Finding extends Message {
  code: FindingCode;
  severity: Severity;
  section: Section;
  /** Absent for the run as a whole. */
  subject?: Subject;
  figures?: Record<string, unknown>;
  /** The same in a few words, for a table row or a heading. */
  brief?: Message;
  /** For a heading, where `brief` needs its row to be understood. */
  headline?: Message;
  /** The broken rule as a policy spells it, where naming it says all that a row needs. */
  rule?: Message;
  /** What to do about it. The comment says this apart, and once for all the findings that share it. */
  next?: Message;
  /** The kinds of effort that it speaks of, which the comment then shows. */
  efforts?: Metric[];
  /** The outcome that it gives the run and its `cells`. Nothing else turns a check red. */
  blocks?: 'fail' | 'error';
  /** A maintainer may let it through with `/liftgate accept`. A `fail` always can be. */
  acceptable?: boolean;
  /** More attempts at its cells could clear it, so it does not stop a recheck from buying them. */
  isTentative?: boolean;
  /** Inputs to paste into the workflow's step, one a line. They are our own text. */
  inputs?: string[];
  cells?: BlockedCell[];
  cases?: Culprit[];
  /** The same finding about fewer cases. One that has this gives way to stronger findings about the same cases. */
  narrowedTo?(cases: Culprit[]): Finding;
}

export type Particulars = Partial<Omit<Finding, keyof Message | 'code' | 'severity'>>;

export function finding(severity: Severity, code: FindingCode, message: Message, given: Particulars = {}): Finding {
  const { blocks = DEFAULTS[severity].blocks, acceptable = blocks === 'fail' } = given;
  const section = given.section ?? (given.subject ? 'subject' : DEFAULTS[severity].section);
  return { code, severity, text: message.text, parts: message.parts, ...given, section, blocks, acceptable };
}

/** One finding about these cases, if there are any, worded anew for those that no stronger finding covers. */
export function aboutCases<Case extends Culprit>(cases: Case[], describe: (cases: Case[]) => Finding): Finding[] {
  const about = (some: Case[]): Finding => ({
    ...describe(some),
    cases: some,
    narrowedTo(rest) {
      const kept = new Set(rest);
      return about(some.filter((culprit) => kept.has(culprit)));
    },
  });
  return cases.length > 0 ? [about(cases)] : [];
}

export function ofSeverity(findings: Finding[], ...severities: Severity[]): Finding[] {
  return findings.filter(({ severity }) => severities.includes(severity));
}

export function inSection(findings: Finding[], wanted: Section): Finding[] {
  return findings.filter(({ section }) => section === wanted);
}

/** A finding and its next step as one text, for wherever it stands alone. */
export function inFull(found: Finding): Message {
  const inputs = found.inputs ? trusted(` ${found.inputs.map((line) => `\`${line}\``).join(', ')}`) : say``;
  return say`${found}${found.next ? say` ${found.next}` : say``}${inputs}`;
}
