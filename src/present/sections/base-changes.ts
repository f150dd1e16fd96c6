import { type Finding, ofSeverity } from '../../model/finding.js';
import { countOf, listOf, type Message, say } from '../../model/message.js';
import type { Report } from '../../model/report.js';
import { type Block, type Line, lineOf, title } from '../blocks.js';

const HOUR = 3_600_000;

function age(ms: number): Message {
  if (ms < HOUR) return say`under an hour old`;
  return say`${ms < 48 * HOUR ? countOf(Math.floor(ms / HOUR), 'hour') : countOf(Math.floor(ms / (24 * HOUR)), 'day')} old`;
}

function stressed({ parts, brief }: Finding): Line {
  return brief?.text
    ? [{ strong: lineOf(brief) }, ...lineOf({ parts: parts.slice(brief.parts.length) })]
    : lineOf({ parts });
}

/** Which run is the base, and what is different since. */
export function changesSection({ base, findings }: Report, most: number): Block[] {
  if (!base) return [];
  const facts = [
    ...(base.commit ? [say`commit ${base.commit.slice(0, 7)}`] : []),
    ...(base.behind ? [say`${countOf(base.behind, 'commit')} behind`] : []),
    ...(base.ageMs === undefined ? [] : [age(base.ageMs)]),
  ];
  const items = ofSeverity(findings, 'change').slice(0, most).map(stressed);
  const provenance = facts.length > 0 ? say` (${listOf(facts)})` : say``;
  if (items.length === 0)
    return [title(['Since the base run'], ...provenance.parts, ': the same evals and cases ran.')];
  return [title(['Since the base run'], ...provenance.parts), { kind: 'list', items }];
}
