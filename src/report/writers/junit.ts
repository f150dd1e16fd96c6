import XMLBuilder from 'fast-xml-builder';
import { groupBy } from '../../model/collections.js';
import { inFull } from '../../model/finding.js';
import { type Message, say, trusted } from '../../model/message.js';
import type { Outcome } from '../../model/run.js';
import { atMost } from '../sections/remarks.js';
import { passes } from '../text/figures.js';
import { caseNamer } from '../text/subjects.js';
import type { EvalReport, Report } from '../types/report.js';
import type { BrokenCase } from '../types/suite.js';
import { printable } from './untrusted.js';

type Ending = 'failure' | 'error' | 'skipped';

interface TestCase {
  classname: string;
  name: string;
  ending?: Ending;
  why: Message[];
}

const plain = ({ parts }: Message) =>
  parts.map((part) => (typeof part === 'string' ? part : printable(part.code, part.longest))).join('');

const MOST_CASES_NAMED = 20;

function caseLines(broke: BrokenCase[], evals: EvalReport[]): Message[] {
  const nameOf = caseNamer(evals);
  const lines = broke.map((found) => {
    const before = found.before ? say`${trusted(passes(found.before))} → ` : say``;
    return say`${nameOf(found)}: ${before}${trusted(passes(found.after))}${found.reason ? say`: ${found.reason}` : say``}`;
  });
  return atMost(lines, MOST_CASES_NAMED);
}

const ENDINGS: Record<Outcome, Ending | undefined> = {
  pass: undefined,
  fail: 'failure',
  error: 'error',
  skipped: 'skipped',
};

/** What blocks the run as a whole. A doubt, or a regression that no rule blocks, is shown as skipped. */
function ofRun({ findings, broke, evals }: Report): TestCase[] {
  return findings.flatMap((found): TestCase[] => {
    const { code, severity, blocks, subject, headline, brief = headline } = found;
    const isRegression = code === 'regression';
    if (subject || !(blocks || severity === 'doubt' || isRegression)) return [];
    const why = [inFull(found), ...(isRegression ? caseLines(broke, evals) : [])];
    const classname = isRegression ? code : severity;
    return [{ classname, name: plain(brief ?? found), ending: ENDINGS[blocks ?? 'skipped'], why }];
  });
}

/** A cell that failed only as part of a regression is told there. */
function ofCells(report: Report): TestCase[] {
  const byCell = groupBy(
    report.broke.flatMap((found) => found.cells.map((key) => ({ found, cell: `${found.eval}\0${key}` }))),
    ({ cell }) => cell,
  );
  return report.evals.flatMap((evaluation) =>
    evaluation.cells.flatMap((cell): TestCase[] => {
      const why = cell.reasons.flatMap(({ found }) => (found.subject ? [inFull(found)] : []));
      if (!cell.gating || (cell.outcome === 'fail' && why.length === 0)) return [];
      const own = byCell.get(`${evaluation.id}\0${cell.key}`)?.map(({ found }) => found) ?? [];
      const cases = why.length > 0 ? caseLines(own, [evaluation]) : [];
      const names = { classname: printable(evaluation.title), name: printable(cell.key) };
      return [{ ...names, ending: ENDINGS[cell.outcome], why: [...why, ...cases] }];
    }),
  );
}

/** The report as JUnit XML, for the test views of other CI systems. */
export function toJUnit(report: Report): string {
  const tests = [...ofRun(report), ...ofCells(report)];
  const count = (wanted: Ending) => tests.filter(({ ending }) => ending === wanted).length;
  const totals = {
    '@name': 'liftgate',
    '@tests': tests.length,
    '@failures': count('failure'),
    '@errors': count('error'),
    '@skipped': count('skipped'),
  };
  const testcase = tests.map(({ classname, name, ending, why }) => {
    const lines = why.map(plain);
    return {
      '@classname': classname,
      '@name': name,
      ...(ending && { [ending]: { '@message': lines[0] ?? '', '#text': lines.join('\n') } }),
    };
  });
  const builder = new XMLBuilder({
    ignoreAttributes: false,
    attributeNamePrefix: '@',
    format: true,
    suppressEmptyNode: true,
    suppressBooleanAttributes: false,
  });
  return builder.build({
    '?xml': { '@version': '1.0', '@encoding': 'UTF-8' },
    testsuites: { ...totals, testsuite: { ...totals, testcase } },
  });
}
