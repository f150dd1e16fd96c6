// The findings as prose: what qualifies the verdict, why each cell is blocked, and what to do next.

import { groupBy } from '../../model/collections.js';
import { type Finding, inSection, ofSeverity, type Severity } from '../../model/finding.js';
import { distinct, listOf, type Message, say } from '../../model/message.js';
import { type Block, lineOf, paragraph, small, title } from '../blocks.js';
import { cellsIn, type Report } from '../types/report.js';
import { printable } from '../writers/untrusted.js';

const MOST_EXPLAINED = 5;
const MOST_NEXT_STEPS = 3;

export function atMost(items: Message[], most: number): Message[] {
  return items.length > most
    ? [...items.slice(0, most), say`…and ${items.length - most} more, in the JSON report.`]
    : items;
}

export function warnings({ findings }: Report, most: number): Block[] {
  const inOrder = (['doubt', 'warning', 'caution'] as const).flatMap((severity) =>
    ofSeverity(inSection(findings, 'warnings'), severity),
  );
  return atMost(inOrder, most).map((message) => ({
    kind: 'quote',
    line: [{ mark: 'warning' }, ' ', ...lineOf(message)],
  }));
}

/** Says each sentence once, after the names of the cells that it is about, unless it is about all of them. */
function saidOnce(report: Report, findings: Finding[], sentenceOf: (found: Finding) => Message | undefined): Message[] {
  const cells = cellsIn(report).filter(({ role, gating }) => gating || role !== 'control');
  const names = new Map(
    cells.map(({ evalId, key, names }) => [`${evalId}\0${key}`, report.evals.length > 1 ? names.inRun : names.inEval]),
  );
  const bySentence = groupBy(findings.filter(sentenceOf), (found) => sentenceOf(found)?.text);
  return [...bySentence.values()].map((same) => {
    const about = distinct(same.flatMap(({ subject }) => names.get(`${subject?.eval}\0${subject?.cell}`) ?? []));
    const isClear = about.length === 0 || about.length === cells.length || (bySentence.size === 1 && same[0].blocks);
    return say`${isClear ? say`` : say`${listOf(about, 3)}: `}${sentenceOf(same[0]) ?? say``}`;
  });
}

/** Why cells are blocked, where their rows cannot say, and then what qualifies their figures. */
export function remarksOnCells(report: Report, most: number): Block[] {
  const said = (severity: Severity) =>
    atMost(
      saidOnce(report, ofSeverity(inSection(report.findings, 'subject'), severity), (found) => found),
      Math.min(most, MOST_EXPLAINED),
    );
  return [...said('breach').map(paragraph), ...said('advice').map(small)];
}

/** The first step is set off as "Next". */
export function nextSteps(report: Report): Block[] {
  const own = inSection(report.findings, 'next-step');
  // Steps for one rule differ only in their figures, so the first speaks for the rest.
  const withSteps = report.findings.filter(({ next }) => next);
  const firstSteps = groupBy(withSteps, ({ code }) => code);
  const isFirstOfItsKind = ({ code, next }: Finding) => next?.text === firstSteps.get(code)?.[0].next?.text;
  const isMain = ({ code }: Finding) => code === 'next-step';
  const steps: (Message & Pick<Finding, 'inputs'>)[] = [
    ...own.filter(isMain),
    ...saidOnce(report, withSteps.filter(isFirstOfItsKind), ({ next }) => next).slice(0, MOST_NEXT_STEPS),
    ...own.filter((found) => !isMain(found)),
  ];
  return steps.flatMap((step, index): Block[] => [
    index === 0 ? title(['Next:'], ' ', ...lineOf(step)) : paragraph(step),
    ...(step.inputs ? [{ kind: 'code', language: 'yaml', lines: step.inputs } as const] : []),
  ]);
}

export function reproduction({ recheck }: Report): Block[] {
  const text = recheck?.reproduce;
  if (text === undefined) return [];
  // A command that was cut short, or put on one line, would not run.
  return printable(text) === text
    ? [paragraph(say`To see it fail:`), { kind: 'code', language: 'sh', lines: [text] }]
    : [paragraph(say`To see it fail, run the command under \`recheck.reproduce\` in the JSON report.`)];
}
