import { entryOf, groupBy, groupsOf, type NonEmpty } from '../../../../model/collections.js';
import { shorten } from '../../../../model/message.js';
import { fold } from '../../../../model/names.js';
import { type CaseDetails, cellIn, type ReadCell } from '../../../../model/reading.js';
import { type Eval, UNNAMED } from '../../../../model/run.js';
import { asText } from '../../../values.js';
import type { Output, Row } from './schema.js';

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
      const values = twins[0].vars.map(([, value]) => asText(value));
      const vars = shorten(values.join(', ').replace(/\s+/g, ' ').trim(), 60);
      const inputs = values.length > 0 ? JSON.stringify(twins[0].vars).normalize() : undefined;
      const label = description && byContent.size === 1 ? description : `${description} ${vars}`.trim();
      groupsOf(twins, ({ row }) => row.repeatGroupId).forEach((repeats, twin) => {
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

const LONGEST_PROMPT_NAME = 60;

/** An unlabelled prompt's label is its whole text, after its file's name if it has one. */
function armName(label: string, position: number): string {
  const promptFile = /^([^\s:]+\.\w+): /.exec(label)?.[1];
  const isName = label.length > 0 && label.length <= LONGEST_PROMPT_NAME && !label.includes('\n');
  return promptFile ?? (isName ? label : `prompt ${position}`);
}

const promptLabel = ({ prompt }: Row) => prompt.label ?? prompt.display ?? '';

/** One cell for each of promptfoo's columns, even where two of them share their labels. */
export function columnsOf(evaluation: Eval<ReadCell>, { results: rows, prompts, table }: Output['results']) {
  const labels = table?.head.prompts.map(({ label, display }) => label ?? display) ?? [];
  const byColumn = groupBy(rows, (row) => row.promptIdx ?? JSON.stringify([row.provider, promptLabel(row)]));
  const columns = new Map<ReadCell, Row[]>();
  const armsOn = new Map<string, string[]>();
  // Version 2 numbers no columns, and its rows come in any order.
  const order = ([index, column]: [unknown, NonEmpty<Row>]) =>
    typeof index === 'number' ? index : labels.indexOf(promptLabel(column[0]));
  for (const [index, column] of [...byColumn].sort((a, b) => order(a) - order(b))) {
    const label = promptLabel(column[0]);
    const harness = column[0].provider?.label || column[0].provider?.id?.trim() || UNNAMED;
    const arms = entryOf(armsOn, harness, (): string[] => []);
    const position = arms.length + 1;
    const name = armName(label, position);
    const arm = arms.includes(fold(name)) ? `${name} (${position})` : name;
    arms.push(fold(arm));
    const text = prompts[Number(index)]?.raw;
    const namedByText = text === undefined || text === null || name !== label || label === text.trim();
    const matchedBy = namedByText && { slot: String(position), content: label };
    const aliases = [label, `prompt ${position}`];
    const cell = cellIn(evaluation, { arm, harness, agent: 'promptfoo', aliases, ...matchedBy });
    if (text) cell.fingerprint = { parts: { prompt: text } };
    columns.set(cell, column);
  }
  return columns;
}
