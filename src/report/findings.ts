import { groupBy } from '../model/collections.js';
import type { Finding, Severity } from '../model/finding.js';
import { listOf, type Message, say } from '../model/message.js';
import type { CellReport, EvalReport, Report } from './types/report.js';

export interface Remark {
  about: Message;
  remark: Message;
}

export function atMost(items: Message[], most: number): Message[] {
  return items.length > most
    ? [...items.slice(0, most), say`…and ${items.length - most} more, in the JSON report.`]
    : items;
}

/** Says a thing once, after the names of everything that it is true of. */
export function saidOnce(remarks: Remark[], most: number): Message[] {
  const sentences = [...groupBy(remarks, ({ remark }) => remark.text).values()].flatMap((same) => {
    const names = listOf(
      same.map(({ about }) => about).filter(({ text }) => text),
      3,
    );
    return same.slice(0, 1).map(({ remark }) => (names.text ? say`${names}: ${remark}` : remark));
  });
  return atMost(sentences, most);
}

export type FindingsOn = (severity: Severity, evaluation?: EvalReport, cell?: CellReport) => Finding[];

/** Looks up the findings about a cell, an eval as a whole, or the run. */
export function findingsIndex({ findings }: Report): FindingsOn {
  const place = (severity: Severity, evalId?: string, key?: string) => `${severity}\0${evalId}\0${key}`;
  const index = groupBy(findings, ({ severity, subject }) => place(severity, subject?.eval, subject?.cell));
  return (severity, evaluation, cell) => index.get(place(severity, evaluation?.id, cell?.key)) ?? [];
}
