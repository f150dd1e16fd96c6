import { groupBy } from '../../../../model/collections.js';
import { shorten } from '../../../../model/message.js';
import type { CaseDetails } from '../../../../model/reading.js';
import type { Row } from './schema.js';

type CaseNames = CaseDetails & { key: string };

/** Names cases by description and vars, since `repeatGroupId` shifts whenever a test is inserted. */
export function caseIdentifier(rows: Row[]): (row: Row) => CaseNames {
  const describe = (row: Row) => {
    const vars = Object.entries(row.testCase?.vars ?? row.vars ?? {})
      .filter(([name]) => !name.startsWith('__'))
      .sort(([a], [b]) => (a < b ? -1 : 1));
    const description = row.testCase?.description ?? '';
    return { row, description, vars, content: JSON.stringify([description, vars]).normalize() };
  };
  const described = rows.toSorted((a, b) => (a.testIdx ?? 0) - (b.testIdx ?? 0)).map(describe);
  const names = new Map<Row, CaseNames>();
  for (const [description, namesakes] of groupBy(described, (entry) => entry.description)) {
    const byContent = groupBy(namesakes, ({ content }) => content);
    for (const [content, twins] of byContent) {
      const values = (twins[0]?.vars ?? []).map(([, value]) =>
        typeof value === 'string' ? value : JSON.stringify(value),
      );
      const vars = shorten(values.join(', ').replace(/\s+/g, ' ').trim(), 60);
      const inputs = values.length > 0 ? JSON.stringify(twins[0]?.vars).normalize() : undefined;
      const label = description && byContent.size === 1 ? description : `${description} ${vars}`.trim();
      [...groupBy(twins, ({ row }) => row.repeatGroupId).values()].forEach((repeats, twin) => {
        const suffix = twin > 0 ? ` #${twin + 1}` : '';
        for (const { row } of repeats)
          names.set(row, {
            key: content + suffix,
            label: label + suffix,
            name: description && description + suffix,
            inputs: inputs && inputs + suffix,
            selector: description ? { path: [description] } : undefined,
          });
      });
    }
  }
  return (row) => names.get(row) ?? { key: '', label: '' };
}
