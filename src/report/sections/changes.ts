import { type Finding, inSection } from '../../model/finding.js';
import { countOf, grouped } from '../../model/message.js';
import { type Block, column, folded, type Line, lineOf, table } from '../blocks.js';
import type { Report } from '../types/report.js';
import type { JobContext } from './footer.js';
import { runTitles } from './rows.js';

function stressed({ parts, brief }: Finding): Line {
  return brief?.text
    ? [{ strong: lineOf(brief) }, ...lineOf({ parts: parts.slice(brief.parts.length) })]
    : lineOf({ parts });
}

function listed(findings: Finding[], most: number): Block[] {
  return findings.length > 0 ? [{ kind: 'list', items: findings.slice(0, most).map(stressed) }] : [];
}

const MOST_EVAL_CHANGES = 8;

export function evalChangesTable({ evalChanges = [] }: Report, context: JobContext, rows: number): Block[] {
  const { before, after } = runTitles(context);
  const most = Math.min(rows, MOST_EVAL_CHANGES);
  const lines = evalChanges
    .slice(0, most)
    .map(({ shown, cases }): Line[] => [
      lineOf(shown.what),
      cases ? [grouped(cases)] : [],
      lineOf(shown.before),
      lineOf(shown.after),
    ]);
  const columns = [column('What changed'), column('cases', true), { title: before }, { title: after }];
  return table(columns, lines, evalChanges.length);
}

export function changesInSight({ findings }: Report, most: number): Block[] {
  return listed(inSection(findings, 'changes'), most);
}

export function otherChangesFold({ findings, base }: Report, most: number): Block[] {
  const added = base?.newCases.length
    ? `${countOf(base.newCases.length, 'new case').text}, and what else`
    : 'What else';
  return folded(`${added} differs from the base run`, listed(inSection(findings, 'folded-changes'), most));
}
