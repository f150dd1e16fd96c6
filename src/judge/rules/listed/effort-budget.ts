import { compare, effortValues } from '../../../compare/estimate.js';
import { isOverBudget, type RatioEstimate, roseBeyond, typicalRatio } from '../../../compare/methods/padded-t.js';
import { isChosen } from '../../../config/case-choice.js';
import type { ListedRule } from '../../../config/structures.js';
import { type Finding, finding } from '../../../model/finding.js';
import { type Message, say, trusted } from '../../../model/message.js';
import { didYouMean } from '../../../model/names.js';
import { AGAINST, type Against, type Cell, METRICS, type Metric } from '../../../model/run.js';
import { apart, EFFORT_NAMES } from '../../../report/text/figures.js';
import { OTHER_SIDE } from '../../../report/text/subjects.js';
import { effortChangeOf } from '../../../scan/suite-report.js';
import { ALPHA } from '../../../stats/distributions.js';
import { breach, combined, type GatingCell, type Rule, type Ruling } from '../../rule.js';
import { type Application, applications, type Concern, casesWithin, holdTo, inScope } from './scope.js';

function ratioOver(cells: GatingCell[], against: Against, rule: ListedRule, metric: Metric): RatioEstimate | undefined {
  const cases = cells.flatMap((cell) => cell.versus[against]?.cases ?? []).filter(({ head }) => isChosen(rule, head));
  return compare(cases, effortValues(metric), typicalRatio);
}

/** One comparison's tests under a budget. They share one 5%, or many unchanged cells would often be red. */
function testsOf({ value: rule, cells }: Application, metric: Metric) {
  const compared = AGAINST.flatMap((against) => {
    const whole = ratioOver(cells, against, rule, metric);
    return whole?.interval ? [{ against, whole, count: cells.filter((cell) => cell.versus[against]).length }] : [];
  });
  return compared.map(({ against, whole, count }) => {
    const wholeLimit = count === 1 ? ALPHA / 2 : ALPHA / 2 / compared.length;
    return { against, whole, wholeLimit, cellLimit: wholeLimit / count };
  });
}

type Tests = ReturnType<typeof testsOf>;

function riseOf({ head, base }: RatioEstimate, maxIncrease: number, said: Message) {
  const [rise, allowed] = apart(head / base - 1, maxIncrease);
  return { brief: base > 0 ? say`${said} rose ${rise}%` : say`${said} rose from nothing`, allowed };
}

function judgeCell(
  cell: GatingCell,
  { value: rule, origin }: Application,
  tests: Tests,
  metric: Metric,
  said: Message,
): Ruling {
  const { maxIncrease = 0 } = rule;
  return combined(
    tests.map(({ against, whole, wholeLimit, cellLimit }): Ruling => {
      const own = ratioOver([cell], against, rule, metric);
      if (!own) return {};
      // An eval of one attempt has no interval of its own, so a rise over all the cells together counts too.
      const isPartOfWhole = roseBeyond(whole, maxIncrease, wholeLimit) && isOverBudget(own, maxIncrease);
      if (!isPartOfWhole && !roseBeyond(own, maxIncrease, cellLimit)) return { tested: [cell] };
      const risen = isPartOfWhole ? whole : own;
      const { brief, allowed } = riseOf(risen, maxIncrease, said);
      const message = say`Against ${OTHER_SIDE[against]}, ${brief} for each attempt, and a rule in ${origin} allows ${allowed}%.`;
      const next = say`Bring it down, or raise \`maxIncrease\` if the change is worth it.`;
      const figures = { ...rule, ...effortChangeOf(risen) };
      const particulars = {
        origin,
        against,
        next,
        efforts: [metric],
        isTentative: true,
        brief,
        headline: say`${brief}, over its budget`,
        figures,
      };
      return { tested: [cell], findings: [breach(cell, 'effort-budget', message, particulars)] };
    }),
  );
}

/** A few attempts can take the bill over its budget, and leave the typical one as it was. */
function unconfirmedRises(
  { value: rule, origin }: Application,
  tests: Tests,
  metric: Metric,
  said: Message,
): Finding[] {
  const { maxIncrease = 0 } = rule;
  return tests
    .filter(({ whole }) => isOverBudget(whole, maxIncrease))
    .map(({ against, whole }) => {
      const { brief, allowed } = riseOf(whole, maxIncrease, said);
      const message = say`Against ${OTHER_SIDE[against]}, ${brief} for each attempt, and a rule in ${origin} allows ${allowed}%. The typical attempt does not confirm that, so it does not block. Look for a few attempts that took far more.`;
      return finding('doubt', 'over-budget', message, {
        brief: say`${brief}, over its budget`,
        efforts: [metric],
        figures: { ...rule, ...effortChangeOf(whole) },
      });
    });
}

function rulingOn(application: Application, metric: Metric): Ruling {
  const { value: rule, origin } = application;
  const has = (cell: Cell, wanted: Metric) => casesWithin(rule, cell).some((tally) => tally[wanted].length > 0);
  const concern: Concern = {
    said: say`${trusted(EFFORT_NAMES[metric])}${inScope(rule)}`,
    isIn: (cell) => has(cell, metric),
    suggestion: (all) =>
      didYouMean(
        metric,
        METRICS.filter((other) => all.some((cell) => has(cell, other))),
      ),
  };
  const tests = testsOf(application, metric);
  const ruling = holdTo(application, concern, (cell) => judgeCell(cell, application, tests, metric, concern.said));
  if (ruling.findings?.length) return ruling;
  if (ruling.tested?.length) return { ...ruling, findings: unconfirmedRises(application, tests, metric, concern.said) };
  const message = say`The budget for ${concern.said} in ${origin} was not applied: it takes a base run or a control, with two results in each.`;
  return {
    ...ruling,
    findings: [finding('doubt', 'budget-not-applied', message, { brief: say`a budget could not be applied` })],
  };
}

/** Holds the rise in cost, tokens, time or tool calls to a share. */
export const effortBudget: Rule = ({ cells }) =>
  combined(
    applications(cells, ({ effort }) => effort !== undefined).flatMap((application) =>
      application.value.effort ? [rulingOn(application, application.value.effort)] : [],
    ),
  );
