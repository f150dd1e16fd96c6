import { checkLabels, passingValue } from '../../../compare/checks.js';
import { checkRate, type Measure, passRate } from '../../../compare/estimate.js';
import { choiceText } from '../../../config/case-choice.js';
import type { ListedRule } from '../../../config/structures.js';
import { cellCaseId } from '../../../model/cells.js';
import { mapValues } from '../../../model/collections.js';
import { type Finding, finding } from '../../../model/finding.js';
import { listOf, type Message, say, trusted } from '../../../model/message.js';
import { spelledIn } from '../../../model/names.js';
import type { Checkout, Recheck } from '../../../model/recheck.js';
import type { CaseTally, Cell, Sample } from '../../../model/run.js';
import { passesOf, pooledTally, sumOf } from '../../../model/tally.js';
import { apart } from '../../../report/text/figures.js';
import { culpritsIn } from '../../culprits.js';
import { breach, combined, type GatingCell, type Rule, type Ruling } from '../../rule.js';
import { meanRate, meetsGate } from '../gate.js';
import { type Application, applications, type Concern, casesWithin, holdTo, inScope } from './scope.js';

/** A check's name as this cell spells it. */
function labelIn(cell: Cell, check: string): string {
  return spelledIn([...checkLabels(cell), ...cell.scores.keys()], check) ?? check;
}

function measureIn(cell: Cell, { check }: ListedRule): Measure<Sample> {
  if (check === undefined) return passRate;
  const label = labelIn(cell, check);
  const isCheck = cell.checks.has(label) || (cell.scores.has(label) && !cell.scores.get(label)?.graded);
  return isCheck ? checkRate(label, passingValue(cell.scores.get(label))) : () => undefined;
}

function resultsIn(cell: Cell, rule: ListedRule): { tally: CaseTally; sample: Sample }[] {
  const measure = measureIn(cell, rule);
  return casesWithin(rule, cell).flatMap((tally) => {
    const sample = measure(tally);
    return sample ? [{ tally, sample }] : [];
  });
}

function subjectOf(rule: ListedRule): Message {
  if (rule.check === undefined) return choiceText(rule) ?? say`the pass rate`;
  return say`check ${rule.check}${inScope(rule)}`;
}

type Results = ReturnType<typeof resultsIn>;

function inCases(failing: Results): Message {
  const names = failing.map(({ tally }) => tally.case.label).filter(Boolean);
  return names.length > 0 ? say`, in ${trusted(names.length === 1 ? 'case' : 'cases')} ${listOf(names, 3)}` : say``;
}

/** What is wrong, and what the rule asks for. */
function wordingOf(rule: ListedRule, results: Results, failing: Results): [brief: Message, asks: Message] {
  const { gate = 'all', each } = rule;
  const samples = results.map(({ sample }) => sample);
  if (typeof gate !== 'object') {
    const { fail } = sumOf(samples);
    const brief = say`${subjectOf(rule)} failed ${fail === 1 ? say`once` : say`${fail} times`}${inCases(failing)}`;
    return [brief, gate === 'all' ? say`allows no failure` : say`asks for a pass in every case`];
  }
  const [rate, bar] = apart(meanRate(samples, 'score'), gate.passRate);
  if (each) return [say`${subjectOf(rule)} is under ${bar}%${inCases(failing)}`, say`asks for ${bar}% in every case`];
  return [say`${subjectOf(rule)} passes ${rate}%`, say`asks for ${bar}%`];
}

/** A rule that allows no failure is broken by one in a recheck's attempts too, unless the base has it as well. */
function judgeFresh(cell: GatingCell, { value: rule, origin }: Application, fresh: Recheck['fresh']): Finding[] {
  if (!fresh || (rule.gate ?? 'all') !== 'all') return [];
  const failingOn = (checkout: Checkout) => {
    const cases = mapValues(cell.cell.cases, (first) =>
      pooledTally(first.case, fresh[checkout].get(cellCaseId(cell.identity, first.case)) ?? []),
    );
    return resultsIn({ ...cell.cell, cases }, rule).filter(({ sample }) => sample.fail > 0);
  };
  const failing = failingOn('head');
  if (failing.length === 0) return [];
  const [failed, asks] = wordingOf(rule, failing, failing);
  const brief = say`when run again, ${failed}`;
  const message = say`A rule in ${origin} ${asks}, and ${brief}.`;
  if (failingOn('base').length === 0) {
    const next = say`The first run passed by luck. Fix what makes it fail, and push again.`;
    return [breach(cell, 'fresh-check-fails', message, { origin, brief, headline: brief, next })];
  }
  const excuse = say`The base commit failed the rule too, so this change may not be the cause. Look at it before you merge.`;
  return [finding('doubt', 'fresh-check-fails', say`${message} ${excuse}`, { brief })];
}

function judgeCell(cell: GatingCell, application: Application, fresh: Recheck['fresh']): Ruling {
  const { value: rule, origin } = application;
  const { gate = 'all', check, each } = rule;
  const results = resultsIn(cell.cell, rule);
  const samples = results.map(({ sample }) => sample);
  const isOwnGate = each || typeof gate !== 'object';
  const failing = results.filter(({ sample }) => !meetsGate([sample], isOwnGate ? gate : 'all'));
  if (isOwnGate ? failing.length === 0 : meetsGate(samples, gate))
    return { tested: [cell], findings: judgeFresh(cell, application, fresh) };

  const total = sumOf(samples);
  const [brief, asks] = wordingOf(rule, results, failing);
  const message = say`A rule in ${origin} ${asks}, and ${brief}.`;
  const tallies = failing.map(({ tally }) => tally);
  const found = breach(cell, check === undefined ? 'slice-gate' : 'check-gate', message, {
    origin,
    brief,
    headline: brief,
    isTentative: gate !== 'all',
    next: say`Fix ${trusted(total.fail === 1 ? 'that failure' : 'those failures')} and push again.`,
    cases: culpritsIn(cell, tallies, { check: check && labelIn(cell.cell, check) }),
    figures: { ...rule, ...passesOf(total) },
  });
  return { tested: [cell], findings: [found] };
}

/** Holds a check's results, or a slice's, to a gate. */
export const checkOrSliceGate: Rule = ({ cells, rated, evidence }) =>
  combined(
    [
      ...applications(cells, ({ check }) => check !== undefined),
      ...applications(rated, ({ check, gate }) => gate !== undefined && check === undefined),
    ].map((application) => {
      const { value: rule } = application;
      const concern: Concern = {
        said: subjectOf(rule),
        isIn: (cell) => resultsIn(cell, rule).length > 0,
        namesIn: (cell) => checkLabels(cell),
      };
      return holdTo(application, concern, (cell) => judgeCell(cell, application, evidence.recheck?.fresh));
    }),
  );
